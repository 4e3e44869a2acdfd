/* `warpsight record`. */
#include <getopt.h>
#include <inttypes.h>
#include <unistd.h>

#include "core/base/draft.h"
#include "core/control/recorder.h"
#include "tui/batch.h"
#include "tui/subcommands.h"

const OptionRow record_options[] = {
    {"-o", "FILE", 'o', "where to save every stop, with your source and data"},
    {"--kernel", "NAME", 'k', "which kernel; else the first with line information"},
    {"--blocks", "LIST", 'b', "such as 0,2-3,(1,1,0); else all of a grid of up to 1024 threads, or block 0"},
    {"--stops", "N", 's', "at most N stops (5000)"},
    {"--memory", "KB", 'm', "of global memory behind each pointer parameter (64)"},
    {"-d", "DIR", 'd', "look for sources in DIR"},
    {"--output", "FILE", 'o', NULL},
    {"--help", "", 'h', NULL},
    {"-h", "", 'h', NULL},
    {0},
};

static RecordOptions parse(int count, char **arguments, Session *session)
{
    RecordOptions options = {.most_stops = DEFAULT_RECORDED_STOPS,
                             .pointed_bytes = recording_allowance.pointed};
    Error error;
    for (int option; (option = option_next(count, arguments, record_options)) != -1;) {
        switch (option) {
        case 'o': options.path = optarg; break;
        case 'k': options.kernel = optarg; break;
        case 'b': options.blocks = optarg; break;
        case 'd': sources_add_folder(&session->sources, optarg); break;
        case 's': options.most_stops = option_number("--stops", 1000000); break;
        case 'm': options.pointed_bytes = option_number("--memory", 16 << 10) << 10; break;
        default: usage_help();
        }
    }
    Numbers blocks = {0};
    bool spelled_right = !options.blocks || blocks_parse(options.blocks, NULL, &blocks, &error);
    list_free(&blocks);
    if (!spelled_right || !options.path || optind == count)
        usage_error(spelled_right ? "write `warpsight record -o FILE PROGRAM`" : error.text);
    return options;
}

/* On a terminal the line redraws itself. A log gets one now and then. */
static void show_progress(void *owner, const char *what, uint64_t done, uint64_t total)
{
    (void)owner;
    (void)total;
    if (done && isatty(STDERR_FILENO))
        fprintf(stderr, "%s %" PRIu64 "\r", what, done);
    else if (done % 100 == 1)
        fprintf(stderr, "%s %" PRIu64 "\n", what, done);
    else if (!*what && isatty(STDERR_FILENO))
        fprintf(stderr, "%30s\r", "");
}

/* Better to learn of it now than after the run. */
static bool can_write(const char *path, Error *error)
{
    Draft trial;
    if (!draft_open(&trial, path, error))
        return false;
    draft_discard(&trial);
    return trial.kind != DRAFT_STREAM || fail(error, "cannot write %s: it is not a regular file", path);
}

int record_main(int count, char **arguments)
{
    Session session = {0};
    Batch batch;
    Error error;
    RecordOptions options = parse(count, arguments, &session);
    batch_attach(&batch, &session, false);
    session.listener.progress = show_progress;
    for (int i = optind + 1; i < count; i++)
        list_push(&session.launch.arguments, formatted("%s", arguments[i]));
    bool done = session_open(&session, arguments[optind], &error) && can_write(options.path, &error);
    batch_catch_interrupts(&session);
    done = done && session_record(&session, &options, &error);
    batch_catch_interrupts(NULL);
    if (!done)
        complain(error.text);
    session_close(&session);
    batch_free(&batch);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
