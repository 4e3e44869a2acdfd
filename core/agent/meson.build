agent_sources = files('../engine/agent.c')
