agent_sources = files(
  '../base/draft.c',
  'agent.c',
  'allocations.c',
  'hooks.c',
  'reports.c',
)
