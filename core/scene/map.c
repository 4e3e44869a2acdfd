/* The marks of a scene: which line each block and each lane stands on. */
#include "core/base/text.h"
#include "core/explain/census.h"
#include "core/scene/scene.h"
#include "core/symbols/names.h"

/* The part that takes a pass over the whole grid, and so is kept while the focus moves within it. */
struct GridSurvey {
    Snapshot *snapshot;
    const Grid *grid;
    struct Unentered unentered;
    Census census;
    LIST(BlockSummary) blocks;
};

void grid_survey_free(struct GridSurvey *survey)
{
    if (!survey)
        return;
    snapshot_release(survey->snapshot);
    census_free(&survey->census);
    list_free(&survey->blocks);
    free(survey);
}

static struct GridSurvey *survey_grid(const Scene *scene, Target *target)
{
    struct GridSurvey *survey = NEW(struct GridSurvey);
    *survey = (struct GridSurvey){
        .snapshot = snapshot_hold(scene->snapshot), .grid = scene->grid, .unentered = target->unentered};
    Warps warps = snapshot_grid_warps(scene->snapshot, scene->focus);
    census_take(&survey->census, target, warps);
    BlockSummary *block = NULL;
    EACH (warp, &warps) {
        EACH_LANE (lane, warp->valid) {
            if (block && block->index == warp->block &&
                (block->mark == NO_MARK ||
                 (lane && warp->valid >> (lane - 1) & 1 && warp->pc[lane] == warp->pc[lane - 1])))
                continue;
            uint32_t mark = (uint32_t)census_group(&survey->census, target, (Thread){warp, lane});
            if (!block || block->index != warp->block)
                block = list_push(&survey->blocks, {.index = warp->block, .mark = mark});
            else if (block->mark != mark)
                block->mark = NO_MARK;
        }
        if (block) {
            block->warps++;
            block->split_warps += warp_is_split(warp);
        }
    }
    return survey;
}

static const char *label_of(Scene *scene, const Group *group)
{
    if (!group->line.file)
        return arena_format(&scene->arena, "%s+0x%x", name_shortened(name_for_display(group->symbol)),
                            group->offset);
    if (!scene->line.file || group->line.file == scene->line.file)
        return arena_format(&scene->arena, "line %u", group->line.number);
    return arena_format(&scene->arena, "%s:%u", base_name(group->line.file), group->line.number);
}

/* In the order of the source. With more lines than letters, those of the focus block come first. */
static void give_letters(Scene *scene)
{
    enum { LETTERS = 26 };
    size_t spare = LETTERS;
    unsigned given = 0;
    EACH (mark, &scene->marks)
        spare -= spare && mark->in_block;
    EACH (mark, &scene->marks) {
        bool lettered = given < LETTERS && (mark->in_block || spare);
        spare -= lettered && !mark->in_block;
        mark->letter = (char)(lettered ? 'A' + given : '*');
        mark->colour = given;
        given += lettered;
    }
}

void scene_add_map(Scene *scene, SceneMaker *maker, Session *session)
{
    Target *target = session->target;
    struct GridSurvey *survey = maker->survey;
    if (!survey || survey->grid != scene->grid || survey->unentered.pc != target->unentered.pc ||
        survey->unentered.calls != target->unentered.calls) {
        grid_survey_free(survey);
        survey = maker->survey = survey_grid(scene, target);
    }
    EACH (block, &survey->blocks)
        list_push(&scene->blocks, *block);
    EACH (group, &survey->census.groups)
        list_push(&scene->marks,
                  {.line = group->line, .label = label_of(scene, group), .in_grid = group->threads});
    Warps warps = snapshot_block_warps(scene->snapshot, scene->focus);
    EACH (warp, &warps) {
        EACH_LANE (lane, warp->valid) {
            uint32_t mark = (uint32_t)census_group(&survey->census, target, (Thread){warp, lane});
            scene->lane_marks[warp->number * WARP_LANES + lane] = mark;
            scene->marks.at[mark].in_block++;
        }
    }
    give_letters(scene);
}
