#include "core/explain/splits.h"

Moments warp_moments(Target *target, ThreadId thread)
{
    Moments moments = {0};
    bool was_apart = false;
    for (size_t i = 0; target->history && i < target->history->stills.count; i++) {
        const Snapshot *snapshot = target->history->stills.at[i].snapshot;
        const Warp *warp = snapshot_warp(snapshot, thread);
        Thread own = snapshot_thread(snapshot, thread);
        bool apart = warp && warp->active != warp->valid;
        Moment *moment = list_push(
            &moments, {.line = own.warp ? site_at(target_code(target, target_shown_pc(target, own)))->line
                                        : (Line){0}});
        if (warp)
            moment->course = apart       ? (was_apart || !i ? WARP_APART : WARP_SPLITS)
                             : was_apart ? WARP_REJOINS
                                         : WARP_WHOLE;
        was_apart = apart;
    }
    return moments;
}
