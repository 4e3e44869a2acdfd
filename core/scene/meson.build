core_sources += files(
  'map.c',
  'scene.c',
  'transcript.c',
  'variables.c',
  'worker.c',
)
