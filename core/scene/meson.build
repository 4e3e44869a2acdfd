core_sources += files(
  'findings.c',
  'catalogue.c',
  'map.c',
  'panels.c',
  'sass.c',
  'scene.c',
  'timeline.c',
  'transcript.c',
  'variables.c',
  'worker.c',
)
