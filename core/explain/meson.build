core_sources += files(
  'api_errors.c',
  'census.c',
  'definitions.c',
  'divergence.c',
  'exceptions.c',
  'memory_op.c',
  'retrace.c',
  'rule.c',
  'splits.c',
  'waits.c',
)
