core_sources += files(
  'checkup.c',
  'fatbin.c',
  'kernels.c',
  'program.c',
  'system.c',
  with_cuda ? 'driver.c' : 'no_driver.c',
)
