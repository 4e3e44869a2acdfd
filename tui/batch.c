#include "tui/batch.h"

#include <signal.h>

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "tui/input.h"

static Session *interruptible;

static void on_interrupt(int number)
{
    (void)number;
    bell_ring(&interruptible->interrupt);
}

/* A carriage return stays, for the sake of progress lines: it is no escape sequence. */
static void on_output(void *owner, int stream, const char *bytes, size_t size)
{
    Batch *batch = owner;
    FILE *out = stream == 1 && !batch->json ? stdout : stderr;
    Buffer all = batch->held[stream - 1];
    buffer_add(&all, bytes, size);
    const char *at = buffer_text(&all), *end = at + all.count - text_unfinished(at, all.count);
    batch->held[stream - 1] = (Buffer){0};
    buffer_add(&batch->held[stream - 1], end, (size_t)(at + all.count - end));
    for (const char *stop; (stop = memchr(at, '\r', (size_t)(end - at))); at = stop + 1) {
        text_write_safe(out, at, (size_t)(stop - at));
        fputc('\r', out);
    }
    text_write_safe(out, at, (size_t)(end - at));
    list_free(&all);
}

static void on_notice(void *owner, const char *text)
{
    (void)owner;
    complain(text);
}

static void on_progress(void *owner, const char *what, uint64_t done, uint64_t total)
{
    (void)owner;
    (void)what;
    (void)done;
    (void)total;
}

void batch_attach(Batch *batch, Session *session, bool json)
{
    *batch = (Batch){.session = session, .json = json};
    session->listener = (Listener){batch, on_notice, on_progress};
    session->launch.output = on_output;
    session->launch.owner = batch;
    session->launch.inherits_input = session->launch.separates_errors = true;
}

static bool execute(void *owner, const char *command)
{
    Batch *batch = owner;
    Answer answer;
    bell_silence(&batch->session->interrupt);
    command_execute(batch->session, command, &answer);
    if (!answer.ok && input_is_for_screen(command) && !command_find(&(const char *){command}, &(Error){0})) {
        (void)refuse(&answer, "`%.60s` is a command of the screen, which a batch does not have", command);
        put_text(answer.json, "error", answer.error.text);
    }
    if (batch->json) {
        print_json_line(answer.json);
    } else {
        text_write_safe(stdout, buffer_text(&answer.text), answer.text.count);
        if (!answer.ok)
            complain(answer.error.text);
    }
    batch->failed |= !answer.ok || ferror(stdout);
    answer_free(&answer);
    return !batch->session->quit && !ferror(stdout);
}

void batch_catch_interrupts(Session *session)
{
    interruptible = session ? session : interruptible;
    sigaction(SIGINT,
              &(struct sigaction){.sa_handler = session ? on_interrupt : SIG_DFL, .sa_flags = SA_RESTART},
              NULL);
}

bool batch_run(Batch *batch, const Options *options)
{
    batch_catch_interrupts(batch->session);
    bool all_read = options_each_command(options, execute, batch);
    batch_catch_interrupts(NULL);
    return all_read && !batch->failed;
}

void batch_free(Batch *batch)
{
    list_free(&batch->held[0]);
    list_free(&batch->held[1]);
}
