core_sources += files(
  'map.c',
  'scene.c',
  'timeline.c',
  'transcript.c',
  'variables.c',
  'worker.c',
)
