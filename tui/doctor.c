/* `warpsight doctor`: its command line, the check of the terminal, and the report. */
#include <curses.h>
#include <getopt.h>
#include <langinfo.h>
#include <locale.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/commands/json.h"
#include "core/doctor/doctor.h"
#include "tui/options.h"
#include "tui/subcommands.h"

/* Its macros would rename words used above, such as `lines`. */
#include <term.h>

static const char *const verdict_names[] = {"ok", "warning", "failure"};

static void check_terminal(Checkup *checkup)
{
    enum { LEAST_COLUMNS = 80, LEAST_ROWS = 24 };
    const char *type = getenv("TERM") ? getenv("TERM") : "";
    size_t before = checkup->checks.count;
    int status;
    if (setupterm(NULL, STDOUT_FILENO, &status) != OK || !tigetstr("cup")) {
        checkup_add(checkup, GRADE_WARNING, "terminal", "set TERM, to xterm-256color for one, or use --batch",
                    "the screen cannot be drawn on a terminal of type `%s`", type);
        return;
    }
    int colours = MAX(tigetnum("colors"), 0);
    if (colours < 256)
        checkup_add(checkup, GRADE_WARNING, "terminal",
                    "if the terminal has more, set TERM to xterm-256color, or tmux-256color in tmux",
                    "%s has %d colours, so the maps are plainer", type, colours);
    setlocale(LC_CTYPE, "");
    if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        checkup_add(checkup, GRADE_WARNING, "terminal", "set LANG to C.UTF-8, and unset LC_ALL",
                    "the locale is not UTF-8, so the screen is drawn in ASCII");
    struct winsize size = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col &&
        (size.ws_col < LEAST_COLUMNS || size.ws_row < LEAST_ROWS))
        checkup_add(checkup, GRADE_WARNING, "terminal", "make the window 80 by 24 or larger",
                    "%u columns by %u rows leave little room for the panes", size.ws_col, size.ws_row);
    if (checkup->checks.count == before)
        checkup_add(checkup, GRADE_OK, "terminal", NULL, "%s, %d colours, UTF-8", type, colours);
}

static void print_text(const Checkup *checkup, const size_t counts[])
{
    Buffer text = {0};
    EACH (check, &checkup->checks) {
        buffer_print(&text, "%-8s %-11s %s\n",
                     check->verdict == GRADE_FAILURE ? "FAILURE" : verdict_names[check->verdict],
                     check->topic, check->text);
        if (check->fix)
            buffer_print(&text, "%20s %s\n", "fix:", check->fix);
    }
    buffer_print(&text, "%zu failure%s, %zu warning%s\n", counts[GRADE_FAILURE],
                 plural(counts[GRADE_FAILURE]), counts[GRADE_WARNING], plural(counts[GRADE_WARNING]));
    text_write_safe(stdout, text.at, text.count);
    list_free(&text);
}

static void print_json(const Checkup *checkup, bool ok)
{
    static const char *const levels[] = {
        [DEBUG_NONE] = "none", [DEBUG_LINES] = "-lineinfo", [DEBUG_FULL] = "-G"};
    json_t *whole = json_object();
    put_text(whole, "command", "doctor");
    put_flag(whole, "ok", ok);
    json_t *checks = put_array(whole, "checks"), *kernels = put_array(whole, "kernels");
    EACH (check, &checkup->checks) {
        json_t *object = append_object(checks);
        put_text(object, "topic", check->topic);
        put_text(object, "verdict", verdict_names[check->verdict]);
        put_text(object, "text", check->text);
        if (check->fix)
            put_text(object, "fix", check->fix);
        if (check->verdict == GRADE_FAILURE && !json_object_get(whole, "error"))
            put_text(whole, "error", check->text);
    }
    EACH (kernel, &checkup->kernels) {
        json_t *object = append_object(kernels);
        put_text(object, "name", kernel->name);
        put_text(object, "file", kernel->file);
        put_text(object, "targets", kernel->targets);
        put_text(object, "debug", levels[kernel->level]);
    }
    print_json_line(whole);
    json_decref(whole);
}

typedef struct {
    bool json;
    uint64_t seconds;
    Sources sources;
} DoctorOptions;

static DoctorOptions parse(int count, char **arguments)
{
    enum { LONGEST_WAIT = 3600 };
    static const OptionRow rows[] = {{"--json", "", 'j', NULL}, {"--timeout", "SECONDS", 't', NULL},
                                     {"-d", "DIR", 'd', NULL},  {"--help", "", 'h', NULL},
                                     {"-h", "", 'h', NULL},     {0}};
    DoctorOptions options = {.seconds = 15};
    for (int option; (option = option_next(count, arguments, rows)) != -1;) {
        switch (option) {
        case 'j': options.json = true; break;
        case 'd': sources_add_folder(&options.sources, optarg); break;
        case 't': options.seconds = option_number("--timeout", LONGEST_WAIT); break;
        default: usage_help();
        }
    }
    return options;
}

int doctor_main(int count, char **arguments)
{
    DoctorOptions options = parse(count, arguments);
    Checkup checkup = {0};
    check_driver(&checkup, (unsigned)options.seconds);
    check_system(&checkup);
    check_terminal(&checkup);
    if (optind < count)
        check_program(&checkup, &options.sources, arguments + optind);
    size_t counts[COUNT(verdict_names)] = {0};
    EACH (check, &checkup.checks)
        counts[check->verdict]++;
    if (options.json)
        print_json(&checkup, !counts[GRADE_FAILURE]);
    else
        print_text(&checkup, counts);
    checkup_free(&checkup);
    sources_free(&options.sources);
    return counts[GRADE_FAILURE] ? EXIT_FAILURE : EXIT_SUCCESS;
}
