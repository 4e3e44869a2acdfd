/* Command lines that run on another host, through the user's own ssh. */
#pragma once

#include "core/base/list.h"

static inline bool is_remote(const char *host)
{
    return host && *host;
}

/* So that ssh cannot take it for an option, nor a ProxyCommand's shell for a command. */
bool is_host_name(const char *host);
/* Each ends in NULL, as `words` does. With no host, the command runs here. */
Texts remote_command(const char *host, const char *const words[]);
/* warpsight itself: in the same folder as here, or else on that host's PATH. */
Texts remote_self(const char *host, const char *option);
