#include "core/scene/catalogue.h"

#include "core/symbols/names.h"

static int kind_of(const Landmark *landmark)
{
    return !landmark->line.file ? 3 : landmark->is_kernel ? 0 : landmark->name ? 2 : 1;
}

static int compare(const void *first, const void *second)
{
    const Landmark *a = first, *b = second;
    if (kind_of(a) != kind_of(b))
        return ORDER(kind_of(a), kind_of(b));
    int order = a->name ? strcmp(a->name, b->name) : 0;
    order = order ? order : strcmp(a->line.file ? a->line.file : "", b->line.file ? b->line.file : "");
    return order ? order : ORDER(a->line.number, b->line.number);
}

static void add_image(Catalogue *catalogue, Image *image)
{
    lines_read(image);
    Numbers files = {0};
    EACH (function, &image->functions) {
        EACH (row, &function->rows)
            if (row->line.file && numbers_add(&files, (uintptr_t)row->line.file) &&
                !path_is_toolkit(row->line.file))
                list_push(catalogue, {.line = {row->line.file, 1}});
        Line line = function->rows.count ? function->rows.at[0].line : (Line){0};
        if (function->is_kernel || (line.file && !path_is_toolkit(line.file)))
            list_push(catalogue, {name_for_display(function->symbol), function->is_kernel, line});
    }
    list_free(&files);
}

Catalogue catalogue_make(Session *session)
{
    Catalogue catalogue = {0};
    Modules *modules = &session->target->modules;
    for (size_t i = 0; i < modules->all.count && !bell_rings(&session->interrupt); i++) {
        Module *module = modules->all.at[i];
        if (module->is_drivers)
            continue;
        if (!module->fetched)
            session->listener.progress(session->listener.owner, "reading symbols", i, modules->all.count);
        Image *image = module_image(modules, module);
        if (image)
            add_image(&catalogue, image);
    }
    list_sort(&catalogue, compare);
    size_t kept = 0;
    EACH (landmark, &catalogue)
        if (!kept || compare(landmark, &catalogue.at[kept - 1]) != 0)
            catalogue.at[kept++] = *landmark;
    catalogue.count = kept;
    return catalogue;
}
