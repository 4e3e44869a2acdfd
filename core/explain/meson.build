core_sources += files(
  'census.c',
  'exceptions.c',
  'splits.c',
)
