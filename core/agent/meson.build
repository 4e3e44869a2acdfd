agent_sources = files(
  '../base/draft.c',
  'agent.c',
  'allocations.c',
  'doorman.c',
  'hooks.c',
  'reports.c',
)
