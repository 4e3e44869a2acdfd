#include "tui/front.h"

#include <ctype.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "tui/batch.h"
#include "tui/loop.h"

/* The process in `attach PID`, or 0. */
static int process_named(const Options *options)
{
    uint64_t pid;
    const char *number = options->operand_count == 2 ? options->operands[1] : "";
    return strcmp(options->operands[0], "attach") == 0 && take_number(&number, &pid) && !*number &&
                   pid <= INT32_MAX
               ? (int)pid
               : 0;
}

static bool open_named(Session *session, const Options *options, Error *error)
{
    Launch *launch = &session->launch;
    launch->host = options->host;
    launch->attach = process_named(options);
    for (int i = 1; i < options->operand_count && !launch->attach; i++)
        list_push(&launch->arguments, formatted("%s", options->operands[i]));
    if (!launch->attach)
        return session_open(session, options->operands[0], error);
    char *link = formatted("/proc/%d/exe", launch->attach),
         *program = launch->host ? NULL : realpath(link, NULL);
    bool opened = session_open(session, program ? program : options->operands[1], error);
    launch->attach = 0;
    free(program);
    free(link);
    return opened;
}

int front_open(Session *session, const Options *options, Error *error)
{
    if (!open_named(session, options, error)) {
        complain(error->text);
        return EXIT_FAILURE;
    }
    if (session->launch.arguments.count && !session->launch.path) {
        (void)fail(error, "a %s takes no arguments: options go before its name", session->target->kind);
        complain(error->text);
        return EXIT_USAGE;
    }

    EACH (folder, &options->folders) {
        struct stat status;
        if (stat(*folder, &status) != 0 || !S_ISDIR(status.st_mode))
            session_notice(session, "no folder %s to look for sources in", *folder);
        sources_add_folder(&session->sources, *folder);
    }
    return EXIT_SUCCESS;
}

static int final_status(const Session *session, const Options *options, int status)
{
    bool ended = session->has_outcome && session->outcome.reason == STOP_EXITED;
    return options->child_result && ended ? session->outcome.status : status;
}

static int run_batch(Session *session, const Options *options)
{
    Batch batch;
    batch_attach(&batch, session, options->json);
    int status = front_open(session, options, &(Error){0});
    if (!status && !batch_run(&batch, options))
        status = EXIT_FAILURE;
    status = final_status(session, options, status);
    session_close(session);
    batch_free(&batch);
    return status;
}

static bool collect(void *commands, const char *command)
{
    list_push((Texts *)commands, formatted("%s", command));
    return true;
}

static int run_screen(Session *session, const Options *options)
{
    Worker worker;
    Texts commands = {0};
    Error error;
    worker_attach(&worker, session);
    session->launch.inherits_input = !isatty(STDIN_FILENO);
    int status = front_open(session, options, &error);
    if (!status && !options_each_command(options, collect, &commands))
        status = EXIT_FAILURE;
    if (!status && !screen_run(&worker, options, &commands, &error)) {
        complain(error.text);
        status = worker.fatal ? EXIT_FAILURE : EXIT_USAGE;
    }
    status = screen_fatal_signal() ? 128 + screen_fatal_signal() : final_status(session, options, status);
    session_close(session);
    worker_free(&worker);
    texts_free(&commands);
    return status;
}

int front_run(const Options *options)
{
    Session session = {0};
    Options own = *options;
    char attach[32];
    own.scripts = (__typeof__(own.scripts)){0};
    snprintf(attach, sizeof attach, "attach %d", process_named(options));
    if (process_named(options))
        list_push(&own.scripts, {attach, false});
    EACH (script, &options->scripts)
        list_push(&own.scripts, *script);
    int status = own.batch ? run_batch(&session, &own) : run_screen(&session, &own);
    list_free(&own.scripts);
    return status;
}

int front_main(int count, char **arguments)
{
    Options options = options_parse(count, arguments);
    int status = front_run(&options);
    options_free(&options);
    return status;
}

/* Options may stand on either side of the process's number. */
int attach_main(int count, char **arguments)
{
    int at = count > 1 && isdigit((unsigned char)*arguments[1]) ? 1 : count - 1;
    const char *pid = arguments[at];
    if (!at || !*pid || pid[strspn(pid, "0123456789")] || strlen(pid) > 9 || !strtol(pid, NULL, 10))
        usage_error("attach takes the number of a process, as nvidia-smi lists it");
    LIST(char *) words = {0};
    for (int i = 0; i < count; i++)
        if (i != at)
            list_push(&words, arguments[i]);
    list_push(&words, arguments[0]);
    list_push(&words, arguments[at]);
    list_push(&words, NULL);
    int status = front_main(count + 1, words.at);
    list_free(&words);
    return status;
}
