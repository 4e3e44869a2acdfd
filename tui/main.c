#include <signal.h>

#include "core/engine/engine.h"
#include "tui/front.h"
#include "tui/subcommands.h"

int main(int count, char **arguments)
{
    if (count == 2 && strcmp(arguments[1], "--engine") == 0)
        return engine_main();
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, the program's status would be lost */
    for (const Subcommand *const *each = subcommands; count > 1 && *each; each++)
        for (const Subcommand *subcommand = *each; subcommand->name; subcommand++)
            if (strcmp(arguments[1], subcommand->name) == 0)
                return subcommand->run(count - 1, arguments + 1);
    Options options = options_parse(count, arguments);
    int status = front_run(&options);
    options_free(&options);
    return status;
}
