#include "tui/front.h"

#include <sys/stat.h>
#include <unistd.h>

#include "tui/batch.h"
#include "tui/screen.h"

int front_open(Session *session, const Options *options)
{
    Error error;
    if (!session_open(session, options->operands[0], &error)) {
        complain(error.text);
        return EXIT_FAILURE;
    }
    if (options->operand_count > 1 && !session->launch.path) {
        (void)fail(&error, "a %s takes no arguments: options go before its name", session->target->kind);
        complain(error.text);
        return EXIT_USAGE;
    }
    for (int i = 1; i < options->operand_count; i++)
        list_push(&session->launch.arguments, formatted("%s", options->operands[i]));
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
    int status = front_open(session, options);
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
    int status = front_open(session, options);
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
    return options->batch ? run_batch(&session, options) : run_screen(&session, options);
}
