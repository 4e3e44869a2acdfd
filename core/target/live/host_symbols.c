#include "core/target/live/host_symbols.h"

#include <ctype.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "core/base/child.h"
#include "core/base/text.h"
#include "core/symbols/sources.h"
#include "core/target/live/remote.h"

typedef struct HostPlace {
    const char *module;
    uint64_t offset;
    HostStack frames; /* more than one where calls were inlined */
} HostPlace;

static HostPlace *read_place(HostSymbols *symbols, Reader *in)
{
    uint64_t offset = read_uleb(in);
    const char *module = intern(read_text(in));
    uint64_t key = offset ^ (uintptr_t)module << 20;
    HostPlace *place;
    while ((place = table_get(&symbols->places, key)) && (place->module != module || place->offset != offset))
        key++;
    if (!place) {
        place = *list_push(&symbols->unread, NEW(HostPlace));
        *place = (HostPlace){.module = module, .offset = offset};
        table_put(&symbols->places, key, place);
    }
    return place;
}

void host_symbols_preview(HostSymbols *symbols, Reader *in)
{
    for (uint64_t depth = read_uleb(in); depth-- && !in->overrun;)
        read_place(symbols, in);
}

static bool is_systems(const char *module)
{
    static const char *const names[] = {
        "libcuda.so", "libcudart.so", "libcudadebugger", "libc.so", "libc-", "libpthread",
        "libstdc++",  "ld-",          ".agent.so",       "memfd:",  NULL};
    return !*module || starts_with_any(base_name(module), names);
}

/* A framework's libraries take seconds to read, and have no lines. */
static bool is_worth_reading(const char *module)
{
    enum { LARGEST_LIBRARY = 64 << 20 };
    struct stat status;
    return !is_systems(module) && !(strstr(base_name(module), ".so") && stat(module, &status) == 0 &&
                                    status.st_size > LARGEST_LIBRARY);
}

/* `file:12 (discriminator 3)`, or `??:0`. */
static Line parse_line(char *text)
{
    char *colon = strrchr(text, ':');
    uint32_t number = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    if (!number)
        return (Line){0};
    *colon = '\0';
    return (Line){intern(text), number};
}

/* For each address addr2line prints the address, and then a function and a line for each frame. */
static void look_up(const HostSymbols *symbols, HostPlace *const *places, size_t count)
{
    enum { PATIENCE_MS = 20000 };
    Arena arena = {0};
    LIST(const char *) words = {0};
    Buffer output = {0};
    list_push(&words, "addr2line");
    list_push(&words, "-afCie");
    list_push(&words, places[0]->module);
    for (size_t i = 0; i < count; i++)
        list_push(&words, arena_format(&arena, "%" PRIx64, places[i]->offset - 1));
    list_push(&words, NULL);
    Texts command = remote_command(symbols->host, words.at);
    child_output((const char **)command.at, PATIENCE_MS, &output);
    Texts lines = text_lines(reader_of(output.at, output.count));
    for (size_t i = 0, seen = 0; i + 1 < lines.count; i++) {
        if (starts_with(lines.at[i], "0x")) {
            seen++;
        } else if (seen && seen <= count) {
            const char *function = strcmp(lines.at[i], "??") == 0 ? NULL : intern(lines.at[i]);
            Line line = parse_line(lines.at[++i]);
            list_push(&places[seen - 1]->frames,
                      {.function = function, .module = places[0]->module, .line = line});
        }
    }
    texts_free(&lines);
    texts_free(&command);
    list_free(&output);
    list_free(&words);
    arena_free(&arena);
}

static int by_module(const void *a, const void *b)
{
    return strcmp((*(HostPlace *const *)a)->module, (*(HostPlace *const *)b)->module);
}

static void look_up_unread(HostSymbols *symbols)
{
    enum { MOST_AT_ONCE = 4096 };
    HostPlace **all = symbols->unread.at;
    list_sort(&symbols->unread, by_module);
    for (size_t first = 0, end = 0; first < symbols->unread.count; first = end) {
        while (end < MIN(symbols->unread.count, first + MOST_AT_ONCE) &&
               all[end]->module == all[first]->module)
            end++;
        if (is_worth_reading(all[first]->module))
            look_up(symbols, all + first, end - first);
    }
    EACH (place, &symbols->unread)
        if (!(*place)->frames.count)
            list_push(&(*place)->frames, {.module = (*place)->module});
    symbols->unread.count = 0;
}

/* The runtime is usually linked into the program, without lines. */
static bool is_runtimes(const HostFrame *frame)
{
    const char *name = frame->function ? frame->function : "";
    if (frame->line.file)
        return path_is_toolkit(frame->line.file);
    return is_systems(frame->module) || strstr(name, "cudaError cuda") ||
           starts_with_any(name,
                           (const char *[]){"libcudart_static", "__cuda", "cudart::", "_start", NULL}) ||
           (starts_with(name, "cuda") && isupper((unsigned char)name[strlen("cuda")]));
}

/* nvcc turns `kernel<<<...>>>()` into a host function of the kernel's name, which calls a stub. */
static void tell_apart(HostFrame *frames, size_t count)
{
    bool after_stub = false;
    for (HostFrame *frame = frames; frame < frames + count; frame++) {
        bool is_stub = frame->function && strstr(frame->function, "__device_stub_");
        frame->is_users = !is_stub && !after_stub && !is_runtimes(frame);
        after_stub = is_stub;
    }
}

void host_symbols_read(HostSymbols *symbols, Reader *in, HostStack *stack)
{
    Reader ahead = *in;
    size_t first = stack->count;
    host_symbols_preview(symbols, &ahead);
    look_up_unread(symbols);
    for (uint64_t depth = read_uleb(in); depth-- && !in->overrun;) {
        const HostPlace *place = read_place(symbols, in);
        EACH (frame, &place->frames)
            list_push(stack, *frame);
    }
    if (stack->count > first)
        tell_apart(stack->at + first, stack->count - first);
}

void host_symbols_free(HostSymbols *symbols)
{
    EACH (slot, &symbols->places) {
        if (slot->value)
            list_free(&((HostPlace *)slot->value)->frames);
        free(slot->value);
    }
    table_free(&symbols->places);
    list_free(&symbols->unread);
}
