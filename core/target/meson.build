core_sources += files(
  'goal.c',
  'launch.c',
  'snapshot.c',
  'target.c',
  'trap.c',
  'history/history.c',
  'history/reads.c',
  'history/recording_open.c',
  'history/recording_save.c',
  'history/seek.c',
  'history/store.c',
)

if with_cuda
  core_sources += files(
    'dump.c',
    'dump_file.c',
    'live/link.c',
    'live/live.c',
    'live/machine.c',
    'live/plan.c',
    'live/program.c',
    'live/resume.c',
    'live/stepper.c',
    'live/ticker.c',
  )
else
  core_sources += files('unsupported.c')
endif
