/* Getting about in the source, and acting on the line under its cursor. */
#include "core/base/text.h"
#include "tui/actions.h"
#include "views/search.h"

static void act_at_cursor(Screen *screen, const Action *action, const char *arguments)
{
    (void)arguments;
    (action->variant ? source_run_to_cursor : source_toggle_breakpoint)(&screen->ui);
}

static void find(Screen *screen, int from, int direction)
{
    Ui *ui = &screen->ui;
    if (!*ui->search.pattern) {
        prompt_open(&screen->prompt, "search ");
    } else if (!search_from(ui, from, direction)) {
        screen_flash(screen, INK_ERROR, "`%s` is not in this file", ui->search.pattern);
    } else {
        screen_visit(screen, PANE_SOURCE);
        if ((ui->ports[PANE_SOURCE].cursor - from) * direction < 0)
            screen_flash(screen, INK_BOLD, "went on from the %s", direction > 0 ? "top" : "end");
    }
}

static void search_again(Screen *screen, const Action *action, const char *arguments)
{
    (void)arguments;
    find(screen, screen->ui.ports[PANE_SOURCE].cursor + action->variant, action->variant);
}

static void search(Screen *screen, const Action *action, const char *arguments)
{
    Ui *ui = &screen->ui;
    if (*arguments)
        snprintf(ui->search.pattern, sizeof ui->search.pattern, "%s", arguments);
    find(screen, ui->ports[PANE_SOURCE].cursor + (*arguments ? 0 : action->variant), action->variant);
}

static void go_to_line(Screen *screen, const Action *action, const char *arguments)
{
    (void)action;
    uint64_t line;
    int lines = source_line_count(&screen->ui);
    if (!take_number(&arguments, &line) || *arguments || !line) {
        screen_flash(screen, INK_ERROR, "give a line's number; `list FILE:LINE` goes to another file");
    } else if (!lines) {
        screen_flash(screen, INK_ERROR, "no source is shown");
    } else {
        if (line > (uint64_t)lines)
            screen_flash(screen, INK_BOLD, "this file has only %d line%s", lines, plural((uint64_t)lines));
        source_show_row(&screen->ui, (int)MIN(line, (uint64_t)lines) - 1);
        screen_visit(screen, PANE_SOURCE);
    }
}

static void return_to_focus(Screen *screen, const Action *action, const char *arguments)
{
    (void)action;
    (void)arguments;
    screen->ui.followed = (Line){0};
    worker_submit(screen->ui.worker, (Job){.kind = JOB_LIST});
    screen_visit(screen, PANE_BLOCK);
}

static void pick(Screen *screen, const Action *action, const char *arguments)
{
    (void)action;
    worker_catalogue(screen->ui.worker);
    picker_open(&screen->picker, PICK_CODE, arguments);
}

const Action source_actions[] = {
    {"toggle-breakpoint", "", "set or delete a breakpoint at the source cursor", act_at_cursor, false, NULL},
    {"run-to-cursor", "", "step the focus thread to the source cursor", act_at_cursor, true, NULL},
    {"pick", "[TEXT]", "open a file, kernel or function by a few letters", pick, 0, NULL},
    {"prompt-search", "", "search the source as you type", act_by_prompt, 0, "search"},
    {"search", "[TEXT]", "find text; letter case counts if it has a capital", search, 1, NULL},
    {"search-next", "", "the next match", search_again, 1, NULL},
    {"search-previous", "", "the previous match", search_again, -1, NULL},
    {"prompt-line", "", "go to a line", act_by_prompt, 0, "goto-line"},
    {"goto-line", "NUMBER", "go to that line; the number alone does too", go_to_line, 0, NULL},
    {"goto-focus", "", "back to the focus thread's line, and to the map", return_to_focus, 0, NULL},
    {0},
};
