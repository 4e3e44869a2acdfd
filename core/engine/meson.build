core_sources += files(
  'device_state.c',
  'engine.c',
  'reading.c',
  'running.c',
  'wire.c',
  'writing.c',
)
