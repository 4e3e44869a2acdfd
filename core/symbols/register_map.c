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
    for (Reader in = image_section(image, ".nv_debug_info_reg_sass"); reader_left(&in);) {
        Function *function = table_get(&by_symbol, (uintptr_t)intern(read_text(&in)));
        uint64_t count = read_fixed(&in, 4);
        const uint8_t *first = in.at;
        for (Tenancy skipped; count && read_tenancy(&in, &skipped);)
            count--;
        if (function && !in.overrun && !function->register_records.at)
            function->register_records = reader_of(first, (size_t)(in.at - first));
    }
    table_free(&by_symbol);
    image->registers_read = true;
}

static int compare_tenancies(const void *left, const void *right)
{
    const Tenancy *a = left, *b = right;
    return a->name != b->name ? ORDER(a->name, b->name) : ORDER(a->word, b->word);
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
    Arena *arena = &function->image->arena;
    function->register_map = ARENA_NEW(arena, Tenancies);
    *function->register_map = (Tenancies){arena_copy(arena, all.at, all.count * sizeof *all.at), all.count};
    list_free(&all);
}

Tenancies tenancies_of(Function *function, uint64_t name, uint32_t word)
{
    if (!function->register_map)
        build_map(function);
    const Tenancies *all = function->register_map;
    const Tenancy key = {.name = name, .word = word}, *first = list_search(all, &key, compare_tenancies),
                  *end = first;
    if (!first)
        return (Tenancies){0};
    while (first > all->at && compare_tenancies(first - 1, &key) == 0)
        first--;
    while (end < all->at + all->count && compare_tenancies(end, &key) == 0)
        end++;
    return (Tenancies){first, (size_t)(end - first)};
}
