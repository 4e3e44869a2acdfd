core_sources += files(
  'breakpoints.c',
  'open.c',
  'session.c',
  'spec.c',
)
