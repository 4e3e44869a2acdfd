/* What users type: at the prompt, or into files of their own. */
#include "core/base/text.h"
#include "core/commands/command.h"
#include "tests/fuzz/harness.h"
#include "tui/keymap.h"
#include "tui/remembered.h"
#include "tui/user_files.h"

/* One session serves many inputs, since an expression changes nothing. */
static void fuzz_expression(Reader input)
{
    static const char *const verbs[] = {"print ", "print/x ", "print/c ", "print/f ",
                                        "ptype ", "x/3xg ",   "memory ",  "set variable "};
    static Table tours;
    Reader base = sandbox_choose_base(&input);
    Tour *tour = table_get(&tours, (uintptr_t)base.at);
    if (!tour) {
        table_put(&tours, (uintptr_t)base.at, tour = NEW(Tour));
        if (!tour_open(tour, base))
            abort();
    }
    const char *verb = verbs[read_fixed(&input, 1) % COUNT(verbs)];
    char *line = formatted("%s%.*s", verb, (int)reader_left(&input), input.at);
    tour_command(tour, line);
    free(line);
}

/* Files stay in the current folder, and the environment stays as it is. */
static bool is_harmless(const char *line)
{
    const Command *command = command_find(&line, &(Error){0});
    return !command || (strcmp(command->name, "set environment") != 0 &&
                        (!strstr(command->arguments, "FILE") || !strpbrk(line, "/~$")));
}

static void fuzz_commands(Reader input)
{
    Tour tour;
    if (!tour_open(&tour, sandbox_choose_base(&input)))
        abort();
    Texts lines = text_lines(input);
    EACH (line, &lines)
        if (!command_is_blank(*line) && is_harmless(*line))
            tour_command(&tour, *line);
    tour_draw(&tour);
    texts_free(&lines);
    tour_close(&tour);
}

static bool take_line(void *keymap, const char *line, const char *comment, Error *error)
{
    Settings settings = {0};
    Buffer spelled = {0};
    if (!settings_assign(&settings, line, error))
        return keymap_take(keymap, line, comment, error);
    settings_spell(&spelled, &settings, setting_named(line));
    list_free(&spelled);
    return true;
}

/* And the settings file. A key that is bound must be found again under the name that it is shown by. */
static void fuzz_keymap(Reader input)
{
    Keymap keymap = {0};
    Texts complaints = {0};
    take_each_line(input, OFFERED, take_line, &keymap, &complaints);
    EACH (binding, &keymap) {
        Keymap again = {0};
        char *line = formatted("bind any %s next", binding->key_name);
        if (keymap_find(&keymap, binding->pane, binding->chord) != binding ||
            !keymap_key_name(&keymap, binding->pane, binding->action) ||
            !keymap_take(&again, line, "", &(Error){0}) || !keymap_find(&again, PANE_COUNT, binding->chord))
            abort();
        free(line);
        keymap_free(&again);
    }
    texts_free(&complaints);
    keymap_free(&keymap);
}

/* The breakpoints and displays of an earlier session. */
static void fuzz_remembered(Reader input)
{
    Tour tour;
    Remembered remembered = {formatted(OFFERED), formatted("./remembered.json"), NULL};
    FILE *file = fopen(remembered.path, "we");
    if (!file || !tour_open(&tour, sandbox_choose_base(&input)))
        abort();
    fwrite(input.at, 1, reader_left(&input), file);
    fclose(file);
    remembered_restore(&remembered, &tour.session);
    tour_commands(&tour, (const char *[]){"info breakpoints", "info display", "delete 1", NULL});
    remembered_save(&remembered, &tour.session);
    remembered_free(&remembered);
    tour_close(&tour);
}

const Harness typed_harnesses[] = {
    {"expressions", fuzz_expression},
    {"commands", fuzz_commands},
    {"keymaps", fuzz_keymap},
    {"remembered", fuzz_remembered},
    {0},
};
