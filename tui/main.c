#include <signal.h>

#include "core/engine/engine.h"
#include "core/target/live/live.h"
#include "tui/front.h"
#include "tui/subcommands.h"

static void do_nothing(int number)
{
    (void)number;
}

int main(int count, char **arguments)
{
    /* Past `ulimit -f` a write then fails, as on a full disk. Ignoring the signal would pass to the program.
     */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    if (count == 2 && strcmp(arguments[1], "--engine") == 0)
        return engine_main();
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, the program's status would be lost */
    if (count == 2 && strcmp(arguments[1], "--supervise") == 0)
        return supervisor_main();
    const Subcommand *subcommand = count > 1 ? subcommand_named(arguments[1]) : NULL;
    return subcommand ? subcommand->run(count - 1, arguments + 1) : front_main(count, arguments);
}
