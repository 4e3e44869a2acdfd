#include <unistd.h>

#include "core/base/text.h"
#include "core/commands/answer.h"

static void say_usage(Answer *answer, const Command *command)
{
    enum { COLUMN = 34 };
    size_t start = answer->text.count;
    say(answer, "  %s%s%s", command->name, *command->arguments ? " " : "", command->arguments);
    size_t width = answer->text.count - start;
    say(answer, "%s%*s%s", width >= COLUMN ? "\n" : "", (int)(width >= COLUMN ? COLUMN : COLUMN - width), "",
        command->summary);
    if (*command->aliases)
        say(answer, " (%s)", command->aliases);
    say(answer, "\n");
}

static bool help(Session *session, const char *arguments, Answer *answer)
{
    (void)session;
    const char *rest = arguments;
    const Command *one = *arguments ? command_find(&rest, &answer->error) : NULL;
    for (const Topic *topic = command_topics; topic->title; topic++) {
        if (!*arguments)
            say(answer, "%s\n", topic->title);
        for (const Command *command = topic->commands; command->name; command++)
            if (one ? command == one : starts_with(command->name, arguments))
                say_usage(answer, command);
    }
    put_text(answer->json, "text", buffer_text(&answer->text));
    return answer->text.count;
}

static bool quit(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    (void)answer;
    return session->quit = true;
}

static bool set_environment(Session *session, const char *arguments, Answer *answer)
{
    size_t length = strcspn(arguments, "= \t");
    const char *value = skip_space(arguments + length);
    char *name = trimmed(arguments, length);
    bool set = setenv(name, *value == '=' ? skip_space(value + 1) : value, 1) == 0;
    if (set)
        list_push(&session->launch.environment, formatted("%s=%s", name, getenv(name)));
    free(name);
    return set || refuse(answer, "write `set environment NAME=VALUE`");
}

/* So that command files written for cuda-gdb run unchanged. */
static bool needless(Session *session, const char *arguments, Answer *answer)
{
    (void)session;
    (void)arguments;
    (void)answer;
    return true;
}

static bool input(Session *session, const char *arguments, Answer *answer)
{
    char *line = formatted("%s\n", arguments);
    bool sent = launch_type(&session->launch, line, strlen(line));
    free(line);
    return sent ||
           refuse(answer,
                  "no program is reading from warpsight: it is not running, or its input is redirected");
}

static bool generate_core_file(Session *session, const char *arguments, Answer *answer)
{
    Target *target = session->target;
    if (!target->ops->write_dump)
        return refuse(answer, "only a live program can be dumped");
    if (!session_need_kernel(session, &answer->error))
        return false;
    /* The program's process writes the file, and may be in another folder. */
    char *folder = getcwd(NULL, 0), *path = *arguments == '/' || !folder
                                                ? formatted("%s", arguments)
                                                : formatted("%s/%s", folder, arguments);
    session->listener.progress(session->listener.owner, "writing the dump", 0, 0);
    bool written = target->ops->write_dump(target, path, &answer->error);
    if (written)
        say(answer, "wrote %s\n", arguments);
    free(folder);
    free(path);
    return written;
}

static bool info_timing(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    RankStatuses ranks = ranks_survey(session);
    uint64_t total = 0;
    EACH (each, &ranks)
        total += each->rank.driver_us;
    uint64_t since = total - MIN(session->driver_us, total);
    session->driver_us = total;
    put_number(answer->json, "driver_us", since);
    say(answer, "%.1f ms in the driver and on the GPU since the last `info timing`\n", (double)since / 1000);
    list_free(&ranks);
    return true;
}

const Command session_commands[] = {
    {"info timing", "", "", "show how much of the time was the driver's", info_timing, false},
    {"input", "", "[TEXT]", "send a line to the program's standard input", input, false},
    {"set environment", "", "NAME=VALUE", "set a variable for the next run", set_environment, false},
    {"generate-core-file", "gcore", "FILE", "write a GPU core dump", generate_core_file, false},
    {"set breakpoint pending", "", "on",
     "accepted from cuda-gdb scripts: breakpoints always wait for their code", needless, false},
    {"set pagination", "", "off", "accepted likewise", needless, false},
    {"set confirm", "", "off", "accepted likewise", needless, false},
    {"help", "h", "[COMMAND]", "list the commands", help, false},
    {"quit", "q exit", "", "end the program and leave", quit, false},
    {0},
};
