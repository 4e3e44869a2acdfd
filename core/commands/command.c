#include "core/commands/command.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/commands/answer.h"

/* Each file of commands, in the order of `help`. */
#define EACH_TOPIC(ROW)                                                                                      \
    ROW("Running", run_commands)                                                                             \
    ROW("Breakpoints", breakpoint_commands)                                                                  \
    ROW("Focus and frames", focus_commands)                                                                  \
    ROW("Values", value_commands)                                                                            \
    ROW("Keeping values in view", display_commands)                                                          \
    ROW("Memory and registers", memory_commands)                                                             \
    ROW("Changes", change_commands)                                                                          \
    ROW("Blocks that have not started", await_commands)                                                      \
    ROW("Tables of threads", across_commands)                                                                \
    ROW("Finding threads", which_commands)                                                                   \
    ROW("What went wrong", diagnosis_commands)                                                               \
    ROW("Checking with compute-sanitizer", check_commands)                                                   \
    ROW("The GPU", cuda_commands)                                                                            \
    ROW("The host's side", host_commands)                                                                    \
    ROW("Ranks and processes", rank_commands)                                                                \
    ROW("Machine code", code_commands)                                                                       \
    ROW("History and recordings", history_commands)                                                          \
    ROW("Source", source_commands)                                                                           \
    ROW("Session", session_commands)

#define DECLARE_COMMANDS(title, commands) extern const Command commands[];
#define TOPIC(title, commands) {title, commands},
EACH_TOPIC(DECLARE_COMMANDS)
const Topic command_topics[] = {EACH_TOPIC(TOPIC){0}};

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (length && (text[length] == '-' || text[length] == '_') &&
                                                    isalpha((unsigned char)text[length + 1])))
        length++;
    return length;
}

/* How well the line begins with the name: 0 not at all; more for more words, and for whole ones. */
static int match_name(const char *name, const char **line)
{
    int score = 0;
    for (const char *at = *line; *name; name = skip_space(name + strcspn(name, " "))) {
        size_t length = name_length(at);
        if (!length || strncasecmp(at, name, length) != 0)
            return 0;
        score += length == strcspn(name, " ") ? 4 : 3;
        *line = at = skip_space(at + length);
    }
    return score;
}

static int match(const Command *command, const char **line)
{
    size_t length = name_length(*line);
    for (const char *alias = command->aliases; alias && *alias;
         alias = skip_space(alias + strcspn(alias, " "))) {
        if (length == strcspn(alias, " ") && strncasecmp(*line, alias, length) == 0) {
            *line = skip_space(*line + length);
            return 4;
        }
    }
    return match_name(command->name, line);
}

/* A short form that once meant one of these goes on meaning it, whatever is added. */
static bool is_senior(const Command *command)
{
    static const char *const seniors[] = {"access",
                                          "across",
                                          "await block",
                                          "backtrace",
                                          "break",
                                          "colour",
                                          "condition",
                                          "continue",
                                          "cuda",
                                          "delete",
                                          "directory",
                                          "disable",
                                          "display",
                                          "down",
                                          "enable",
                                          "finish",
                                          "frame",
                                          "generate-core-file",
                                          "help",
                                          "hide",
                                          "history",
                                          "ignore",
                                          "info args",
                                          "info breakpoints",
                                          "info cuda kernels",
                                          "info cuda warps",
                                          "info display",
                                          "info divergence",
                                          "info locals",
                                          "info registers",
                                          "input",
                                          "kill",
                                          "list",
                                          "match next",
                                          "match previous",
                                          "memory",
                                          "next",
                                          "notes",
                                          "print",
                                          "ptype",
                                          "quit",
                                          "registers",
                                          "reverse-continue",
                                          "reverse-finish",
                                          "reverse-next",
                                          "reverse-step",
                                          "run",
                                          "save",
                                          "set args",
                                          "set breakpoint pending",
                                          "set confirm",
                                          "set environment",
                                          "set keep-history",
                                          "set pagination",
                                          "set spread",
                                          "set step",
                                          "set variable",
                                          "start",
                                          "step",
                                          "stepi",
                                          "table add",
                                          "table export",
                                          "table remove",
                                          "table sort",
                                          "tbreak",
                                          "timeline",
                                          "undisplay",
                                          "until",
                                          "up",
                                          "watch",
                                          "whatis",
                                          "which",
                                          "x"};
    for (size_t i = 0; i < COUNT(seniors); i++)
        if (strcmp(seniors[i], command->name) == 0)
            return true;
    return false;
}

static void explain_unknown(const char *line, Error *error)
{
    char *word = trimmed(line, MAX(name_length(line), MIN(strcspn(line, " \t"), 40)));
    const char *nearest = NULL;
    Buffer family = {0};
    for (const Topic *topic = command_topics; topic->title; topic++) {
        for (const Command *command = topic->commands; command->name; command++) {
            if (strncasecmp(command->name, word, strlen(word)) == 0)
                buffer_print(&family, "%s%s", family.count ? ", " : "", command->name);
            if (text_distance(word, command->name) < (nearest ? text_distance(word, nearest) : 3))
                nearest = command->name;
        }
    }
    if (family.count)
        (void)fail(error, "`%.60s` is not a whole command; there are: %s", line, buffer_text(&family));
    else if (nearest)
        (void)fail(error, "no command `%s`; did you mean `%s`?", word, nearest);
    else
        (void)fail(error, "no command `%s`: `help` lists them", word);
    list_free(&family);
    free(word);
}

const Command *command_find(const char **line, Error *error)
{
    const Command *best = NULL;
    const char *start = skip_space(*line);
    int best_score = 0;
    for (const Topic *topic = command_topics; topic->title; topic++) {
        for (const Command *command = topic->commands; command->name; command++) {
            const char *rest = start;
            int score = 2 * match(command, &rest);
            score += score && is_senior(command);
            if (score && score >= best_score) {
                best = score > best_score ? command : NULL;
                best_score = score;
                *line = rest;
            }
        }
    }
    if (!best)
        explain_unknown(start, error);
    return best;
}

bool command_is_blank(const char *line)
{
    line = skip_space(line);
    return !*line || *line == '#';
}

/* As a shell or gdb would read it: without its quotes, and with `~` for the home folder. */
static char *path_of(const char *typed)
{
    size_t length = strlen(typed);
    bool quoted = length > 1 && strchr("\"'", *typed) && typed[length - 1] == *typed;
    char *bare = formatted("%.*s", (int)length - 2 * quoted, typed + quoted), *path = with_home(bare);
    free(bare);
    return path;
}

static bool run_command(const Command *command, Session *session, const char *arguments, Answer *answer)
{
    bool takes_file = strcmp(command->arguments, "FILE") == 0;
    if (!*command->arguments && *arguments)
        return refuse(answer, "`%s` takes no arguments", command->name);
    if (!takes_file && strcmp(command->arguments, "DIR") != 0)
        return command->run(session, arguments, answer);
    char *path = path_of(arguments);
    bool done = *path ? command->run(session, path, answer)
                      : refuse(answer, "name the %s: `%s %s`", takes_file ? "file" : "folder", command->name,
                               command->arguments);
    free(path);
    return done;
}

void command_execute(Session *session, const char *line, Answer *answer)
{
    char *whole = trimmed(line, strlen(line));
    const char *arguments = whole;
    *answer = (Answer){.json = json_object()};
    put_text(answer->json, "command", whole);
    json_object_set_new(answer->json, "ok", json_true());
    const Command *command = command_find(&arguments, &answer->error);
    answer->ok = command && run_command(command, session, arguments, answer);
    json_object_set_new(answer->json, "ok", json_boolean(answer->ok));
    if (!answer->ok)
        put_text(answer->json, "error", answer->error.text);
    free(whole);
    session_tell_damage(session);
}

void answer_free(Answer *answer)
{
    list_free(&answer->text);
    json_decref(answer->json);
}
