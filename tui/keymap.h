/* Which key does what. The defaults are keymaps/default, compiled in. */
#pragma once

#include "core/base/error.h"
#include "views/view.h"

typedef struct {
    Pane pane; /* PANE_COUNT for any */
    int32_t key;
    char *key_name, *action;
} Binding;

typedef LIST(Binding) Keymap;

/* Keeps every good line. Fails with the first bad one. */
bool keymap_load(Keymap *keymap, Reader contents, const char *file, Error *error);
void keymap_free(Keymap *keymap);
/* NULL when the key is not bound. */
const char *keymap_action(const Keymap *keymap, Pane pane, int32_t key);
/* The first key for the action in this pane, or NULL. */
const char *keymap_key_name(const Keymap *keymap, Pane pane, const char *action);
