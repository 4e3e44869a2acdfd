core_sources += files(
  'api_errors.c',
  'census.c',
  'exceptions.c',
  'splits.c',
)
