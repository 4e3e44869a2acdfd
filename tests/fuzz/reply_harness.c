/* What a debugger hears from its engines and its supervisor. Threads play those, and answer soundly unless
 * the input has an edit for the answer. The base is the cubin that they say is running. */
#include <poll.h>

#include "core/engine/protocol.h"
#include "core/symbols/sites.h"
#include "tests/fuzz/harness.h"

/* What an edit is for, besides the answers to each kind of request. */
enum { SAYS_HELLO = REQUEST_COUNT, SAYS_NEWS, SUBJECTS };
enum { MOST_PEERS = 6, MOST_ANSWERS = 400, WARPS = 2 };

static struct {
    Reader input, image;
    uint64_t section, entry, body;
    struct Peer {
        pthread_t thread;
        int socket;
        Reader edits[SUBJECTS];
        unsigned events;
        uint64_t pcs[WARPS];
    } peers[MOST_PEERS];
    size_t peer_count;
} stage;

typedef struct Peer Peer;

/* An edit is its subject, flags, a 16-bit offset, and a count of bytes to put there. */
static void edit(Peer *peer, unsigned subject, Reply *head, Buffer *body)
{
    enum { CUTS = 1, OF_HEAD = 2, KIND_SHIFT = 5 };
    for (Reader *in = &peer->edits[subject]; reader_left(in);) {
        uint64_t about = read_fixed(in, 1) % SUBJECTS, flags = read_fixed(in, 1), offset = read_fixed(in, 2);
        Reader bytes = read_part(in, read_fixed(in, 1));
        if (about != subject)
            continue;
        offset %= body->count + 1;
        size_t end = offset + reader_left(&bytes);
        buffer_extend(body, end - MIN(end, body->count));
        memcpy(body->at + offset, bytes.at, end - offset);
        buffer_cut(body, flags & CUTS ? end : body->count);
        *head = (Reply){head->kind ^ flags >> KIND_SHIFT, body->count, 0};
        if (flags & OF_HEAD)
            memcpy(head, bytes.at, MIN(sizeof *head, end - offset));
        return;
    }
}

/* Frees the body. A peer whose size was a lie says no more, so that nobody waits for it. */
static bool say(Peer *peer, unsigned subject, uint64_t kind, Buffer *body)
{
    Reply head = {kind, body->count, 0};
    edit(peer, subject, &head, body);
    bool sent =
        wire_send(peer->socket, &head, subject == SAYS_HELLO ? 0 : sizeof head, body->at, body->count) &&
        head.size == body->count;
    list_free(body);
    return sent;
}

static bool say_bytes(Peer *peer, unsigned subject, uint64_t kind, const void *bytes, size_t size)
{
    Buffer body = {0};
    buffer_add(&body, bytes, size);
    return say(peer, subject, kind, &body);
}

static void add_host_stack(Buffer *out)
{
    static const char stack[] = "\2\1libcuda.so.1\0\2program";
    buffer_add(out, stack, sizeof stack);
}

static void add_event(Peer *peer, Buffer *out)
{
    static const EventKind story[] = {EVENT_IMAGE_LOADED,   EVENT_FUNCTIONS_LOADED, EVENT_FAILED_CALL,
                                      EVENT_STOPPED,        EVENT_STOPPED,          EVENT_STOPPED,
                                      EVENT_IMAGE_UNLOADED, EVENT_STOPPED};
    Event event = {
        .kind = story[peer->events++ % COUNT(story)], .handle = 1, .size = reader_left(&stage.image)};
    buffer_add(out, &event, sizeof event);
    if (event.kind == EVENT_FUNCTIONS_LOADED)
        buffer_add(out, (uint64_t[]){stage.section, stage.entry}, 2 * sizeof(uint64_t));
    if (event.kind != EVENT_FAILED_CALL)
        return;
    buffer_add(out, &(FailedCall){.code = 2, .function = "cudaMalloc", .name = "cudaErrorMemoryAllocation"},
               sizeof(FailedCall));
    buffer_add(out, "too much", sizeof "too much");
    add_host_stack(out);
}

static void add_snapshot(const Peer *peer, Buffer *out)
{
    buffer_add(out, &(SnapshotHead){.warps = WARPS, .device_name = "GPU"}, sizeof(SnapshotHead));
    for (uint32_t i = 0; i < WARPS; i++) {
        Warp warp = {.grid = 1, .number = i, .slot = i, .valid = 0xf, .active = 0xf, .broken = true};
        EACH_LANE (lane, warp.valid)
            warp.pc[lane] = peer->pcs[i];
        buffer_add(out, &warp, sizeof warp);
    }
    buffer_add(out, &(Grid){.id = 1, .entry = stage.entry, .blocks = {2, 1, 1}, .threads = {64, 1, 1}},
               sizeof(Grid));
}

static void add_zeros(Buffer *out, size_t size)
{
    memset(buffer_extend(out, size), 0, size);
}

static void add_answer(Peer *peer, const Request *request, Buffer *out)
{
    switch (request->kind) {
    case REQUEST_WAIT: add_event(peer, out); break;
    case REQUEST_IMAGE: buffer_add(out, stage.image.at, reader_left(&stage.image)); break;
    case REQUEST_SNAPSHOT: add_snapshot(peer, out); break;
    case REQUEST_RESUME_WARPS:
        EACH_LANE (slot, request->number % (1 << WARPS))
            peer->pcs[slot] = request->address;
        break;
    case REQUEST_STEP_WARP: peer->pcs[request->slot % WARPS] += INSTRUCTION_BYTES; break;
    case REQUEST_REGISTERS:
    case REQUEST_WAITS: add_zeros(out, WARP_LANES * sizeof(uint32_t)); break;
    case REQUEST_READ: add_zeros(out, request->number); break;
    case REQUEST_LAUNCH_SITE: add_host_stack(out); break;
    case REQUEST_ALLOCATIONS:
        buffer_add_text(out, "\1\7");
        add_host_stack(out);
        buffer_add_text(out, "\x10\x20\7\7");
        break;
    default: break;
    }
}

static bool answer(Peer *peer, const Request *request)
{
    Buffer all = {0};
    for (int lanes = __builtin_popcount((uint32_t)request->lanes); lanes--;) {
        Buffer own = {0};
        add_answer(peer, request, &own);
        buffer_add(&all, &(Reply){.size = own.count}, sizeof(Reply));
        buffer_add(&all, own.at, own.count);
        list_free(&own);
    }
    if (!request->lanes)
        add_answer(peer, request, &all);
    return say(peer, request->kind, REPLY_DONE, &all);
}

static bool hear(const Peer *peer, Request *request)
{
    Buffer body = {0};
    bool heard = wire_receive(peer->socket, request, sizeof *request) &&
                 wire_receive_body(peer->socket, &body, request->size);
    list_free(&body);
    return heard;
}

static void *play_engine(void *owner)
{
    Peer *peer = owner;
    Request request;
    bool goes_on = say_bytes(peer, SAYS_HELLO, 0, HELLO, strlen(HELLO));
    for (int left = MOST_ANSWERS; goes_on && left && hear(peer, &request); left--)
        goes_on = request.kind == REQUEST_INTERRUPT || answer(peer, &request);
    close(peer->socket);
    return NULL;
}

static void *play_supervisor(void *owner)
{
    Peer *peer = owner;
    Request request;
    const Newcomer who = {.pid = 1, .ranks = 1, .socket = "agent"};
    if (say_bytes(peer, SAYS_HELLO, 0, HELLO, strlen(HELLO)) && hear(peer, &request) &&
        say_bytes(peer, SAYS_NEWS, REPLY_DONE, NULL, 0) &&
        say_bytes(peer, SAYS_NEWS, NEWS_OUTPUT, "a\n", 2) &&
        say_bytes(peer, SAYS_NEWS, NEWS_NEWCOMER, &who, sizeof who) &&
        say_bytes(peer, SAYS_NEWS, NEWS_ERRORS, &who, sizeof who) && !hear(peer, &request))
        say_bytes(peer, SAYS_NEWS, NEWS_END, &(int){0}, sizeof(int));
    close(peer->socket);
    return NULL;
}

// NOLINTBEGIN: the linker's names
int __real_poll(struct pollfd *sources, nfds_t count, int timeout_ms);

/* The peers answer at once, or never. */
int __wrap_poll(struct pollfd *sources, nfds_t count, int timeout_ms)
{
    enum { PATIENCE_MS = 30 };
    return __real_poll(sources, count, timeout_ms < 0 ? PATIENCE_MS : MIN(timeout_ms, PATIENCE_MS));
}

/* Its number is that of no process, and the sandbox lets no signal out. */
pid_t __wrap_child_start(const char *const arguments[], const int streams[3])
{
    while (arguments[1])
        arguments++;
    bool is_engine = strstr(*arguments, "--engine");
    errno = EPERM;
    if (!stage.image.at || stage.peer_count == MOST_PEERS ||
        !(is_engine || strstr(*arguments, "--supervise")))
        return -1;
    Peer *peer = &stage.peers[stage.peer_count++];
    *peer = (Peer){.socket = dup(streams[0]), .pcs = {stage.body, stage.body}};
    for (size_t i = 0; i < SUBJECTS; i++)
        peer->edits[i] = stage.input;
    pthread_create(&peer->thread, NULL, is_engine ? play_engine : play_supervisor, peer);
    return INT32_MAX;
}
// NOLINTEND

static void find_kernel(void)
{
    size_t size = reader_left(&stage.image);
    Image *image = image_open(duplicate(stage.image.at, size), size, &(Error){0});
    EACH (function, &image->functions) {
        if (function->is_kernel && function->address) {
            stage.section = function->section;
            stage.entry = function->address;
            stage.body = function->address + function_body(function);
        }
    }
    image_close(image);
}

static void fuzz_replies(Reader input)
{
    Tour tour;
    stage.image = sandbox_choose_base(&input);
    stage.input = input;
    stage.peer_count = 0;
    if (!stage.entry)
        find_kernel();
    if (tour_open_on_host(&tour, "nowhere")) {
        tour_commands(&tour, (const char *[]){"start", "backtrace", "info locals", "print *(int *)16",
                                              "info hang", "across warp $R1", "set variable $R1 = 2", "next",
                                              "stepi", "info fault", "info cuda kernels", "info api-errors",
                                              "info ranks", NULL});
        tour_draw(&tour);
        tour_commands(&tour, (const char *[]){"rank next", "reverse-next", "continue", "continue", NULL});
    }
    tour_close(&tour);
    for (size_t i = 0; i < stage.peer_count; i++)
        pthread_join(stage.peers[i].thread, NULL);
}

const Harness reply_harnesses[] = {{"replies", fuzz_replies}, {0}};
