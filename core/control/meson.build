core_sources += files(
  'api_log.c',
  'breakpoints.c',
  'checker.c',
  'conditions.c',
  'diagnosis.c',
  'keeper.c',
  'open.c',
  'ranks.c',
  'recorder.c',
  'rerun.c',
  'session.c',
  'spec.c',
)
