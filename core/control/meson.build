core_sources += files(
  'breakpoints.c',
  'checker.c',
  'diagnosis.c',
  'keeper.c',
  'open.c',
  'recorder.c',
  'rerun.c',
  'session.c',
  'spec.c',
)
