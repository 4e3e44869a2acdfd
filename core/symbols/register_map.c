#include "core/symbols/register_map.h"

static bool read_tenancy(Reader *in, Tenancy *tenancy)
{
    *tenancy = (Tenancy){.word = (uint32_t)read_fixed(in, 4)};
    const char *name = read_text(in);
    if (strlen(name) <= sizeof tenancy->name) /* DWARF cannot name a longer one */
        for (; *name; name++)
            tenancy->name = tenancy->name << 8 | (uint8_t)*name;
    tenancy->place = (Place)read_fixed(in, 4);
    tenancy->start = (uint32_t)read_fixed(in, 4);
    tenancy->end = (uint32_t)read_fixed(in, 4);
    return !in->overrun;
}

/* The section has no index, so one pass notes where each function's records are. */
static void split_section(Image *image)
{
    Table by_symbol = {0};
    EACH (function, &image->functions)
        table_put(&by_symbol, (uintptr_t)intern(function->symbol), function);
    Reader in = image_section(image, ".nv_debug_info_reg_sass");
    while (reader_left(&in)) {
        Function *function = table_get(&by_symbol, (uintptr_t)intern(read_text(&in)));
        uint64_t count = read_fixed(&in, 4);
        const uint8_t *first = in.at;
        for (Tenancy skipped; count && read_tenancy(&in, &skipped);)
            count--;
        if (function && !in.overrun && !function->register_records.at)
            function->register_records = reader_of(first, (size_t)(in.at - first));
    }
    if (in.overrun)
        image_damaged(image, "its register map is cut short");
    table_free(&by_symbol);
    image->registers_read = true;
}

static int compare_tenancies(const void *left, const void *right)
{
    const Tenancy *a = left, *b = right;
    return a->name != b->name ? ORDER(a->name, b->name) : ORDER(a->word, b->word);
}

/* Each instruction looks through all of a register's tenancies, so their number is a factor of the time. */
static bool is_crowded(const Tenancy *sorted, size_t count)
{
    enum { MOST_TENANCIES = 20000 };
    for (size_t i = MOST_TENANCIES; i < count; i++)
        if (compare_tenancies(&sorted[i - MOST_TENANCIES], &sorted[i]) == 0)
            return true;
    return false;
}

static void build_map(Function *function)
{
    if (!function->image->registers_read)
        split_section(function->image);
    LIST(Tenancy) all = {0};
    Reader in = function->register_records;
    for (Tenancy tenancy; read_tenancy(&in, &tenancy);)
        if (tenancy.name)
            list_push(&all, tenancy);
    list_sort(&all, compare_tenancies);
    if (is_crowded(all.at, all.count))
        all.count = image_damaged(function->image, "its register map has over 20,000 places for one value");
    Arena *arena = &function->image->arena;
    function->register_map = ARENA_NEW(arena, Tenancies);
    *function->register_map = (Tenancies){arena_copy(arena, all.at, all.count * sizeof *all.at), all.count};
    list_free(&all);
}

/* How many come before the key; with `or_equal`, its own count too. */
static size_t rank(const Tenancies *all, Tenancy key, bool or_equal)
{
    size_t low = 0, high = all->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_tenancies(&all->at[middle], &key) < or_equal)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Tenancies tenancies_of(Function *function, uint64_t name, uint32_t word)
{
    if (!function->register_map)
        build_map(function);
    const Tenancies *all = function->register_map;
    const Tenancy key = {.name = name, .word = word};
    size_t first = rank(all, key, false);
    return (Tenancies){all->at + first, rank(all, key, true) - first};
}
