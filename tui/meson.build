tui_sources = files(
  'actions.c',
  'batch.c',
  'help.c',
  'keymap.c',
  'main.c',
  'options.c',
  'player.c',
  'prompt.c',
  'screen.c',
  'terminal.c',
  'theme.c',
  'value_actions.c',
)
