#include <signal.h>

#include "core/engine/engine.h"
#include "core/target/live/live.h"
#include "tui/front.h"
#include "tui/subcommands.h"

int main(int count, char **arguments)
{
    if (count == 2 && strcmp(arguments[1], "--engine") == 0)
        return engine_main();
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, the program's status would be lost */
    if (count == 2 && strcmp(arguments[1], "--supervise") == 0)
        return supervisor_main();
    for (const Subcommand *const *each = subcommands; count > 1 && *each; each++)
        for (const Subcommand *subcommand = *each; subcommand->name; subcommand++)
            if (strcmp(arguments[1], subcommand->name) == 0)
                return subcommand->run(count - 1, arguments + 1);
    return front_main(count, arguments);
}
