core_sources += files(
  'dump_set.c',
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
    'live/events.c',
    'live/holding.c',
    'live/host_reads.c',
    'live/host_symbols.c',
    'live/launcher.c',
    'live/link.c',
    'live/live.c',
    'live/machine.c',
    'live/plan.c',
    'live/processes.c',
    'live/program.c',
    'live/read_ahead.c',
    'live/remote.c',
    'live/resume.c',
    'live/round.c',
    'live/stepper.c',
    'live/supervisor.c',
    'live/ticker.c',
  )
else
  core_sources += files('live/unsupported.c')
endif
