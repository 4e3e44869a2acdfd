core_sources += files(
  'answer.c',
  'breakpoint_commands.c',
  'command.c',
  'focus_commands.c',
  'history_commands.c',
  'query.c',
  'run_commands.c',
  'session_commands.c',
  'source_commands.c',
  'thread_commands.c',
  'value_commands.c',
)
