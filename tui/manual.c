#include "tui/manual.h"

#include "core/base/text.h"
#include "core/commands/command.h"
#include "tui/actions.h"
#include "tui/document.h"
#include "tui/key_list.h"
#include "tui/subcommands.h"

static void write_synopsis(Document *document)
{
    static const char *const forms[][2] = {
        {"[OPTION...] [--] PROGRAM [ARG...]",
         "debug a CUDA program, built with `nvcc -g -G`; PROGRAM may be a "
         "launcher such as python or mpirun"},
        {"[OPTION...] FILE...",
         "open a GPU core dump or a recording; several dumps, or a folder of them, open "
         "together as ranks"},
    };
    for (size_t i = 0; i < COUNT(forms); i++)
        document_item(document, "warpsight", forms[i][0], forms[i][1]);
    for (const Subcommand *subcommand = subcommands; subcommand->name; subcommand++) {
        char *name = formatted("warpsight %s", subcommand->name);
        document_item(document, name, subcommand->arguments, subcommand->summary);
        free(name);
    }
}

static void write_options(Document *document, const char *title, const OptionRow *rows)
{
    document_heading(document, 1, title);
    for (const OptionRow *row = rows; row->name; row++)
        if (row->summary)
            document_item(document, row->name, row->argument, row->summary);
}

static void write_command_line(Document *document)
{
    write_options(document, "Options", main_options);
    write_options(document, "Options of record", record_options);
    document_heading(document, 1, "Exit status");
    document_item(document, "0", "", "all went well");
    document_item(document, "1", "",
                  "a command of a batch failed, a file could not be read, or `doctor` found a failure");
    document_item(document, "2", "", "wrong usage");
    document_item(document, "3", "", "`report` found a device fault");
}

void print_usage(void)
{
    Document document = {AS_TEXT, false};
    puts("Usage:");
    write_synopsis(&document);
    write_command_line(&document);
    document_paragraph(&document,
                       "On the screen, ? lists the keys and :help the commands. To try it with no GPU: "
                       "`warpsight --lesson divergence`.");
}

static void write_commands(Document *document)
{
    document_heading(document, 1, "Commands");
    document_paragraph(
        document,
        "Type them after `:`, give them to `-ex` or `-x`, or bind them to keys. Any word may be cut "
        "short while it stays unambiguous, and an empty line repeats a step.");
    for (const Topic *topic = command_topics; topic->title; topic++) {
        if (topic->commands->name)
            document_heading(document, 2, topic->title);
        for (const Command *command = topic->commands; command->name; command++) {
            char *meaning = *command->aliases
                                ? formatted("%s (also `%s`)", command->summary, command->aliases)
                                : formatted("%s", command->summary);
            document_item(document, command->name, command->arguments, meaning);
            free(meaning);
        }
    }
    document_heading(document, 1, "The screen's commands");
    document_paragraph(document,
                       "These are used like the others, but by their whole names, and not in a batch.");
    for (const ActionTopic *topic = action_topics; topic->title; topic++) {
        document_heading(document, 2, topic->title);
        for (const Action *action = topic->actions; action->name; action++)
            document_item(document, action->name, action->arguments, action->summary);
    }
}

static void write_keys(Document *document)
{
    document_heading(document, 1, "Keys");
    document_paragraph(document,
                       "Each keymap is laid over the default one. A comma stands between two keys that are "
                       "pressed in turn.");
    for (const char *const *name = built_in_keymaps; *name; name++) {
        Keymap keymap = {0};
        Arena arena = {0};
        keymap_add_built_in(&keymap, *name);
        KeyRows rows = key_rows(&keymap, &arena);
        document_heading(document, 2, *name);
        EACH (row, &rows)
            document_item(document, row->keys, "",
                          arena_format(&arena, "`%s`%s%s: %s", row->action,
                                       row->pane == PANE_COUNT ? "" : " in ",
                                       row->pane == PANE_COUNT ? "" : views[row->pane]->name, row->summary));
        list_free(&rows);
        arena_free(&arena);
        keymap_free(&keymap);
    }
}

static void write_settings(Document *document)
{
    Buffer text = {0};
    document_heading(document, 1, "Settings");
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        const SettingRow *row = &setting_rows[setting];
        char *name = formatted("%s =", row->name),
             *meaning = formatted("%s (`%s`)", row->summary, row->usual);
        document_item(document, name, row->choices, meaning);
        free(name);
        free(meaning);
    }
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        buffer_print(&text, "%s`%s`", pane ? ", " : "The panes are ", views[pane]->name);
    buffer_add_text(&text, ".");
    document_paragraph(document, buffer_text(&text));
    list_free(&text);
}

static void write_surroundings(Document *document)
{
    static const char *const files[][2] = {
        {"~/.config/warpsight/settings", "lines of `NAME = VALUE`"},
        {"~/.config/warpsight/keymaps/NAME",
         "lines of `bind PANE KEY ACTION` and `unbind PANE KEY`, laid over the keymap "
         "of that name; `default` always applies, and PANE may be `any`"},
        {"~/.local/state/warpsight/", "each program's breakpoints and displays, and the prompt's history"},
    };
    static const char *const variables[][2] = {
        {"XDG_CONFIG_HOME, XDG_STATE_HOME", "take the place of ~/.config and ~/.local/state"},
        {"NO_COLOR", "if not empty, no colours are used, unless the setting `colours` names a number"},
        {"TERM, LANG, LC_ALL", "tell how many colours there are, and whether there is more than ASCII"},
    };
    document_heading(document, 1, "Files");
    for (size_t i = 0; i < COUNT(files); i++)
        document_item(document, files[i][0], "", files[i][1]);
    document_heading(document, 1, "Environment");
    for (size_t i = 0; i < COUNT(variables); i++)
        document_item(document, variables[i][0], "", variables[i][1]);
    document_heading(document, 1, "See also");
    document_paragraph(document,
                       "cuda-gdb, compute-sanitizer, `gdb`(1), and the manual in share/doc/warpsight, which "
                       "begins with tutorial.md.");
}

static void print_man_page(void)
{
    Document document = {AS_ROFF, false};
    puts(".TH WARPSIGHT 1 \"\" \"warpsight " WARPSIGHT_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
         ".SH NAME\nwarpsight \\- full-screen terminal debugger for CUDA kernels");
    document_heading(&document, 1, "Synopsis");
    write_synopsis(&document);
    document_heading(&document, 1, "Description");
    document_paragraph(
        &document, "warpsight shows every thread of a kernel at once: the source, a map of the grid and its "
                   "warps, and the variables stand side by side, and moving through the map switches the "
                   "focus thread. It debugs live, opens GPU core dumps, and plays recordings with no GPU.");
    document_paragraph(
        &document,
        "With no commands, a program runs to the first line of its first kernel. The bottom line "
        "shows the keys that apply, `?` lists them all, and `:` takes a command as cuda-gdb spells it.");
    write_command_line(&document);
    write_keys(&document);
    write_commands(&document);
    write_settings(&document);
    write_surroundings(&document);
}

bool print_manual(const char *format)
{
    Document document = {AS_MARKDOWN, false};
    if (strcmp(format, "man") == 0) {
        print_man_page();
    } else if (strcmp(format, "markdown") == 0) {
        puts("# Commands and keys\n\n`scripts/reference` makes this page from the program's own tables.");
        write_keys(&document);
        write_commands(&document);
        write_settings(&document);
    } else {
        return false;
    }
    return true;
}

int print_configuration(const Options *options)
{
    Texts complaints = {0};
    Keymap keymap = {0};
    Buffer text = {0};
    Settings settings = options_settings(options, &complaints);
    keymap_load(&keymap, &settings, &complaints);
    buffer_add_text(&text, "# settings\n");
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        buffer_print(&text, "%s = ", setting_rows[setting].name);
        settings_spell(&text, &settings, setting);
        buffer_add_text(&text, "\n");
    }
    buffer_add_text(&text, "\n# keys\n");
    EACH (binding, &keymap)
        buffer_print(&text, "bind %s %s %s\n",
                     binding->pane == PANE_COUNT ? "any" : views[binding->pane]->name, binding->key_name,
                     binding->action);
    text_write_safe(stdout, text.at, text.count);
    EACH (complaint, &complaints)
        complain(*complaint);
    int status = complaints.count ? EXIT_FAILURE : EXIT_SUCCESS;
    list_free(&text);
    keymap_free(&keymap);
    texts_free(&complaints);
    return status;
}
