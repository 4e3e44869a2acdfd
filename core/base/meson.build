core_sources += files(
  'alloc.c',
  'bell.c',
  'bytes.c',
  'child.c',
  'draft.c',
  'ranges.c',
  'search_path.c',
  'table.c',
  'text.c',
)
