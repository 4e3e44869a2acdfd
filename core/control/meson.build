core_sources += files(
  'breakpoints.c',
  'keeper.c',
  'open.c',
  'recorder.c',
  'session.c',
  'spec.c',
)
