core_sources += files(
  'alloc.c',
  'bell.c',
  'bytes.c',
  'child.c',
  'draft.c',
  'table.c',
  'text.c',
)
