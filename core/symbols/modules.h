/* The code images of one process. An image is fetched and parsed only when something needs it, because a
 * framework loads hundreds that nobody looks at. */
#pragma once

#include "core/symbols/sites.h"

typedef struct Module Module;
/* Returns the relocated image in malloc'ed memory, or NULL. */
typedef uint8_t *FetchImage(void *owner, const Module *module);

struct LoadedFunction {
    uint64_t section, address;
};

struct Module {
    uint64_t handle, size;
    uint32_t device;
    bool is_drivers; /* one of the driver's own, not the program's */
    bool fetched;
    Image *image;
    const char *refusal; /* why there is no image in what was fetched; interned */
    bool damage_told;
    LIST(struct LoadedFunction) loaded;
};

typedef struct {
    LIST(Module *) all;
    FetchImage *fetch;
    void *owner;
    Code recent;
} Modules;

Module *modules_add(Modules *modules, uint64_t handle, uint32_t device, uint64_t size, bool is_drivers);
Module *modules_find(const Modules *modules, uint64_t handle);
void modules_remove(Modules *modules, Module *module);
void modules_clear(Modules *modules);
void module_function_loaded(Module *module, uint64_t section, uint64_t address);

/* NULL when it cannot be had or is damaged. */
Image *module_image(Modules *modules, Module *module);
Code modules_code_at(Modules *modules, uint64_t address);
/* What is wrong with one of the images whose damage has come to light since the last call, or NULL. */
const char *modules_take_damage(Modules *modules);
