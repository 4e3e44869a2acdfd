/* The subcommands that say what went wrong. */
#include <ctype.h>
#include <unistd.h>

#include "core/base/child.h"
#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/control/checker.h"
#include "core/explain/api_errors.h"
#include "tui/front.h"
#include "tui/report.h"
#include "tui/subcommands.h"

#define THE_TOOLS "the tools are memcheck, racecheck, synccheck and initcheck"

static const char *tool_named(const char *word)
{
    const char *const *tool = checker_tools;
    while (*tool && strcasecmp(*tool, word) != 0)
        tool++;
    return *tool;
}

static bool is_misspelled_tool(const char *word)
{
    char *path = find_program(word);
    bool is_near = false;
    for (const char *const *tool = checker_tools; *tool; tool++)
        is_near |= text_distance(word, *tool) <= 3 && access(path, F_OK) != 0;
    free(path);
    return is_near;
}

static bool takes_value(const char *option)
{
    option += strspn(option, "-");
    return strcmp(option, "ex") == 0 || strcmp(option, "x") == 0 || strcmp(option, "d") == 0 ||
           strcmp(option, "host") == 0;
}

/* It is the debugger, with `check` as its first command. */
static int check_main(int count, char **arguments)
{
    const char *tool = "", *from = "";
    LIST(char *) words = {0};
    list_push(&words, arguments[0]);
    if (!isatty(STDOUT_FILENO))
        list_push(&words, "--batch");
    int next = 1;
    for (; next + 1 < count && strcmp(arguments[next], "--") != 0 &&
           (*arguments[next] == '-' || tool_named(arguments[next]));
         next++) {
        if (tool_named(arguments[next])) {
            tool = tool_named(arguments[next]);
        } else if (starts_with(arguments[next], "--from=")) {
            from = arguments[next] + strlen("--from=");
        } else if (strcmp(arguments[next], "--from") == 0) {
            from = arguments[++next];
        } else if (starts_with(arguments[next], "--tool")) { /* as the sanitizer spells it */
            const char *joined = strchr(arguments[next], '=');
            tool = tool_named(joined ? joined + 1 : arguments[++next]);
            if (!tool)
                usage_error(THE_TOOLS);
        } else {
            list_push(&words, arguments[next]);
            if (takes_value(arguments[next]))
                list_push(&words, arguments[++next]);
        }
    }
    if (next >= count || (next + 1 == count && tool_named(arguments[next])))
        usage_error("name the CUDA program to check, or just a saved report");
    if (next + 1 == count && strcmp(arguments[next], "--from") == 0)
        usage_error("--from needs an argument");
    if (next + 1 < count && is_misspelled_tool(arguments[next]))
        usage_error(THE_TOOLS);
    while (next <= count)
        list_push(&words, arguments[next++]);
    Options options = options_parse((int)words.count - 1, words.at);
    char *command = *from                                     ? formatted("check from %s", from)
                    : checker_recognises(options.operands[0]) ? formatted("info findings")
                                                              : formatted("check %s", tool);
    list_push(&options.scripts, {0});
    memmove(options.scripts.at + 1, options.scripts.at, (options.scripts.count - 1) * sizeof(Script));
    options.scripts.at[0] = (Script){command, false};
    int status = front_run(&options);
    options_free(&options);
    list_free(&words);
    free(command);
    return status;
}

/* Letters and digits, in lower case, after any `cudaError` or `CUDA_ERROR_`. */
static char *essence(const char *name)
{
    char *letters = allocate(strlen(name) + 1, 1), *end = letters;
    for (; *name; name++)
        if (isalnum((unsigned char)*name))
            *end++ = (char)tolower((unsigned char)*name);
    size_t prefix = starts_with(letters, "cudaerror") ? strlen("cudaerror")
                    : starts_with(letters, "cuda")    ? strlen("cuda")
                                                      : 0;
    return memmove(letters, letters + prefix, (size_t)(end - letters) - prefix + 1);
}

/* Leaves the nearest name, and how far off it is. */
static const ApiErrorKind *find_by_name(const char *typed, const char **nearest, size_t *least)
{
    const ApiErrorKind *best = NULL;
    char *wanted = essence(typed);
    for (const ApiErrorKind *kind = api_error_kinds; kind->meaning; kind++) {
        const char *names[] = {kind->runtime_name, kind->driver_name};
        for (size_t i = 0; i < COUNT(names); i++) {
            char *name = essence(names[i] ? names[i] : "");
            if (names[i] && text_distance(wanted, name) < *least) {
                *least = text_distance(wanted, name);
                *nearest = names[i];
                best = kind;
            }
            free(name);
        }
    }
    free(wanted);
    return best;
}

static const ApiErrorKind *find_kind(const char *typed, Error *error)
{
    const char *rest = typed, *nearest = NULL;
    uint64_t code;
    size_t distance = 4;
    const ApiErrorKind *kind = take_number(&rest, &code) && !*rest
                                   ? (code <= INT32_MAX ? api_error_kind((int)code) : NULL)
                                   : find_by_name(typed, &nearest, &distance);
    if (kind && (!nearest || !distance))
        return kind;
    if (api_error_in_message(typed))
        return api_error_in_message(typed);
    if (nearest)
        (void)fail(error, "no CUDA error is called %.200s; did you mean %s?", typed, nearest);
    else
        (void)fail(error,
                   "no CUDA error is known as %.200s: give a number such as 700, or a name such as "
                   "cudaErrorIllegalAddress",
                   typed);
    return NULL;
}

static void print_kind(const ApiErrorKind *kind, bool as_json)
{
    enum { FIRST_FAULT = 700, LAST_FAULT = 721 };
    if (as_json) {
        json_t *json = json_pack("{sssbsiss*ss*sssb}", "command", "explain", "ok", true, "code", kind->code,
                                 "name", kind->runtime_name, "driver_name", kind->driver_name, "meaning",
                                 kind->meaning, "sticky", kind->sticky);
        json_dumpf(json, stdout, 0);
        putchar('\n');
        json_decref(json);
        return;
    }
    printf("%d: %s%s%s\n%s\n", kind->code, kind->runtime_name ? kind->runtime_name : "",
           kind->runtime_name && kind->driver_name ? ", " : "", kind->driver_name ? kind->driver_name : "",
           kind->meaning);
    if (kind->sticky)
        puts("It is sticky: every later call fails with it too, so the call that reports it is seldom to "
             "blame.");
    if (kind->sticky && kind->code >= FIRST_FAULT && kind->code <= LAST_FAULT)
        puts("`warpsight report PROGRAM` names the kernel, the line and the thread.");
}

static int explain_main(int count, char **arguments)
{
    Buffer typed = {0};
    Error error;
    bool as_json = false;
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0)
            usage_help();
        else if (strcmp(arguments[i], "--json") == 0)
            as_json = true;
        else
            buffer_print(&typed, "%s%s", typed.count ? " " : "", arguments[i]);
    }
    if (!typed.count)
        usage_error("give a CUDA error's number or name, as in `warpsight explain 700`");
    const ApiErrorKind *kind = find_kind(buffer_text(&typed), &error);
    if (kind)
        print_kind(kind, as_json);
    else
        complain(error.text);
    list_free(&typed);
    return kind ? EXIT_SUCCESS : EXIT_FAILURE;
}

const Subcommand diagnose_subcommands[] = {
    {"check", "[memcheck|racecheck|synccheck|initcheck] [--from FILE] PROGRAM [ARG...]",
     "list what compute-sanitizer finds, beside the source", check_main},
    {"report", "[--json] PROGRAM [ARG...] | FILE", "print what went wrong; exit 3 after a device fault",
     report_main},
    {"explain", "[--json] CODE|NAME|MESSAGE", "say what a CUDA error usually means", explain_main},
    {0},
};
