/* Both ends of a program that runs on another host. After the request that starts it, the supervisor's input
 * is what the user types, and its end ends the program. */
#include <poll.h>
#include <signal.h>

#include "core/target/live/live.h"
#include "core/target/live/program.h"

static void add_word(Buffer *out, const char *word)
{
    buffer_add(out, word ? word : "", word ? strlen(word) + 1 : 1);
}

static void add_words(Buffer *out, const Texts *words)
{
    buffer_add_uleb(out, words->count);
    EACH (word, words)
        add_word(out, *word);
}

static void read_words(Reader *in, Texts *words)
{
    for (uint64_t count = read_uleb(in); count-- && !in->overrun;)
        list_push(words, formatted("%s", read_text(in)));
}

static void *relay(void *argument)
{
    Program *program = argument;
    int line = program->supervisor.socket;
    Buffer body = {0};
    for (Reply news; wire_receive(line, &news, sizeof news) && wire_receive_body(line, &body, news.size);) {
        if (news.kind == NEWS_END && body.count == sizeof program->status) {
            memcpy(&program->status, body.at, body.count);
            break;
        }
        if (news.kind == NEWS_OUTPUT || news.kind == NEWS_ERRORS)
            program->launch->output(program->launch->owner, (int)news.kind, body.at, body.count);
        else if (body.count != sizeof(Newcomer) || write(program->newcomers[1], body.at, body.count) < 0)
            break;
    }
    list_free(&body);
    launch_connect(program->launch, 0);
    bell_ring(&program->ended);
    return NULL;
}

bool supervised_start(Program *program, Error *error)
{
    const Launch *launch = program->launch;
    Link *link = &program->supervisor;
    Buffer body = {0};
    char *folder = get_current_dir_name();
    add_word(&body, folder);
    add_word(&body, launch->path);
    add_word(&body, !launch->input_file && launch->inherits_input ? "/dev/null" : launch->input_file);
    add_words(&body, &launch->arguments);
    add_words(&body, &launch->environment);
    free(folder);
    bool started = link_open_supervisor(link, launch->host, error) &&
                   link_ask(link, (Request){.number = launch->separates_errors}, body.at, body.count,
                            error) == REPLY_DONE;
    list_free(&body);
    if (!started) {
        link_close(link);
        return false;
    }
    program->pid = link->pid;
    program->status = SIGHUP; /* unless we hear otherwise, the connection was lost */
    launch_connect(program->launch, link->socket);
    pthread_create(&program->relay, NULL, relay, program);
    return true;
}

int supervised_end(Program *program)
{
    enum { PATIENCE_MS = 5000 };
    shutdown(program->supervisor.socket, SHUT_WR);
    TEMP_FAILURE_RETRY(poll(&(struct pollfd){program->ended.ends[0], POLLIN, 0}, 1, PATIENCE_MS));
    shutdown(program->supervisor.socket, SHUT_RD);
    pthread_join(program->relay, NULL);
    link_close(&program->supervisor);
    return program->status;
}

static void tell(void *owner, int kind, const char *bytes, size_t size)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    (void)owner;
    pthread_mutex_lock(&turn);
    (void)wire_send(STDOUT_FILENO, &(Reply){.kind = (uint64_t)kind, .size = size}, sizeof(Reply), bytes,
                    size);
    pthread_mutex_unlock(&turn);
}

/* Nothing may be told before the answer to the request. */
static pthread_mutex_t unanswered = PTHREAD_MUTEX_INITIALIZER;

static void tell_output(void *owner, int stream, const char *bytes, size_t size)
{
    pthread_mutex_lock(&unanswered);
    pthread_mutex_unlock(&unanswered);
    tell(owner, stream, bytes, size);
}

/* The program runs in the debugger's folder if this host has it too, and otherwise in the home folder. */
static bool read_launch(Launch *launch)
{
    Request request;
    static Buffer body;
    if (!wire_receive(STDIN_FILENO, &request, sizeof request) ||
        !wire_receive_body(STDIN_FILENO, &body, request.size))
        return false;
    Reader in = reader_of(body.at, body.count);
    (void)!chdir(read_text(&in));
    launch->path = formatted("%s", read_text(&in));
    const char *input = read_text(&in);
    launch->input_file = *input ? formatted("%s", input) : NULL;
    launch->separates_errors = request.number;
    read_words(&in, &launch->arguments);
    read_words(&in, &launch->environment);
    EACH (setting, &launch->environment)
        putenv(*setting);
    return !in.overrun;
}

static void supervise(Program *program)
{
    struct pollfd sources[] = {
        {program->ended.ends[0], POLLIN, 0}, {program->newcomers[0], POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
    while (poll(sources, COUNT(sources), -1) < 0 || !sources[0].revents) {
        char bytes[sizeof(Newcomer)];
        if (sources[1].revents && read(sources[1].fd, bytes, sizeof bytes) == sizeof bytes)
            tell(NULL, NEWS_NEWCOMER, bytes, sizeof bytes);
        if (!sources[2].revents)
            continue;
        ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
        if (size <= 0)
            return;
        launch_type(program->launch, bytes, (size_t)size);
    }
}

int supervisor_main(void)
{
    static Launch launch = {.output = tell_output};
    Program program;
    Error error;
    signal(SIGPIPE, SIG_IGN);
    if (!wire_send(STDOUT_FILENO, HELLO, strlen(HELLO), NULL, 0) || !read_launch(&launch))
        return EXIT_FAILURE;
    pthread_mutex_lock(&unanswered);
    bool started = program_start(&program, &launch, &error);
    tell(NULL, started ? REPLY_DONE : REPLY_FAILED, error.text, started ? 0 : strlen(error.text));
    pthread_mutex_unlock(&unanswered);
    if (!started)
        return EXIT_FAILURE;
    supervise(&program);
    int status = program_end(&program);
    tell(NULL, NEWS_END, (const char *)&status, sizeof status);
    return EXIT_SUCCESS;
}
