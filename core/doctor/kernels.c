#include "core/doctor/kernels.h"

#include <gelf.h>

#include "core/base/text.h"
#include "core/doctor/fatbin.h"
#include "core/symbols/debug_info.h"
#include "core/symbols/names.h"
#include "core/symbols/sites.h"

static void add_kernel(Survey *survey, Build kind, const char *symbol)
{
    Build *build = NULL;
    EACH (known, &survey->builds)
        if (known->file == kind.file && known->targets == kind.targets && known->level == kind.level)
            build = known;
    build = build ? build : list_push(&survey->builds, kind);
    const char *name = name_for_display(symbol);
    list_push(&build->names, name);
    list_push(&survey->checkup->kernels, {name, kind.file, kind.targets, kind.level});
}

static void check_source(Survey *survey, const char *path, Image *image)
{
    if (!path || path_is_toolkit(path) || !numbers_add(&survey->seen_sources, (uintptr_t)path))
        return;
    const Source *source = sources_get(survey->sources, path);
    const char *stale = image ? source_staleness(survey->sources, source, image) : NULL;
    if (source->missing)
        checkup_add(survey->checkup, GRADE_WARNING, "sources",
                    "name its folder with -d DIR, or its tree with `set substitute-path FROM TO`",
                    "%s is not found, so its lines will be shown as numbers alone", path);
    else if (stale)
        checkup_add(survey->checkup, GRADE_WARNING, "sources", "build again",
                    "%s %s, so a breakpoint may land on another line", source->found_at, stale);
    else
        survey->found_sources++;
}

static void survey_image(Survey *survey, Build kind, Image *image)
{
    EACH (function, &image->functions) {
        bool has_lines = function_has_lines(function);
        const char *latest = NULL;
        EACH (row, &function->rows)
            if (row->line.file != latest)
                check_source(survey, latest = row->line.file, image);
        if (!function->is_kernel)
            continue;
        kind.level = !has_lines ? DEBUG_NONE : function_scope(function) ? DEBUG_FULL : DEBUG_LINES;
        add_kernel(survey, kind, function->symbol);
    }
}

static void survey_ptx(Survey *survey, Build kind, const char *text)
{
    kind.level = strstr(text, ".debug_info") && strstr(text, ", debug") ? DEBUG_FULL
                 : strstr(text, ".loc\t") || strstr(text, ".loc ")      ? DEBUG_LINES
                                                                        : DEBUG_NONE;
    for (const char *line = text; *(line = skip_space(line)); line += strcspn(line, "\n")) {
        uint64_t number;
        if (!take_word(&line, ".visible"))
            take_word(&line, ".weak");
        bool is_kernel = take_word(&line, ".entry");
        if (!is_kernel && !(take_word(&line, ".file") && take_number(&line, &number) && *line == '"'))
            continue;
        char *name =
            is_kernel ? trimmed(line, strcspn(line, "(\n")) : trimmed(line + 1, strcspn(line + 1, "\"\n"));
        if (is_kernel)
            add_kernel(survey, kind, name);
        else
            check_source(survey, intern(name), NULL);
        free(name);
    }
}

/* As the driver chooses: a cubin before PTX, and the newest of either. With no GPU, any will do. */
static const FatEntry *choose_entry(const FatEntries *entries, unsigned architecture)
{
    const FatEntry *best = NULL;
    EACH (entry, entries)
        if ((!architecture || fat_entry_runs_on(entry, architecture)) &&
            (!best ||
             (entry->is_ptx != best->is_ptx ? best->is_ptx : entry->architecture > best->architecture)))
            best = entry;
    return best;
}

static const char *describe_targets(const FatEntries *entries)
{
    Buffer text = {0};
    EACH (entry, entries)
        buffer_print(&text, "%s%s_%u%.1s", text.count ? ", " : "", entry->is_ptx ? "PTX for compute" : "sm",
                     entry->architecture, &entry->suffix);
    const char *targets = intern(buffer_text(&text));
    list_free(&text);
    return targets;
}

/* Compilers' output packs some twenty to one, and a run of zeros thirty thousand to one. */
static bool may_unpack(Survey *survey, const FatEntry *entry)
{
    enum { BEST_RATIO = 100 };
    survey->packed += reader_left(&entry->payload);
    survey->unpacked += MIN(entry->unpacked_size, LARGEST_IMAGE);
    return survey->unpacked <= LARGEST_IMAGE + BEST_RATIO * survey->packed;
}

static void survey_entries(Survey *survey, const char *file, const FatEntries *entries)
{
    Build kind = {.file = file, .targets = describe_targets(entries)};
    const FatEntry *chosen = NULL;
    EACH (architecture, &survey->checkup->architectures) {
        const FatEntry *entry = choose_entry(entries, (unsigned)*architecture);
        if (!entry)
            kind.stranded_on = (unsigned)*architecture;
        else if (entry->is_ptx)
            kind.compiled_on = (unsigned)*architecture;
        chosen = entry ? entry : chosen;
    }
    chosen = chosen ? chosen : choose_entry(entries, 0);
    if (!chosen)
        return;
    size_t size;
    Error ignored;
    uint8_t *bytes = may_unpack(survey, chosen) ? fat_entry_unpack(chosen, &size) : NULL;
    Image *image = bytes && !chosen->is_ptx ? image_open(bytes, size, &ignored) : NULL;
    if (image) {
        survey_image(survey, kind, image);
        image_close(image);
    } else if (bytes && chosen->is_ptx) {
        survey_ptx(survey, kind, (const char *)bytes);
        free(bytes);
    } else {
        survey->damaged++;
    }
}

static void survey_fatbins(Survey *survey, const char *file, Reader in)
{
    FatEntries entries = {0};
    while (fatbin_next(&in, &entries))
        survey_entries(survey, file, &entries);
    survey->damaged += reader_left(&in) || in.overrun;
    list_free(&entries);
}

static void survey_cubin(Survey *survey, const char *file, Reader contents)
{
    Error ignored;
    Image *image =
        image_open(duplicate(contents.at, reader_left(&contents)), reader_left(&contents), &ignored);
    if (!image)
        return;
    FatEntry entry = {.architecture = image->architecture, .payload = contents};
    image_close(image);
    survey_entries(survey, file, &(FatEntries){&entry, 1, 1});
}

void survey_file(Survey *survey, const char *name, Reader contents)
{
    const char *file = intern(name);
    if (is_fatbin(contents)) {
        survey_fatbins(survey, file, contents);
        return;
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)contents.at, reader_left(&contents));
    GElf_Ehdr head;
    GElf_Shdr header;
    size_t names = 0;
    if (gelf_getehdr(elf, &head) && head.e_machine == CUBIN_MACHINE)
        survey_cubin(survey, file, contents);
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        const char *title = elf_strptr(elf, names, header.sh_name);
        Reader bytes = contents;
        read_bytes(&bytes, header.sh_offset);
        /* An object that is yet to be linked has its code in the second. */
        if (title && (strcmp(title, ".nv_fatbin") == 0 ||
                      (head.e_type == ET_REL && strcmp(title, "__nv_relfatbin") == 0)))
            survey_fatbins(survey, file, read_part(&bytes, header.sh_size));
    }
    elf_end(elf);
}

static const char *list_names(Checkup *checkup, const Build *build)
{
    enum { MOST_NAMES = 8 };
    Buffer text = {0};
    Numbers shown = {0};
    for (size_t i = 0; i < build->names.count && shown.count < MOST_NAMES; i++) {
        const char *name = name_shortened(build->names.at[i]);
        if (numbers_add(&shown, (uintptr_t)name))
            buffer_print(&text, "%s%s", i ? ", " : "", name);
    }
    if (build->names.count > shown.count)
        buffer_print(&text, " and %zu more", build->names.count - shown.count);
    list_free(&shown);
    buffer_print(&text, " in %s", base_name(build->file));
    return buffer_finish(&text, &checkup->arena);
}

static void judge_build(Checkup *checkup, const Build *build, bool any_has_lines)
{
    const char *names = list_names(checkup, build);
    const char *fix = arena_format(&checkup->arena, "rebuild with nvcc -arch=sm_%u",
                                   build->stranded_on ? build->stranded_on : build->compiled_on);
    if (build->stranded_on)
        checkup_add(checkup, GRADE_FAILURE, "code", fix,
                    "%s: built for %s, which cannot run on the GPU's sm_%u", names, build->targets,
                    build->stranded_on);
    else if (build->compiled_on)
        checkup_add(checkup, GRADE_WARNING, "code", fix,
                    "%s: built for %s, so the driver has to compile the PTX for the GPU's sm_%u", names,
                    build->targets, build->compiled_on);
    else
        checkup_add(checkup, GRADE_OK, "code", NULL, "%s: built for %s%s", names, build->targets,
                    checkup->architectures.count ? ", which the GPU runs" : "; no GPU here to compare with");
    if (build->level == DEBUG_FULL)
        checkup_add(checkup, GRADE_OK, "debug info", NULL, "%s: -G, so lines and variables", names);
    else if (build->level == DEBUG_LINES)
        checkup_add(
            checkup, GRADE_WARNING, "debug info", "for variables, rebuild with nvcc -G",
            "%s: -lineinfo, so lines but no variables, and a line that was optimised away is never hit",
            names);
    else
        checkup_add(
            checkup, any_has_lines ? GRADE_WARNING : GRADE_FAILURE, "debug info",
            "rebuild with nvcc -G (variables and lines) or -lineinfo (lines only); -g is for host code alone",
            "%s: neither -G nor -lineinfo, so a breakpoint can name a kernel but no line", names);
}

void survey_finish(Survey *survey)
{
    bool any_has_lines = false;
    EACH (build, &survey->builds)
        any_has_lines |= build->level != DEBUG_NONE;
    if (survey->found_sources)
        checkup_add(survey->checkup, GRADE_OK, "sources", NULL, "%zu file%s found, as built",
                    survey->found_sources, plural(survey->found_sources));
    EACH (build, &survey->builds) {
        judge_build(survey->checkup, build, any_has_lines);
        list_free(&build->names);
    }
    if (survey->damaged)
        checkup_add(survey->checkup, GRADE_WARNING, "code", "build or copy the program again",
                    "some of its device code is damaged, or of a format that warpsight cannot read");
    list_free(&survey->builds);
    list_free(&survey->seen_sources);
}
