core_sources += files(
  'alloc.c',
  'bell.c',
  'bytes.c',
  'table.c',
  'text.c',
)
