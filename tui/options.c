#include "tui/options.h"

#include <getopt.h>
#include <inttypes.h>

#include "core/base/text.h"
#include "tui/keymap.h"
#include "tui/lessons.h"
#include "tui/manual.h"
#include "tui/shell_words.h"

const OptionRow main_options[] = {
    {"-ex", "COMMAND", 'e', "run a command first; may be repeated"},
    {"-x", "FILE", 'x', "run the commands in FILE first"},
    {"-d", "DIR", 'd', "look for sources in DIR"},
    {"--host", "NAME", 'H', "run the program on that host, through ssh"},
    {"--batch", "", 'b', "no screen: exit after the commands"},
    {"--json", "", 'j', "with --batch, print a JSON object for each command"},
    {"--return-child-result", "", 'r', "exit with the program's status"},
    {"--lesson", "LESSON", 'L', "play a recording that comes with warpsight"},
    {"--present", "", 'P', "for a projector: wide cells, few panes, a caption, and a clicker's keys"},
    {"--theme", "THEME", 'T', "dark, light, colour-blind, monochrome or projector"},
    {"--keymap", "KEYMAP", 'K', "default, gdb, vim, vscode, presenter, or your own"},
    {"--set", "SETTING=VALUE", 'S', "change any setting for this run"},
    {"--print-config", "", 'C', "print the settings and keys in effect, and any bad line of their files"},
    {"--generate", "man|markdown", 'G', "print the man page, or the page of commands and keys"},
    {"--help", "", 'h', "print this summary"},
    {"--version", "", 'v', "print the version"},
    {"-h", "", 'h', NULL},
    {"--h", "", 'h', NULL},
    {"-q", "", 'q', NULL}, /* gdb's habits */
    {"--args", "", 'q', NULL},
    {0},
};

void complain(const char *text)
{
    char *line = formatted("warpsight: %s\n", text);
    text_write_safe(stderr, line, strlen(line));
    free(line);
}

void usage_help(void)
{
    print_usage();
    exit(EXIT_SUCCESS);
}

void usage_error(const char *complaint)
{
    complain(complaint);
    fputs("Try `warpsight --help`.\n", stderr);
    exit(EXIT_USAGE);
}

/* As in gdb, the main options may have one dash or two. */
int option_next(int count, char **arguments, const OptionRow *rows)
{
    enum { MOST_OPTIONS = 64 };
    struct option known[MOST_OPTIONS] = {0}, *next = known;
    char letters[2 * MOST_OPTIONS] = "+:", *letter = letters + strlen(letters);
    for (const OptionRow *row = rows; row->name; row++) {
        if (row->name[2]) {
            *next++ =
                (struct option){row->name + strspn(row->name, "-"), *row->argument != '\0', NULL, row->code};
        } else {
            *letter++ = row->name[1];
            letter = stpcpy(letter, *row->argument ? ":" : "");
        }
    }
    const char *word = arguments[optind];
    int code =
        (rows == main_options ? getopt_long_only : getopt_long)(count, arguments, letters, known, NULL);
    Error error;
    if (code != ':' && code != '?')
        return code;
    if (code == ':' && optopt == 'L')
        free(lesson_find("", &error));
    else
        (void)fail(&error, code == ':' ? "%s needs an argument" : "no option %s", word);
    usage_error(error.text);
}

uint64_t option_number(const char *option, uint64_t most)
{
    const char *text = optarg;
    uint64_t number;
    Error error;
    if (take_number(&text, &number) && !*text && number && number <= most)
        return number;
    (void)fail(&error, "%s takes a number from 1 to %" PRIu64, option, most);
    usage_error(error.text);
}

static void add_setting(Options *options, const char *name, const char *value)
{
    Settings trial = {0};
    Error error;
    if (!settings_assign(&trial, *list_push(&options->settings, formatted("%s%s", name, value)), &error))
        usage_error(error.text);
}

/* A theme that is named counts wherever --present stands. */
Settings options_settings(const Options *options, Texts *complaints)
{
    Settings settings = settings_load(complaints);
    Error ignored;
    bool theme_chosen = false;
    EACH (assignment, &options->settings) {
        settings_assign(&settings, *assignment, &ignored);
        theme_chosen |= settings.theme_chosen;
    }
    settings.theme_chosen = theme_chosen;
    return settings;
}

static void check_keymap(const Options *options)
{
    Settings settings = {.keymap = "default"};
    Keymap keymap = {0};
    Texts complaints = {0};
    Error ignored;
    EACH (assignment, &options->settings)
        settings_assign(&settings, *assignment, &ignored);
    if (strcmp(settings.keymap, "default") != 0 && !keymap_load(&keymap, &settings, &complaints))
        usage_error(complaints.at[complaints.count - 1]);
    keymap_free(&keymap);
    texts_free(&complaints);
}

static void open_lesson(Options *options, const char *name)
{
    Error error;
    char *path = lesson_find(name, &error);
    if (!path || options->operand_count)
        usage_error(path ? "--lesson takes the place of a program or file" : error.text);
    list_push(&options->lesson, formatted("%s.rec", path));
    list_push(&options->lesson, formatted("notes %s.txt", path));
    options->operands = options->lesson.at;
    options->operand_count = 1;
    if (!options->batch)
        list_push(&options->scripts, {options->lesson.at[1], false});
    free(path);
}

Options options_parse(int count, char **arguments)
{
    Options options = {0};
    const char *lesson = NULL;
    bool prints_configuration = false;
    if (count > 1 && strcmp(arguments[1], "--complete") == 0) {
        print_shell_words(count - 2, arguments + 2);
        exit(EXIT_SUCCESS);
    }
    for (int option; (option = option_next(count, arguments, main_options)) != -1;) {
        switch (option) {
        case 'e':
        case 'x': list_push(&options.scripts, {optarg, option == 'x'}); break;
        case 'd': list_push(&options.folders, optarg); break;
        case 'H': options.host = optarg; break;
        case 'b': options.batch = true; break;
        case 'j': options.json = true; break;
        case 'r': options.child_result = true; break;
        case 'L': lesson = optarg; break;
        case 'P': add_setting(&options, "present=", "on"); break;
        case 'T': add_setting(&options, "theme=", optarg); break;
        case 'K': add_setting(&options, "keymap=", optarg); break;
        case 'S': add_setting(&options, "", optarg); break;
        case 'C': prints_configuration = true; break;
        case 'G':
            if (!print_manual(optarg))
                usage_error("--generate takes `man` or `markdown`");
            exit(EXIT_SUCCESS);
        case 'h': usage_help();
        case 'v': puts("warpsight " WARPSIGHT_VERSION); exit(EXIT_SUCCESS);
        default: break;
        }
    }
    options.operands = arguments + optind;
    options.operand_count = count - optind;
    check_keymap(&options);
    if (prints_configuration)
        exit(print_configuration(&options));
    if (lesson)
        open_lesson(&options, lesson);
    if (!options.operand_count || (options.json && !options.batch)) {
        options_free(&options);
        usage_error(options.operand_count ? "--json goes with --batch"
                                          : "name a CUDA program to debug, or a file to open");
    }
    return options;
}

void options_free(Options *options)
{
    list_free(&options->scripts);
    list_free(&options->folders);
    texts_free(&options->settings);
    texts_free(&options->lesson);
}
