#include "core/commands/command.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/commands/answer.h"

extern const Command run_commands[], breakpoint_commands[], focus_commands[], value_commands[],
    thread_commands[], across_commands[], which_commands[], display_commands[], memory_commands[],
    change_commands[], history_commands[], source_commands[], session_commands[], code_commands[],
    cuda_commands[], diagnosis_commands[], check_commands[], host_commands[], rank_commands[];

const Topic command_topics[] = {
    {"Running", run_commands},
    {"Breakpoints", breakpoint_commands},
    {"Focus and frames", focus_commands},
    {"Values", value_commands},
    {"Keeping values in view", display_commands},
    {"Memory and registers", memory_commands},
    {"Changes", change_commands},
    {"All threads at once", thread_commands},
    {"Tables of threads", across_commands},
    {"Finding threads", which_commands},
    {"What went wrong", diagnosis_commands},
    {"Checking with compute-sanitizer", check_commands},
    {"The GPU", cuda_commands},
    {"The host's side", host_commands},
    {"Ranks and processes", rank_commands},
    {"Machine code", code_commands},
    {"History and recordings", history_commands},
    {"Source", source_commands},
    {"Session", session_commands},
    {0},
};

static size_t word_length(const char *text)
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
        size_t length = word_length(at);
        if (!length || strncasecmp(at, name, length) != 0)
            return 0;
        score += length == strcspn(name, " ") ? 4 : 3;
        *line = at = skip_space(at + length);
    }
    return score;
}

static int match(const Command *command, const char **line)
{
    size_t length = word_length(*line);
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
    static const char seniors[] =
        "|access|across|await "
        "block|backtrace|break|colour|condition|continue|cuda|delete|directory|disable|display"
        "|down|enable|finish|frame|generate-core-file|help|hide|history|ignore|info args|info breakpoints"
        "|info cuda kernels|info cuda warps|info display|info divergence|info locals|info "
        "registers|input|kill|list"
        "|match next|match "
        "previous|memory|next|notes|print|ptype|quit|registers|reverse-continue|reverse-finish"
        "|reverse-next|reverse-step|run|save|set args|set breakpoint pending|set confirm|set environment"
        "|set keep-history|set pagination|set spread|set step|set variable|start|step|stepi|table add|table "
        "export"
        "|table remove|table sort|tbreak|timeline|undisplay|until|up|watch|whatis|which|x|";
    char name[64];
    snprintf(name, sizeof name, "|%s|", command->name);
    return strstr(seniors, name);
}

static void explain_unknown(const char *line, Error *error)
{
    char *word = trimmed(line, MAX(word_length(line), MIN(strcspn(line, " \t"), 40)));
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

void command_execute(Session *session, const char *line, Answer *answer)
{
    char *whole = trimmed(line, strlen(line));
    const char *arguments = whole;
    *answer = (Answer){.json = json_object()};
    put_text(answer->json, "command", whole);
    json_object_set_new(answer->json, "ok", json_true());
    const Command *command = command_find(&arguments, &answer->error);
    if (command && !*command->arguments && *arguments)
        answer->ok = fail(&answer->error, "`%s` takes no arguments", command->name);
    else
        answer->ok = command && command->run(session, arguments, answer);
    json_object_set_new(answer->json, "ok", json_boolean(answer->ok));
    if (!answer->ok)
        put_text(answer->json, "error", answer->error.text);
    free(whole);
}

void answer_free(Answer *answer)
{
    list_free(&answer->text);
    json_decref(answer->json);
}
