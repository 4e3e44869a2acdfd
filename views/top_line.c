/* What is being debugged, why it stopped, and who is in focus. On a narrow screen the lesser parts give way.
 */
#include "views/layout.h"

typedef struct {
    const char *text;
    Ink ink;
    int importance;
} Part;

typedef LIST(Part) Parts;

static void add_focus(const Scene *scene, Parts *parts, Arena *arena)
{
    const Grid *grid = scene->grid;
    ThreadId focus = scene->focus;
    const char *thread =
        focus.thread < dim3_volume(grid->threads)
            ? arena_format(arena, "%s", dim3_text(dim3_unflatten(focus.thread, grid->threads)).text)
            : "none";
    list_push(parts, {scene->launch, INK_BAR, 4});
    list_push(parts, {arena_format(arena, "block %s thread %s",
                                   dim3_text(dim3_unflatten(focus.block, grid->blocks)).text, thread),
                      INK_BAR_STRONG, 8});
    list_push(parts,
              {arena_format(arena, "warp %u lane %u", focus.thread / WARP_LANES, focus.thread % WARP_LANES),
               INK_BAR, 3});
}

static int total_columns(const Parts *parts, int gap)
{
    int columns = 1 - gap;
    EACH (part, parts)
        columns += text_columns(part->text) + gap;
    return columns;
}

void draw_top_line(const Ui *ui, Canvas canvas)
{
    static const char *const reaches[] = {"step: warp", "step: block", "step: all"};
    const Scene *scene = ui->scene;
    const char *progress = ui->worker->progress;
    Arena arena = {0};
    Parts parts = {0};
    list_push(&parts, {scene->name, INK_BAR_STRONG, 5});
    list_push(&parts, {scene->kind, scene->timeline.in_past ? INK_BAR_ALERT : INK_BAR, 9});
    if (ui->player.playing)
        list_push(&parts, {arena_format(&arena, "playing %d/s", player_stops_a_second(&ui->player)),
                           INK_BAR_STRONG, 10});
    if (*scene->device)
        list_push(&parts, {scene->device, INK_BAR, scene->is_recording ? 7 : 2});
    if (*progress)
        list_push(&parts, {arena_format(&arena, " %s (Ctrl-C interrupts) ", progress), INK_BAR_ALERT, 10});
    else
        list_push(&parts, {scene->faulted ? arena_format(&arena, " %s ", scene->status) : scene->status,
                           scene->faulted ? INK_BAR_ALERT : INK_BAR_STRONG, 10});
    if (scene->grid)
        add_focus(scene, &parts, &arena);
    if (scene->can_move && !scene->is_recording)
        list_push(&parts, {reaches[scene->reach], INK_BAR, 6});
    while (parts.count > 1 && total_columns(&parts, 2) > canvas.width) {
        Part *least = parts.at;
        EACH (part, &parts)
            least = part->importance < least->importance ? part : least;
        list_remove(&parts, least);
    }
    int x = 1, gap = total_columns(&parts, 3) <= canvas.width ? 3 : 2;
    canvas_fill(canvas, INK_BAR);
    EACH (part, &parts)
        x = canvas_fit(canvas, x, 0, part->ink, part->text) + gap;
    list_free(&parts);
    arena_free(&arena);
}
