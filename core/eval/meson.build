core_sources += files(
  'arithmetic.c',
  'evaluate.c',
  'floats.c',
  'format.c',
  'lookup.c',
  'stack.c',
  'syntax.c',
  'value.c',
)
