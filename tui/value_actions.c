/* What keys do with the selected variable. Where none is selected, they ask for an expression. */
#include "tui/actions.h"

typedef enum { VALUE_COLOUR, VALUE_TABULATE, VALUE_MEMORY, VALUE_EDIT, VALUE_REMOVE } ValueAction;

/* The cursor rests on a built-in until the user has moved it, which is no choice. */
static const VariableRow *selected_row(const Ui *ui)
{
    const Scene *scene = ui->scene;
    if (!scene->variables.count)
        return NULL;
    const VariableRow *row =
        &scene->variables.at[CLAMP(ui->ports[PANE_VARIABLES].cursor, 0, (int)scene->variables.count - 1)];
    return row->is_value ? row : NULL;
}

static void colour(Screen *screen, const VariableRow *row)
{
    Ui *ui = &screen->ui;
    const char *current = ui->scene->colouring.text;
    if (current && (ui->active != PANE_VARIABLES || !row || strcmp(row->path, current) == 0))
        ui_command(ui, "colour");
    else if (row)
        ui_command(ui, "colour %s", row->path);
    else
        prompt_open(&screen->prompt, "colour ");
}

static void edit(Screen *screen, const VariableRow *row)
{
    char *text = row ? formatted("set var %s = ", row->path) : formatted("set var ");
    prompt_open(&screen->prompt, text);
    free(text);
}

static void remove_selected(Ui *ui, const VariableRow *row)
{
    if (ui->active == PANE_TABLE)
        ui_command(ui, "table remove %d", ui->ports[PANE_TABLE].left);
    else if (row && row->display)
        ui_command(ui, "undisplay %u", row->display);
}

static void act_on_value(Screen *screen, const Action *action, const char *arguments)
{
    (void)arguments;
    Ui *ui = &screen->ui;
    const VariableRow *row = selected_row(ui);
    bool has_table = ui->scene->panels.which == PANEL_TABLE;
    switch ((ValueAction)action->variant) {
    case VALUE_COLOUR: colour(screen, row); break;
    case VALUE_EDIT: edit(screen, row); break;
    case VALUE_REMOVE: remove_selected(ui, row); break;
    case VALUE_TABULATE:
        if (row && ui->active == PANE_VARIABLES)
            ui_command(ui, has_table ? "table add %s" : "across block %s", row->path);
        else
            prompt_open(&screen->prompt, has_table ? "table add " : "across block ");
        break;
    case VALUE_MEMORY:
        if (row && ui->active == PANE_VARIABLES)
            ui_command(ui, "memory %s", row->path);
        else
            prompt_open(&screen->prompt, "memory ");
    }
}

const Action value_actions[] = {
    {"prompt-print", "", "type an expression to print", act_by_prompt, 0, "print"},
    {"colour-value", "", "colour the map by the selected variable, or by line", act_on_value, VALUE_COLOUR,
     NULL},
    {"prompt-colour", "", "colour it by any expression", act_by_prompt, 0, "colour"},
    {"tabulate", "", "show a value in a table of threads, or add it", act_on_value, VALUE_TABULATE, NULL},
    {"prompt-which", "", "mark the threads where a condition is true", act_by_prompt, 0, "which"},
    {"prompt-display", "", "add an expression to the variables", act_by_prompt, 0, "display"},
    {"show-memory", "", "show what a pointer or an array holds", act_on_value, VALUE_MEMORY, NULL},
    {"prompt-access", "", "show an access's bank conflicts and sectors", act_by_prompt, 0, "access"},
    {"prompt-export", "", "write the table as CSV", act_by_prompt, 0, "table export"},
    {"edit-value", "", "set the selected variable", act_on_value, VALUE_EDIT, NULL},
    {"remove-value", "", "remove the selected display or column", act_on_value, VALUE_REMOVE, NULL},
    {0},
};
