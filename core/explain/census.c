#include "core/explain/census.h"

static int compare_groups(const void *left, const void *right)
{
    const Group *a = left, *b = right;
    if (a->line.file && b->line.file)
        return a->line.file != b->line.file ? strcmp(a->line.file, b->line.file)
                                            : ORDER(a->line.number, b->line.number);
    if (a->line.file || b->line.file)
        return a->line.file ? -1 : 1;
    return a->symbol != b->symbol ? strcmp(a->symbol, b->symbol) : ORDER(a->offset, b->offset);
}

void census_take(Census *census, Target *target, Warps warps)
{
    Arena arena = {0};
    *census = (Census){0};
    EACH (warp, &warps) {
        EACH_LANE (lane, warp->valid) {
            uint64_t pc = target_shown_pc(target, (Thread){warp, lane});
            Group *group = table_get(&census->by_pc, pc);
            if (!group) {
                Code code = target_code(target, pc);
                group = ARENA_NEW(&arena, Group);
                *group = (Group){target_site(target, pc).line,
                                 intern(code.function ? code.function->symbol : "??"), code.offset, 0};
                table_put(&census->by_pc, pc, group);
            }
            group->threads++;
        }
    }
    EACH (slot, &census->by_pc)
        if (slot->value)
            list_push(&census->groups, *(Group *)slot->value);
    list_sort(&census->groups, compare_groups);
    size_t kept = 0;
    EACH (group, &census->groups) {
        if (kept && compare_groups(group, &census->groups.at[kept - 1]) == 0)
            census->groups.at[kept - 1].threads += group->threads;
        else
            census->groups.at[kept++] = *group;
    }
    census->groups.count = kept;
    EACH (slot, &census->by_pc)
        if (slot->value)
            slot->value = list_search(&census->groups, slot->value, compare_groups);
    arena_free(&arena);
}

size_t census_group(const Census *census, Target *target, Thread thread)
{
    return (size_t)((const Group *)table_get(&census->by_pc, target_shown_pc(target, thread)) -
                    census->groups.at);
}

bool warp_is_split(const Warp *warp)
{
    EACH_LANE (lane, warp->valid)
        if (warp->pc[lane] != warp_pc(warp))
            return true;
    return false;
}

void census_free(Census *census)
{
    list_free(&census->groups);
    table_free(&census->by_pc);
}
