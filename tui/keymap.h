/* Which key does what. The files of keymaps/ are compiled in, and the user's own come after them. */
#pragma once

#include "tui/settings.h"

/* One key, or two in a row. */
typedef struct {
    int32_t first, second;
} Chord;

typedef struct {
    Pane pane; /* PANE_COUNT for any */
    Chord chord;
    char *key_name, *action;
    char *comment;  /* what it does, in the keymap's own words; may be empty */
    unsigned layer; /* counts the files */
} Binding;

/* Holds no binding that another has replaced. */
typedef struct {
    Binding *at;
    size_t count, room;
    unsigned layers;
} Keymap;

void chord_spell(Buffer *out, Chord chord);

/* Ends in NULL. */
extern const char *const built_in_keymaps[];

/* The default keys, the chosen keymap over them, and the user's files of those names over both. Keeps every
 * good line. False if there is no such keymap. */
bool keymap_load(Keymap *keymap, const Settings *settings, Texts *complaints);
void keymap_add_built_in(Keymap *keymap, const char *name);
/* A line of a keymap. */
bool keymap_take(void *keymap, const char *line, const char *comment, Error *error);
void keymap_free(Keymap *keymap);
/* The built-in ones and the user's. */
Texts keymap_names(void);

/* NULL when there is none. With no second key, it may be a binding that awaits one. */
const Binding *keymap_find(const Keymap *keymap, Pane pane, Chord chord);
/* The key to teach for the action in this pane: the first of the latest file that has one. NULL for none. */
const char *keymap_key_name(const Keymap *keymap, Pane pane, const char *action);
