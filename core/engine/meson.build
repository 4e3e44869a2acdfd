core_sources += files(
  'allocations.c',
  'attach.c',
  'device_state.c',
  'engine.c',
  'host_side.c',
  'joining.c',
  'mappings.c',
  'reading.c',
  'running.c',
  'tracee.c',
  'wire.c',
  'writing.c',
)
