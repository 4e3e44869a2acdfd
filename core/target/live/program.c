#include "core/target/live/program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "core/base/child.h"
#include "core/base/clock.h"
#include "core/base/embedded.h"
#include "core/base/text.h"
#include "core/target/live/launcher.h"

/* Returns false once nothing more can come. */
static bool relay_stream(Program *program, int index)
{
    enum { MOST_READS = 64 }; /* a program that never pauses must not hold up the caller */
    char bytes[4096];
    ssize_t size = 0;
    pthread_mutex_lock(&program->reading);
    for (int reads = 0; reads < MOST_READS && (size = read(program->outputs[index], bytes, sizeof bytes)) > 0;
         reads++)
        program->launch->output(program->launch->owner, index + 1, bytes, (size_t)size);
    bool open = size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR));
    pthread_mutex_unlock(&program->reading);
    return open;
}

void program_flush(Program *program)
{
    for (int i = 0; program->pid && !program->launch->host && i < 2; i++)
        relay_stream(program, i);
}

static void pass_on(const Program *program, const Newcomer *who)
{
    (void)!write(program->newcomers[1], who, sizeof *who);
}

static void accept_newcomer(const Program *program)
{
    Newcomer who;
    int line = accept4(program->listener, NULL, NULL, SOCK_CLOEXEC);
    if (line < 0)
        return;
    if (trusted_peer(line) >= 0 && poll(&(struct pollfd){line, POLLIN, 0}, 1, 5000) > 0 &&
        recv(line, &who, sizeof who, 0) == sizeof who)
        pass_on(program, &who);
    close(line);
}

/* A network's file system gives no notice of another host's files, so the folder is polled. */
static void *relay(void *argument)
{
    enum { FOLDER_MS = 200 };
    Program *program = argument;
    struct pollfd sources[] = {{program->outputs[0], POLLIN, 0},
                               {program->outputs[1], POLLIN, 0},
                               {program->listener, POLLIN, 0},
                               {program->stop_relay.ends[0], POLLIN, 0}};
    for (int64_t due = 0; !bell_rings(&program->stop_relay);) {
        poll(sources, COUNT(sources), program->folder ? FOLDER_MS : -1);
        for (int i = 0; i < 2; i++)
            if (sources[i].revents && !relay_stream(program, i))
                sources[i].fd = -1;
        if (sources[2].revents)
            accept_newcomer(program);
        if (!program->folder || clock_ms() < due)
            continue;
        for (Newcomer who; folder_take(program->folder, &who);)
            pass_on(program, &who);
        due = clock_ms() + FOLDER_MS;
    }
    return NULL;
}

/* Leaves it unreaped, so that its number cannot go to another process while we may still signal it. */
static void *await_end(void *argument)
{
    Program *program = argument;
    siginfo_t ignored;
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)program->pid, &ignored, WEXITED | WNOWAIT));
    bell_ring(&program->ended);
    return NULL;
}

static char *listen_for_agents(Program *program)
{
    char name[SOCKET_NAME_BYTES];
    program->listener = listen_privately(name);
    return program->listener < 0 ? NULL : formatted(AGENT_SOCKET_VARIABLE "=%s", name);
}

/* The agent is inside our binary. The program loads it from our descriptor, so no folder need be executable.
 */
static char *offer_agent(Program *program)
{
    const char *preload = getenv("LD_PRELOAD");
    if (program->folder)
        return formatted("LD_PRELOAD=%s%s%s/" FOLDER_AGENT, preload ? preload : "", preload ? ":" : "",
                         program->folder);
    Reader agent = embedded_file("agent.so");
    program->agent_file = memfd_create("warpsight-agent", MFD_CLOEXEC);
    if (program->agent_file < 0 ||
        write(program->agent_file, agent.at, reader_left(&agent)) != (ssize_t)reader_left(&agent))
        return NULL;
    return formatted("LD_PRELOAD=%s%s/proc/%d/fd/%d", preload ? preload : "", preload ? ":" : "", getpid(),
                     program->agent_file);
}

static bool make_environment(Program *program, Texts *environment)
{
    for (char **entry = environ; *entry; entry++)
        if (!starts_with(*entry, "LD_PRELOAD=") && !starts_with(*entry, AGENT_SOCKET_VARIABLE "=") &&
            !starts_with(*entry, AGENT_FOLDER_VARIABLE "="))
            list_push(environment, formatted("%s", *entry));
    if (program->folder)
        list_push(environment, formatted(AGENT_FOLDER_VARIABLE "=%s", program->folder));
    /* CuPy deletes a kernel's source unless it is told to keep it in its cache. */
    if (!getenv("CUPY_CACHE_SAVE_CUDA_SOURCE"))
        list_push(environment, formatted("CUPY_CACHE_SAVE_CUDA_SOURCE=1"));
    bool made =
        *list_push(environment, listen_for_agents(program)) && *list_push(environment, offer_agent(program));
    list_push(environment, NULL);
    return made;
}

/* The child's ends: standard input, output and error. */
static bool open_streams(Program *program, int streams[3])
{
    const Launch *launch = program->launch;
    struct winsize size = {.ws_row = 24, .ws_col = 80};
    struct termios modes;
    int errors[2] = {-1, -1};
    if (openpty(&program->outputs[0], &streams[1], NULL, NULL, &size) != 0 ||
        (launch->separates_errors && pipe2(errors, O_CLOEXEC) != 0))
        return false;
    tcgetattr(streams[1], &modes);
    modes.c_oflag &= ~(tcflag_t)OPOST;
    tcsetattr(streams[1], TCSANOW, &modes);
    program->outputs[1] = errors[0];
    fcntl(streams[1], F_SETFD, FD_CLOEXEC);
    for (int i = 0; i < 2; i++) {
        fcntl(program->outputs[i], F_SETFD, FD_CLOEXEC);
        fcntl(program->outputs[i], F_SETFL, O_NONBLOCK);
    }
    streams[2] = launch->separates_errors ? errors[1] : fcntl(streams[1], F_DUPFD_CLOEXEC, 3);
    streams[0] = launch->input_file
                     ? open(launch->input_file, O_RDONLY | O_CLOEXEC)
                     : fcntl(launch->inherits_input ? STDIN_FILENO : streams[1], F_DUPFD_CLOEXEC, 3);
    return streams[0] >= 0 && streams[2] >= 0;
}

/* Returns 0, or why it could not be executed. */
static int spawn(Program *program, char **environment, const int streams[3])
{
    Texts arguments = {0};
    list_push(&arguments, formatted("%s", program->launch->path));
    launcher_add_options(program->launch->path, &arguments);
    EACH (argument, &program->launch->arguments)
        list_push(&arguments, formatted("%s", *argument));
    list_push(&arguments, NULL);
    pid_t child = child_start_on_terminal((const char **)arguments.at, streams, environment);
    int cause = errno;
    texts_free(&arguments);
    program->pid = MAX(child, 0);
    return child < 0 ? cause : 0;
}

static void close_files(Program *program)
{
    const int files[] = {program->listener, program->agent_file, program->outputs[0], program->outputs[1]};
    for (size_t i = 0; i < COUNT(files); i++)
        if (files[i] >= 0)
            close(files[i]);
    if (program->folder)
        folder_remove(program->folder);
    free(program->folder);
}

static bool start_here(Program *program, Error *error)
{
    Launch *launch = program->launch;
    if (launch->input_file && access(launch->input_file, R_OK) != 0)
        return fail(error, "cannot read the program's input from %s: %s", launch->input_file,
                    strerror(errno));
    if (launcher_may_distribute(launch->path))
        program->folder = folder_make(&program->warning);
    Texts environment = {0};
    int streams[3] = {-1, -1, -1};
    int cause = make_environment(program, &environment) && open_streams(program, streams)
                    ? spawn(program, environment.at, streams)
                    : errno;
    texts_free(&environment);
    for (int i = 0; i < 3; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    if (!program->pid) {
        close_files(program);
        return fail(error, "cannot start %s: %s", launch->path, strerror(cause));
    }
    launch_connect(launch, launch->inherits_input || launch->input_file ? 0 : program->outputs[0]);
    pthread_mutex_init(&program->reading, NULL);

    bell_open(&program->stop_relay);
    pthread_create(&program->relay, NULL, relay, program);
    pthread_create(&program->waiter, NULL, await_end, program);
    return true;
}

/* A launcher is given a moment to take down its processes on other hosts. */
static int end_here(Program *program)
{
    enum { GRACE_MS = 3000 };
    launch_connect(program->launch, 0);
    if (program->folder && kill(program->pid, SIGTERM) == 0)
        TEMP_FAILURE_RETRY(poll(&(struct pollfd){program->ended.ends[0], POLLIN, 0}, 1, GRACE_MS));
    kill(-program->pid, SIGKILL);
    kill(program->pid, SIGKILL);
    pthread_join(program->waiter, NULL);
    int status = child_wait(program->pid);
    bell_ring(&program->stop_relay);
    pthread_join(program->relay, NULL);
    program_flush(program);
    /* An agent that waits for an engine dies as it does when one has gone. */
    for (Newcomer who; read(program->newcomers[0], &who, sizeof who) == sizeof who;)
        close(connect_trusted(who.socket));
    close_files(program);
    bell_close(&program->stop_relay);
    pthread_mutex_destroy(&program->reading);
    return status;
}

static void forget(Program *program)
{
    close(program->newcomers[0]);
    close(program->newcomers[1]);
    bell_close(&program->ended);
    program->pid = 0;
}

bool program_start(Program *program, Launch *launch, Error *error)
{
    enum { NEWCOMER_BYTES = 1 << 20 }; /* so that thousands can wait while the user is at the prompt */
    *program = (Program){.launch = launch, .listener = -1, .agent_file = -1, .outputs = {-1, -1}};
    if (pipe2(program->newcomers, O_CLOEXEC | O_NONBLOCK) != 0)
        return fail(error, "cannot start %s: %s", launch->path, strerror(errno));
    fcntl(program->newcomers[0], F_SETPIPE_SZ, NEWCOMER_BYTES);
    bell_open(&program->ended);
    if (!(launch->host ? supervised_start : start_here)(program, error))
        forget(program);
    return program->pid;
}

int program_end(Program *program)
{
    int status = (program->launch->host ? supervised_end : end_here)(program);
    forget(program);
    return status;
}
