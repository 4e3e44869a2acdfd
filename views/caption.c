#include "views/caption.h"

#include <ctype.h>

#include "core/base/text.h"

/* An `if`, `else` or loop, with the lines under it. */
typedef struct {
    const char *keyword; /* NULL for none */
    uint32_t head, end;  /* its own line, and the first one after it */
} Statement;

static const char *text_of(const Source *source, uint32_t line)
{
    return skip_space(source->lines.at[line - 1]);
}

static size_t indent_of(const Source *source, uint32_t line)
{
    return strspn(source->lines.at[line - 1], " \t");
}

static bool is_statement(const char *text)
{
    return *text && *text != '#' && *text != '{' && !starts_with(text, "//");
}

static bool begins_with_word(const char *text, const char *word)
{
    return starts_with(text, word) && !isalnum((unsigned char)text[strlen(word)]) &&
           text[strlen(word)] != '_';
}

/* Goes by indentation, which is how the audience reads it too. */
static Statement statement_around(const Scene *scene, Line line)
{
    static const char *const keywords[] = {"if", "else if", "elif", "else", "for", "while", "do"};
    const Source *source = scene->source;
    if (!source || line.file != source->path || !line.number || line.number > source->lines.count)
        return (Statement){0};
    Statement found = {.head = line.number, .end = line.number + 1};
    while (found.head && (!is_statement(text_of(source, found.head)) ||
                          indent_of(source, found.head) >= indent_of(source, line.number)))
        found.head--;
    if (!found.head)
        return (Statement){0};
    while (found.end <= source->lines.count && (!is_statement(text_of(source, found.end)) ||
                                                indent_of(source, found.end) > indent_of(source, found.head)))
        found.end++;
    const char *head = text_of(source, found.head);
    head = skip_space(head + (*head == '}'));
    for (size_t i = 0; i < COUNT(keywords) && !found.keyword; i++)
        found.keyword = begins_with_word(head, keywords[i]) ? keywords[i] : NULL;
    return found;
}

static const Mark *lane_mark(const Scene *scene, const Warp *warp, uint32_t lane)
{
    return &scene->marks.at[scene->lane_marks[warp->number * WARP_LANES + lane]];
}

/* The statement that the running lanes are in and none of the others. */
static const char *branch_taken(const Scene *scene, const Warp *warp)
{
    Line running = lane_mark(scene, warp, warp_leader(warp).lane)->line;
    Statement statement = statement_around(scene, running);
    EACH_LANE (lane, warp->valid & ~warp->active) {
        Line line = lane_mark(scene, warp, lane)->line;
        if (line.file != running.file || (line.number > statement.head && line.number < statement.end))
            return NULL;
    }
    return statement.keyword;
}

/* The statement that the waiting lanes are in and the running ones have passed. */
static const char *branch_passed(const Scene *scene, const Warp *warp)
{
    Line running = lane_mark(scene, warp, warp_leader(warp).lane)->line,
         waiting = lane_mark(scene, warp, (uint32_t)__builtin_ctz(warp->valid & ~warp->active))->line;
    Statement statement = statement_around(scene, waiting);
    return running.file == waiting.file && running.number >= statement.end ? statement.keyword : NULL;
}

static bool is_loop(const char *keyword)
{
    return *keyword != 'i' && *keyword != 'e';
}

static void describe_split(Buffer *out, const Scene *scene, const Warp *warp, bool just_now)
{
    unsigned running = (unsigned)__builtin_popcount(warp->active),
             waiting = (unsigned)__builtin_popcount(warp->valid & ~warp->active);
    const char *branch = branch_taken(scene, warp), *verb_end = running == 1 ? "s" : "";
    buffer_print(out, "%s: %u lane%s ", just_now ? " split" : " is split", running, plural(running));
    const char *passed = just_now && !branch ? branch_passed(scene, warp) : NULL;
    if (passed)
        buffer_print(out, is_loop(passed) ? "left the loop" : "skipped the %s", passed);
    else if (!branch)
        buffer_print(out, "run%s %s", verb_end, lane_mark(scene, warp, warp_leader(warp).lane)->label);
    else if (is_loop(branch))
        buffer_print(out, "stay%s in the loop", verb_end);
    else if (just_now)
        buffer_print(out, "took the %s", branch);
    else
        buffer_print(out, "run%s the %s", verb_end, branch);
    buffer_print(out, ", %u wait%s", waiting, waiting == 1 ? "s" : "");
}

static void describe_whole(Buffer *out, const Scene *scene, const Warp *warp, bool rejoined)
{
    unsigned lanes = (unsigned)__builtin_popcount(warp->valid);
    const Mark *mark = lane_mark(scene, warp, warp_leader(warp).lane);
    const Source *source = scene->source;
    bool at_barrier = source && mark->line.file == source->path && mark->line.number &&
                      mark->line.number <= source->lines.count &&
                      starts_with(text_of(source, mark->line.number), "__syncthreads");
    buffer_add_text(out, rejoined ? " rejoined: " : ": ");
    if (lanes == 1)
        buffer_add_text(out, "its one lane is at ");
    else
        buffer_print(out, "%s%u lanes are at ", lanes == WARP_LANES ? "all " : "its ", lanes);
    buffer_add_text(out, at_barrier ? "the barrier" : mark->label);
    EACH (row, &scene->variables) {
        if (row->changed && !row->expandable && !row->absent && !row->undeclared && !rejoined) {
            buffer_print(out, "; lane %u has %s = %s", scene->focus.thread % WARP_LANES, row->path,
                         row->value);
            break;
        }
    }
}

void describe_moment(Buffer *out, const Scene *scene)
{
    const Warp *warp = scene->grid ? snapshot_warp(scene->snapshot, scene->focus) : NULL;
    const Timeline *timeline = &scene->timeline;
    WarpCourse course = timeline->current < timeline->moments.count
                            ? timeline->moments.at[timeline->current].course
                            : WARP_GONE;
    if (!scene->grid || scene->faulted) {
        buffer_add_text(out, scene->status);
        return;
    }
    if (!warp) {
        buffer_print(out, "this thread %s", scene->focus_state);
        return;
    }
    buffer_print(out, "warp %u", warp->number);
    if (warp->active && warp->active != warp->valid)
        describe_split(out, scene, warp, course == WARP_SPLITS);
    else
        describe_whole(out, scene, warp, course == WARP_REJOINS);
}
