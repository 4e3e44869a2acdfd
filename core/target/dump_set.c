#include "core/target/dump_set.h"

#include <errno.h>

#include "core/symbols/elf_header.h"
#include "core/target/dump.h"

typedef struct {
    Target *dump; /* NULL if it cannot be opened */
    const char *path, *refusal;
} DumpRank;

/* The selected dump lends the set its modules. */
typedef struct {
    Target target;
    LIST(DumpRank) ranks;
    Target *selected;
} DumpSet;

static Target *selected(Target *target)
{
    return ((DumpSet *)target)->selected;
}

static Absence read_registers(Target *target, Thread thread, Bank bank, Registers *registers)
{
    return selected(target)->ops->read_registers(selected(target), thread, bank, registers);
}

static Absence read_returns(Target *target, Thread thread, Returns *returns)
{
    return selected(target)->ops->read_returns(selected(target), thread, returns);
}

static Absence read_memory(Target *target, Thread thread, Space space, uint64_t address, void *bytes,
                           size_t size)
{
    return selected(target)->ops->read_memory(selected(target), thread, space, address, bytes, size);
}

static Absence read_waits(Target *target, const Warp *warp, uint32_t states[WARP_LANES])
{
    return selected(target)->ops->read_waits(selected(target), warp, states);
}

static void list_regions(Target *target, Regions *regions)
{
    selected(target)->ops->list_regions(selected(target), regions);
}

static void list_ranks(Target *target, Ranks *ranks)
{
    const DumpSet *set = (DumpSet *)target;
    EACH (rank, &set->ranks)
        list_push(ranks, {.number = (unsigned)(rank - set->ranks.at),
                          .state = rank->dump ? RANK_STOPPED : RANK_UNREADABLE,
                          .file = rank->path});
}

static bool select_rank(Target *target, unsigned rank, Error *error)
{
    DumpSet *set = (DumpSet *)target;
    if (rank >= set->ranks.count)
        return fail(error, "no rank %u: the dumps are ranks 0 to %zu", rank, set->ranks.count - 1);
    if (!set->ranks.at[rank].dump)
        return fail(error, "%s", set->ranks.at[rank].refusal);
    if (set->selected)
        set->selected->modules = target->modules;
    Target *dump = set->selected = set->ranks.at[rank].dump;
    target->modules = dump->modules;
    dump->modules = (Modules){0};
    target_show(target, snapshot_hold(dump->snapshot));
    memcpy(target->device_name, dump->device_name, sizeof target->device_name);
    target->rank = target->process = rank;
    if (target->hooks.code_changed)
        target->hooks.code_changed(target->hooks.owner);
    return true;
}

static void close_set(Target *target)
{
    DumpSet *set = (DumpSet *)target;
    EACH (rank, &set->ranks)
        target_close(rank->dump);
    list_free(&set->ranks);
    free(set);
}

bool dump_recognises(Reader file)
{
    Elf64_Ehdr elf = elf_header(file);
    return elf.e_machine == CUBIN_MACHINE && elf.e_type == ET_CORE;
}

/* One that cannot be opened keeps its number, so that the others keep theirs. */
static void add_rank(DumpSet *set, const char *path, Error *error)
{
    Reader file;
    bool mapped = map_file(path, &file) || fail(error, "cannot open %s: %s", path, strerror(errno));
    Target *dump = mapped ? dump_open(file, path, error) : NULL;
    if (dump) {
        EACH (damage, &dump->damage)
            list_push(&set->target.damage, formatted("%s", *damage));
    } else {
        list_push(&set->target.damage, formatted("rank %zu is left out: %s", set->ranks.count, error->text));
    }
    list_push(&set->ranks, {dump, intern(path), dump ? NULL : intern(error->text)});
}

Target *dump_set_open(const Texts *paths, Error *error)
{
    static const TargetOps ops = {.read_registers = read_registers,
                                  .read_returns = read_returns,
                                  .read_memory = read_memory,
                                  .read_waits = read_waits,
                                  .list_regions = list_regions,
                                  .list_ranks = list_ranks,
                                  .select_rank = select_rank,
                                  .close = close_set};
    DumpSet *set = NEW(DumpSet);
    set->target = (Target){.ops = &ops, .started = true};
    EACH (path, paths)
        add_rank(set, *path, error);
    for (unsigned rank = 0; rank < set->ranks.count && !set->selected; rank++)
        select_rank(&set->target, rank, error);
    if (!set->selected) {
        target_close(&set->target);
        return NULL;
    }
    set->target.kind = set->selected->kind;
    return &set->target;
}
