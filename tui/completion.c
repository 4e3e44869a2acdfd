#include "tui/completion.h"

#include <ctype.h>
#include <dirent.h>
#include <sys/stat.h>

#include "core/base/text.h"
#include "core/commands/command.h"
#include "tui/actions.h"

void add_literal_words(Texts *words, const char *arguments)
{
    static const char gaps[] = " []|,.<=/";
    for (size_t length; *(arguments += strspn(arguments, gaps)); arguments += length) {
        length = strcspn(arguments, gaps);
        if (islower((unsigned char)arguments[strspn(arguments, "-")]))
            list_push(words, formatted("%.*s", (int)length, arguments));
    }
}

void add_named_words(Texts *words, const char *arguments)
{
    if (strstr(arguments, "THEME"))
        add_literal_words(words, setting_rows[SETTING_THEME].choices);
    for (Pane pane = 0; strstr(arguments, "PANE") && pane < PANE_COUNT; pane++)
        list_push(words, formatted("%s", views[pane]->name));
    for (Setting setting = 0; strstr(arguments, "SETTING") && setting < SETTING_COUNT; setting++)
        list_push(words, formatted("%s", setting_rows[setting].name));
    Texts keymaps = strstr(arguments, "KEYMAP") ? keymap_names() : (Texts){0};
    EACH (name, &keymaps)
        list_push(words, *name);
    list_free(&keymaps);
}

static void add_commands(Texts *words)
{
    for (const Topic *topic = command_topics; topic->title; topic++)
        for (const Command *command = topic->commands; command->name; command++)
            list_push(words, formatted("%s ", command->name));
}

/* Those without arguments are for keys, and would only crowd the choices. */
static void add_actions(Texts *words, bool all)
{
    for (const ActionTopic *topic = action_topics; topic->title; topic++)
        for (const Action *action = topic->actions; action->name; action++)
            if (all || *action->arguments)
                list_push(words, formatted("%s ", action->name));
}

static void add_paths(Texts *words, const char *typed, bool only_folders)
{
    const char *name = base_name(typed);
    char *as_typed = formatted("%.*s.", (int)(name - typed), typed), *folder = with_home(as_typed);
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        struct stat status;
        if (!starts_with(entry->d_name, name) || (*entry->d_name == '.' && *name != '.'))
            continue;
        bool is_folder = fstatat(dirfd(listing), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
        if (is_folder || !only_folders)
            list_push(words,
                      formatted("%.*s%s%s", (int)(name - typed), typed, entry->d_name, is_folder ? "/" : ""));
    }
    if (listing)
        closedir(listing);
    free(as_typed);
    free(folder);
}

/* A function may be named without its namespaces too. */
static void add_locations(Texts *words, Ui *ui, const char *typed)
{
    worker_catalogue(ui->worker);
    EACH (landmark, &ui->worker->catalogue) {
        const char *name = landmark->name;
        if (!landmark->line.file && !*typed && ui->worker->catalogue.at->line.file)
            break;
        while (name && !starts_with(name, typed) && strstr(name, "::") &&
               strcspn(name, ":") < strcspn(name, "<"))
            name = strstr(name, "::") + 2;
        list_push(words, name ? formatted("%s", name) : formatted("%s:", base_name(landmark->line.file)));
    }
}

static void add_variables(Texts *words, const Scene *scene, const char *typed)
{
    static const char *const built_ins[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
    bool wants_member = strpbrk(typed, ".>");
    EACH (row, &scene->variables)
        if (!row->display && (row->depth ? wants_member && row->is_value : !wants_member))
            list_push(words, formatted("%s", row->depth ? row->path : row->name));
    for (size_t i = 0; wants_member && i < 3 * COUNT(built_ins); i++)
        list_push(words, formatted("%s.%c", built_ins[i / 3], "xyz"[i % 3]));
}

/* Back to the start of `name`, `name.member` or `name->member`. */
static const char *operand_start(const char *start, const char *at)
{
    while (at > start) {
        bool arrow = at - start >= 2 && at[-2] == '-' && at[-1] == '>';
        if (!arrow && !isalnum((unsigned char)at[-1]) && at[-1] != '_' && at[-1] != '.')
            break;
        at -= arrow ? 2 : 1;
    }
    return at;
}

static int compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Whether any word is left that begins so. */
static bool narrow(Completion *completion, const char *typed, const char *start)
{
    Texts all = completion->words;
    *completion = (Completion){.start = (size_t)(start - typed)};
    Texts *kept = &completion->words;
    list_sort(&all, compare);
    EACH (word, &all)
        if (starts_with(*word, start) && (word == all.at || strcmp(*word, word[-1]) != 0))
            list_push(kept, formatted("%s", *word));
    texts_free(&all);
    return kept->count;
}

static bool complete_name(Completion *completion, const char *typed, const char *start)
{
    add_commands(&completion->words);
    add_actions(&completion->words, false);
    if (narrow(completion, typed, start) &&
        (completion->words.count > 1 || strcmp(*completion->words.at, start) != 0))
        return true;
    texts_free(&completion->words);
    add_actions(&completion->words, true);
    return !strchr(start, ' ') ? narrow(completion, typed, start) : (texts_free(&completion->words), false);
}

/* `wanted` is the summary of the command's arguments, and `arguments` what has been typed of them. */
static void complete_argument(Completion *completion, Ui *ui, const char *typed, const char *wanted,
                              const char *arguments)
{
    Texts *words = &completion->words, literals = {0};
    const char *end = arguments + strlen(arguments), *word = end;
    while (word > arguments && word[-1] != ' ')
        word--;
    if (strstr(wanted, "LOCATION") && !strstr(arguments, " if ") && !starts_with(arguments, "if ")) {
        add_locations(words, ui, arguments);
        narrow(completion, typed, arguments);
        return;
    }
    if (strstr(wanted, "FILE") || strstr(wanted, "DIR")) {
        word = strchr(wanted, ' ') ? word : arguments;
        add_paths(words, word, !strstr(wanted, "FILE"));
    }
    if (!strstr(wanted, "EXPR") || word == arguments)
        add_literal_words(&literals, wanted);
    if (!strstr(wanted, "SETTING") || word == arguments)
        add_named_words(&literals, wanted);
    for (Setting setting = 0; strstr(wanted, "SETTING") && setting < SETTING_COUNT; setting++) {
        if (word > arguments && starts_with(arguments, setting_rows[setting].name)) {
            add_literal_words(&literals, setting_rows[setting].choices);
            add_named_words(&literals, setting_rows[setting].choices);
        }
    }
    EACH (literal, &literals)
        list_push(words, formatted("%s ", *literal));
    texts_free(&literals);
    if (narrow(completion, typed, word) ||
        (!strstr(wanted, "EXPR") && !strstr(wanted, "ADDRESS") && !strchr(wanted, '=')))
        return;
    word = operand_start(arguments, end);
    add_variables(words, ui->scene, word);
    narrow(completion, typed, word);
}

Completion completion_of(Ui *ui, const char *typed)
{
    Completion completion = {0};
    const char *start = skip_space(typed), *arguments = start;
    Error ignored;
    if (complete_name(&completion, typed, start))
        return completion;
    const Action *action = action_find(&arguments);
    const Command *command = action ? NULL : command_find(&arguments, &ignored);
    if (command && !*arguments && arguments[-1] != ' ') { /* a short form, such as `i lo` */
        completion.start = (size_t)(start - typed);
        list_push(&completion.words, formatted("%s ", command->name));
    } else if (command && strstr(command->arguments, "COMMAND")) {
        complete_name(&completion, typed, arguments);
    } else if (action || command) {
        complete_argument(&completion, ui, typed, action ? action->arguments : command->arguments, arguments);
    }
    return completion;
}
