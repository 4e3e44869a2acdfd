#include "core/control/checker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/child.h"
#include "core/base/text.h"

#define SANITIZER "compute-sanitizer"
#define INSTALL_SANITIZER "it comes with the CUDA toolkit, whose bin folder must be on the PATH"

const char *const checker_tools[] = {"memcheck", "racecheck", "synccheck", "initcheck", NULL};

const char *checker_tool_named(const char *word)
{
    const char *const *tool = checker_tools;
    while (*tool && strcasecmp(*tool, word) != 0)
        tool++;
    return *tool;
}

typedef LIST(const char *) Words;

static Words command_line(const Launch *launch, const char *tool, const char *log)
{
    const char *const common[] = {SANITIZER, "--tool",        tool, "--log-file", log, "--print-limit",
                                  "10000",   "--strip-paths", "no"};
    Words words = {0};
    for (size_t i = 0; i < COUNT(common); i++)
        list_push(&words, common[i]);
    if (strcmp(tool, "memcheck") == 0)
        list_push(&words, "--leak-check=full");
    if (strcmp(tool, "racecheck") == 0) /* only single hazards name threads */
        list_push(&words, "--racecheck-report=all");
    list_push(&words, intern(launch->path));
    EACH (argument, &launch->arguments)
        list_push(&words, *argument);
    list_push(&words, NULL);
    return words;
}

/* Until both streams end. False if the user would not wait. */
static bool relay_output(Session *session, const int streams[2])
{
    struct pollfd sources[] = {
        {streams[0], POLLIN, 0}, {streams[1], POLLIN, 0}, {session->interrupt.ends[0], POLLIN, 0}};
    while ((sources[0].fd >= 0 || sources[1].fd >= 0) && !bell_rings(&session->interrupt)) {
        if (poll(sources, COUNT(sources), -1) < 0)
            continue;
        for (int i = 0; i < 2; i++) {
            char bytes[4096];
            ssize_t size = sources[i].revents ? read(sources[i].fd, bytes, sizeof bytes) : 0;
            if (size > 0)
                session->launch.output(session->launch.owner, i + 1, bytes, (size_t)size);
            else if (sources[i].revents)
                sources[i].fd = -1;
        }
    }
    return !bell_rings(&session->interrupt);
}

/* Returns its wait status, or -1 with errno set. */
static int run_tool(Session *session, const char *const words[], int input)
{
    int out[2] = {-1, -1}, errors[2] = {-1, -1};
    pid_t child = pipe(out) || pipe(errors) ? -1 : child_start(words, (int[]){input, out[1], errors[1]});
    int why = errno;
    close(out[1]);
    close(errors[1]);
    if (child > 0 && !relay_output(session, (int[]){out[0], errors[0]}))
        kill(-child, SIGKILL); /* the program too */
    int status = child > 0 ? child_wait(child) : -1;
    close(out[0]);
    close(errors[0]);
    errno = why;
    return status;
}

static Report *check_into(Session *session, const char *tool, const char *log, int input, Error *error)
{
    Launch launch = session->launch;
    launch.path = formatted("%s%s", strchr(launch.path, '/') ? "" : "./", launch.path);
    Words words = command_line(&launch, tool, log);
    session->listener.progress(session->listener.owner, tool, 0, 0);
    int status = run_tool(session, words.at, input), why = errno;
    list_free(&words);
    free(launch.path);
    if (status < 0) {
        (void)fail(error, "cannot run " SANITIZER ": %s; " INSTALL_SANITIZER, strerror(why));
        return NULL;
    }
    if (!bell_rings(&session->interrupt) && !checker_recognises(log)) {
        (void)fail(error, SANITIZER " wrote no report: its own output says why");
        return NULL;
    }
    return checker_load(log, error);
}

Report *checker_run(Session *session, const char *tool, Error *error)
{
    const Launch *launch = &session->launch;
    int input = launch->input_file ? open(launch->input_file, O_RDONLY | O_CLOEXEC) : -1;
    if (launch->input_file && input < 0) {
        (void)fail(error, "cannot open %s: %s", launch->input_file, strerror(errno));
        return NULL;
    }
    FILE *log = tmpfile(); /* it has no name, so it is private, and goes however warpsight ends */
    Report *report = NULL;
    if (!log) {
        (void)fail(error, "cannot make a file for the report in /tmp: %s", strerror(errno));
    } else {
        char *path = formatted("/proc/%d/fd/%d", getpid(), fileno(log));
        report = check_into(session, tool, path, input < 0 && launch->inherits_input ? STDIN_FILENO : input,
                            error);
        free(path);
        fclose(log);
    }
    close(input);
    return report;
}

bool checker_recognises(const char *path)
{
    Reader file;
    if (!map_file(path, &file))
        return false;
    bool recognised = report_form(file) != REPORT_NONE;
    unmap_file(file);
    return recognised;
}

Report *checker_load(const char *path, Error *error)
{
    enum { READING_MS = 60000, LARGEST_REPORT = 512 << 20, MOST_LINES = 8 << 20 };
    Reader file;
    Buffer text = {0};
    Report *report = NULL;
    if (!map_file(path, &file)) {
        (void)fail(error, "cannot open %s: %s", path, map_failure());
        return NULL;
    }
    char *plain = formatted("%s%s", *path == '/' ? "" : "./", path);
    if (reader_left(&file) > LARGEST_REPORT || text_count_lines(file) > MOST_LINES)
        (void)fail(error,
                   "%s is over %d MB or %d million lines, the most that a report may be: give " SANITIZER
                   " a --print-limit",
                   path, LARGEST_REPORT >> 20, MOST_LINES >> 20);
    else if (report_form(file) != REPORT_BINARY)
        report = report_read(file);
    else if (child_output((const char *[]){SANITIZER, "--read", plain, "--print-limit", "0", "--strip-paths",
                                           "no", NULL},
                          READING_MS, &text) >= 0)
        report = report_read(reader_of(text.at, text.count));
    else
        (void)fail(error, "%s was saved with --save, which only " SANITIZER " reads; " INSTALL_SANITIZER,
                   path);
    list_free(&text);
    free(plain);
    unmap_file(file);
    return report;
}
