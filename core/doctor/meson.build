core_sources += files(
  'fatbin.c',
  'kernels.c',
  'program.c',
  'report.c',
  'system.c',
  with_cuda ? 'driver.c' : 'no_driver.c',
)
