#include "core/symbols/modules.h"

Module *modules_add(Modules *modules, uint64_t handle, uint32_t device, uint64_t size, bool is_drivers)
{
    Module *module = NEW(Module);
    *module = (Module){.handle = handle, .size = size, .device = device, .is_drivers = is_drivers};
    list_push(&modules->all, module);
    return module;
}

Module *modules_find(const Modules *modules, uint64_t handle)
{
    EACH (module, &modules->all)
        if ((*module)->handle == handle)
            return *module;
    return NULL;
}

static void module_free(Module *module)
{
    image_close(module->image);
    list_free(&module->loaded);
    free(module);
}

void modules_remove(Modules *modules, Module *module)
{
    for (size_t i = modules->all.count; i--;)
        if (modules->all.at[i] == module)
            list_remove(&modules->all, &modules->all.at[i]);
    modules->recent = (Code){0};
    module_free(module);
}

void modules_clear(Modules *modules)
{
    EACH (module, &modules->all)
        module_free(*module);
    list_free(&modules->all);
    modules->recent = (Code){0};
}

static void place_function(const Module *module, struct LoadedFunction loaded)
{
    Function *function = module->image ? table_get(&module->image->by_section, loaded.section) : NULL;
    if (function)
        function->address = loaded.address;
}

void module_function_loaded(Module *module, uint64_t section, uint64_t address)
{
    place_function(module, *list_push(&module->loaded, {section, address}));
}

Image *module_image(Modules *modules, Module *module)
{
    if (module->fetched)
        return module->image;
    module->fetched = true;
    uint8_t *bytes = modules->fetch(modules->owner, module);
    Error why;
    if (bytes && !(module->image = image_open(bytes, module->size, &why)))
        module->refusal = intern(why.text);
    EACH (loaded, &module->loaded)
        place_function(module, *loaded);
    return module->image;
}

static bool holds(const Function *function, uint64_t address)
{
    return function && function->address && address - function->address < function->size;
}

static Function *search_image(const Image *image, uint64_t address)
{
    if (image)
        EACH (function, &image->functions)
            if (holds(function, address))
                return function;
    return NULL;
}

/* The unfetched module with a function that begins nearest below the address, or NULL. */
static Module *likeliest_unfetched(const Modules *modules, uint64_t address)
{
    Module *best = NULL;
    uint64_t best_start = 0;
    EACH (module, &modules->all) {
        if ((*module)->fetched)
            continue;

        EACH (loaded, &(*module)->loaded) {
            if (loaded->address <= address && loaded->address > best_start) {
                best = *module;
                best_start = loaded->address;
            }
        }
    }
    return best;
}

Code modules_code_at(Modules *modules, uint64_t address)
{
    Function *function = holds(modules->recent.function, address) ? modules->recent.function : NULL;
    for (size_t i = modules->all.count; !function && i--;)
        function = search_image(modules->all.at[i]->image, address);
    Module *likeliest = function ? NULL : likeliest_unfetched(modules, address);
    if (likeliest)
        function = search_image(module_image(modules, likeliest), address);
    for (size_t i = modules->all.count; !function && address && i--;)
        if (!modules->all.at[i]->fetched)
            function = search_image(module_image(modules, modules->all.at[i]), address);
    if (!function)
        return (Code){0};
    return modules->recent = (Code){function, (uint32_t)(address - function->address)};
}

const char *modules_take_damage(Modules *modules)
{
    const char *news = NULL;
    EACH (each, &modules->all) {
        Module *module = *each;
        const char *damage = module->image ? module->image->damage : module->refusal;
        if (damage && !module->damage_told && !module->is_drivers)
            news = damage;
        module->damage_told = damage;
    }
    return news;
}
