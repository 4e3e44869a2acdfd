agent_sources = files(
  'agent.c',
  'allocations.c',
  'hooks.c',
  'reports.c',
)
