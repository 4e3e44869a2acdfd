/* The cubin in a dump. The input's first byte chooses the dump, its second a section or a function, and
 * the rest takes the place of a section. */
#include "core/scene/catalogue.h"
#include "core/symbols/holders.h"
#include "tests/fuzz/harness.h"

static struct {
    bool is_due;
    const char *name; /* NULL: go by `index`, where 0 is the whole image */
    size_t index;
    Reader contents;
} graft;

static Elf64_Shdr *grafted_header(uint8_t *image)
{
    const Elf64_Ehdr *elf = (void *)image;
    Elf64_Shdr *headers = (void *)(image + elf->e_shoff);
    const char *names = (char *)image + headers[elf->e_shstrndx].sh_offset;
    for (size_t i = 0; graft.name && i < elf->e_shnum; i++)
        if (strcmp(names + headers[i].sh_name, graft.name) == 0)
            return &headers[i];
    return &headers[graft.index % MAX(elf->e_shnum, 1)];
}

// NOLINTBEGIN: the linker's names
Image *__real_image_open(uint8_t *bytes, size_t size, Error *error);

/* The section goes last, where a read past its end is seen. */
Image *__wrap_image_open(uint8_t *bytes, size_t size, Error *error)
{
    if (!graft.is_due)
        return __real_image_open(bytes, size, error);
    size_t start = graft.name || graft.index ? (size + 7) & ~7ul : 0, added = reader_left(&graft.contents);
    bytes = reallocate(bytes, start + added, 1);
    memcpy(bytes + start, graft.contents.at, added);
    if (start) {
        grafted_header(bytes)->sh_offset = start;
        grafted_header(bytes)->sh_size = added;
    }
    return __real_image_open(bytes, start + added, error);
}
// NOLINTEND

static void with_section(const char *name, Reader input, void (*use)(Tour *tour))
{
    Reader base = sandbox_choose_base(&input);
    graft.index = read_fixed(&input, 1);
    graft.name = name;
    graft.contents = input;
    graft.is_due = true;
    Tour tour;
    if (tour_open(&tour, base))
        use(&tour);
    tour_close(&tour);
}

/* A dump stands at one instruction, so these ask about the others. */
static void at_each_instruction(Tour *tour, void (*ask)(Code code))
{
    Modules *modules = &tour->session.target->modules;
    Image *image = module_image(modules, modules->all.at[0]);
    if (!image || !image->functions.count)
        return;
    Function *function = &image->functions.at[graft.index % image->functions.count];
    for (Code code = {function, 0}; code.offset < function->size; code.offset += 5 * INSTRUCTION_BYTES)
        ask(code);
}

/* Of a few variables only: each takes an analysis of the whole function. */
static void ask_for_holders(Code code)
{
    const Scope *scope = scope_at(code.function, code.offset, site_at(code)->inlined);
    for (; scope; scope = scope_outer(scope))
        for (Variable *variable = scope->variables; variable; variable = variable->next)
            if (variable->declared_on % 8 == graft.index / 32)
                holders_at(variable, code, code.offset / INSTRUCTION_BYTES % 2);
}

static void ask_for_rules(Code code)
{
    FrameRules rules;
    frame_rules_at(code, &rules);
}

static void use_places(Tour *tour)
{
    if (graft.index % 8 == 0)
        tour_frames(tour);
    at_each_instruction(tour, ask_for_holders);
}

static void use_rules(Tour *tour)
{
    tour_commands(tour, (const char *[]){"backtrace", "up 2", "info args", "info registers", NULL});
    at_each_instruction(tour, ask_for_rules);
}

static void use_lines(Tour *tour)
{
    tour_commands(tour,
                  (const char *[]){"break 12", "break twice", "break frames.cu:30", "backtrace", "list",
                                   "list 20", "info breakpoints", "info divergence", "info fault", NULL});
    Catalogue catalogue = catalogue_make(&tour->session);
    list_free(&catalogue);
}

static void use_entries(Tour *tour)
{
    tour_frames(tour);
    tour_types(tour);
    tour_commands(tour,
                  (const char *[]){"print launches", "print Color::Blue", "ptype Point", "info fault", NULL});
    tour_draw(tour);
}

static void use_all(Tour *tour)
{
    use_lines(tour);
    use_places(tour);
    tour_commands(tour, (const char *[]){"info hang", "print launches", NULL});
}

static void fuzz_register_map(Reader input)
{
    with_section(".nv_debug_info_reg_sass", input, use_places);
}

static void fuzz_frames(Reader input)
{
    with_section(".debug_frame", input, use_rules);
}

static void fuzz_lines(Reader input)
{
    with_section(".debug_line", input, use_lines);
}

static void fuzz_locations(Reader input)
{
    location_decode(input);
    with_section(".debug_loc", input, use_places);
}

static void fuzz_entries(Reader input)
{
    with_section(".debug_info", input, use_entries);
}

static void fuzz_image(Reader input)
{
    with_section(NULL, input, use_all);
}

const Harness section_harnesses[] = {
    {"register-map", fuzz_register_map},
    {"frames", fuzz_frames},
    {"lines", fuzz_lines},
    {"locations", fuzz_locations},
    {"entries", fuzz_entries},
    {"images", fuzz_image},
    {0},
};
