#include "tui/startup.h"

#include "core/base/text.h"
#include "core/commands/command.h"
#include "tui/frame.h"
#include "tui/input.h"

/* The screen's own commands wait for those before them, and for the scene that they leave. */
void startup_follow(Screen *screen)
{
    Worker *worker = screen->ui.worker;
    while (screen->script_done < screen->script.count) {
        char *line = screen->script.at[screen->script_done];
        bool for_screen = line && input_is_for_screen(line);
        if (for_screen && (!screen->ui.scene || worker->busy || worker->fresh))
            return;
        screen->script_done++;
        if (for_screen) {
            draw_frame(screen, terminal_canvas(&screen->terminal));
            input_line(screen, line);
        } else if (!line) {
            worker_submit(worker, (Job){.kind = JOB_CALL, .call = {remembered_restore, &screen->remembered}});
        } else {
            worker_submit(worker,
                          (Job){.kind = JOB_COMMAND, .text = line, .unechoed = starts_with(line, "notes ")});
        }
    }
}

static bool sets_things_to_remember(const char *line)
{
    Error ignored;
    const Command *command = command_find(&line, &ignored);
    return command && (strstr(command->name, "break") || strcmp(command->name, "display") == 0 ||
                       starts_with(command->name, "catch"));
}

/* What was remembered comes first, unless the commands set their own, whose numbers they may count on. */
void startup_begin(Screen *screen, const Options *options, const Texts *commands)
{
    Worker *worker = screen->ui.worker;
    bool for_session = false, sets_own = false;
    EACH (command, commands) {
        for_session |= !input_is_for_screen(*command);
        sets_own |= sets_things_to_remember(*command);
    }
    if (screen->settings.values[SETTING_REMEMBER]) {
        prompt_load_history(&screen->prompt);
        screen->remembered = remembered_for(worker->session, options->operands[0]);
        worker->after_command = (Call){remembered_save, &screen->remembered};
    }
    if (!sets_own)
        list_push(&screen->script, NULL);
    startup_follow(screen);
    if (!for_session && !worker->session->target->started && worker->session->target->ops->move)
        worker_submit(worker, (Job){.kind = JOB_COMMAND, .text = "start", .quiet = true, .vital = true});
    EACH (command, commands)
        list_push(&screen->script, *command);
    if (sets_own)
        list_push(&screen->script, NULL);
    startup_follow(screen);
    screen->arrangement.tall_console |= for_session;
}
