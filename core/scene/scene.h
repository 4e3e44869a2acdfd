/* Everything that the screen shows of a session, worked out on the session's thread. A Scene never changes,
 * so the screen draws from one without waiting for anything. */
#pragma once

#include "core/control/session.h"
#include "core/scene/panels.h"
#include "core/scene/timeline.h"

/* One source line with threads on it. Its letter and colour are the same in every pane. */
typedef struct {
    Line line;
    const char *label; /* `line 28`, with the file if it is not the focus thread's */
    char letter;
    unsigned colour;
    uint64_t in_grid;
    uint32_t in_block;
} Mark;

enum { NO_MARK = UINT32_MAX };

typedef struct {
    uint64_t index;
    uint32_t mark;              /* NO_MARK when its threads are on several lines */
    bool marked;                /* `which` found a thread in it */
    uint8_t warps, split_warps; /* resident ones, and those of them whose lanes stand apart */
} BlockSummary;

typedef struct {
    const char *path; /* an expression for it, which also names the row from scene to scene */
    const char *name, *type, *value;
    unsigned depth;
    bool absent, undeclared, changed, expandable, expanded;
    bool is_local;
    bool is_value;        /* not a built-in, nor the row that opens a further page */
    unsigned display;     /* its number, if it is one */
    const Spread *spread; /* NULL until it has been read, and where there is none to give */
} VariableRow;

typedef struct {
    const char *function;
    Line line;
    bool inlined;
} FrameRow;

typedef struct {
    unsigned number;
    Line line;
    bool enabled, bound;
} BreakpointRow;

/* One process of a parallel job. */
typedef struct {
    unsigned number;
    const char *state; /* a word or two: `running`, `tour.cu:28`, `exited 1` */
    bool in_focus, stopped, failed;
    bool differs; /* from what most ranks are doing */
} RankRow;

typedef LIST(VariableRow) VariableRows;

typedef struct Scene {
    const char *name, *kind, *device, *status, *launch;
    bool can_move, faulted, is_recording;
    bool under_way; /* the program has started, and not ended */
    Reach reach;
    uint64_t stops;

    Snapshot *snapshot;
    const Grid *grid; /* NULL while no kernel is stopped; `advice` then says what to do */
    const char *advice;
    ThreadId focus;
    bool alive;
    const char *focus_state; /* why it is not alive, or what it waits for; NULL if it simply runs */

    LIST(RankRow) ranks; /* none for a single process */
    LIST(Mark) marks;
    LIST(BlockSummary) blocks;
    uint32_t lane_marks[MOST_BLOCK_THREADS]; /* of the focus block */

    Line line;
    const Source *source;  /* the latest one, when the focus has no line */
    const char *no_source; /* why the focus has none */
    const char *stale;     /* how the source differs from what was built, if it does */
    Line listed;           /* where `list` has gone */
    LIST(BreakpointRow) breakpoints;
    LIST(FrameRow) frames;
    const char *launched_from; /* `tour.cu:52`, on the host; NULL when it is not known */
    uint32_t frame;
    VariableRows variables;
    const char *no_variables;
    Span spread_span;
    Colouring colouring;
    Marked marked;
    Panels panels;
    Columns held; /* all that the above point into */
    Timeline timeline;
    Arena arena;
} Scene;

/* What carries over from one scene to the next. A zeroed one is ready. */
typedef struct SceneMaker {
    Texts expanded; /* paths of variables */
    const Source *source;
    struct GridSurvey *survey;
    struct SeenValues *before, *latest;
    struct SeenRegisters *registers_before, *latest_registers;
    Sight sight;
    Columns wanted[STAGE_COUNT]; /* that the latest scene lacks */
} SceneMaker;

/* Reads the focus thread, and no other but for an open `access`. */
Scene *scene_make(SceneMaker *maker, Session *session);
/* Reads some of what the latest scene lacks. True when a new scene would show more. */
bool scene_read_wanted(SceneMaker *maker, Session *session, Overseer overseer);
void scene_free(Scene *scene);
void scene_toggle_expanded(SceneMaker *maker, const char *path);
void scene_maker_free(SceneMaker *maker);

/* The parts of scene_make(). */
void scene_add_map(Scene *scene, SceneMaker *maker, Session *session);
void scene_add_variables(Scene *scene, SceneMaker *maker, Session *session, const Context *context);
void scene_add_panels(Scene *scene, SceneMaker *maker, Session *session);
void scene_add_sass(Scene *scene, Session *session);
void scene_add_findings(Scene *scene, Session *session);
/* The column if it has been read. Otherwise NULL, and it is wanted. */
Column *scene_want(Scene *scene, SceneMaker *maker, Session *session, Stage stage, Span span,
                   Question question);
void grid_survey_free(struct GridSurvey *survey);
void seen_values_free(struct SeenValues *seen);
