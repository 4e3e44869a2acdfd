#include "tui/keymap.h"

#include <dirent.h>

#include "core/base/embedded.h"
#include "core/base/text.h"
#include "core/commands/command.h"
#include "tui/actions.h"
#include "tui/keys.h"
#include "tui/user_files.h"

enum { MOST_BINDINGS = 2000 };

const char *const built_in_keymaps[] = {"default", "gdb", "vim", "vscode", "presenter", NULL};

/* The comma between two keys is not one that names a key itself. */
static bool take_chord(const char **line, Chord *chord, Error *error)
{
    const char *name = *line;
    size_t length = word_length(name);
    *line = skip_space(name + length);
    *chord = (Chord){key_named(name, length), 0};
    for (size_t comma = 1; !chord->first && comma + 1 < length; comma++)
        if (name[comma] == ',' && (chord->second = key_named(name + comma + 1, length - comma - 1)))
            chord->first = key_named(name, comma);
    return chord->first ||
           fail(error, "no key `%.*s`: write a character, or a name such as F5, PageUp, Ctrl-N or Shift-Left",
                (int)MIN(length, 60), name);
}

static void binding_free(Binding *binding)
{
    free(binding->key_name);
    free(binding->action);
    free(binding->comment);
}

/* A key cannot both act and begin a pair. */
static void unbind(Keymap *keymap, Pane pane, Chord chord)
{
    for (size_t i = keymap->count; i--;) {
        Binding *old = &keymap->at[i];
        if (old->pane == pane && old->chord.first == chord.first &&
            (old->chord.second == chord.second || !old->chord.second || !chord.second)) {
            binding_free(old);
            list_remove(keymap, old);
        }
    }
}

void chord_spell(Buffer *out, Chord chord)
{
    key_spell(out, chord.first);
    if (chord.second) {
        buffer_add_text(out, ",");
        key_spell(out, chord.second);
    }
}

/* Actions are spelled as the table has them, so that the bottom line finds their keys. */
static char *action_of(const char *text, Error *error)
{
    const char *arguments = text;
    const Action *action = action_find(&arguments);
    const Command *command = action ? NULL : command_find(&arguments, error);
    if (!action && !command)
        return NULL;
    const char *name = action ? action->name : command->name;
    if (*arguments && !*(action ? action->arguments : command->arguments)) {
        (void)fail(error, "`%s` takes no arguments", name);
        return NULL;
    }
    return formatted("%s%s%s", name, *arguments ? " " : "", arguments);
}

bool keymap_take(void *owner, const char *line, const char *comment, Error *error)
{
    Keymap *keymap = owner;
    bool binds = take_word(&line, "bind");
    if ((!binds && !take_word(&line, "unbind")) || !*skip_space(line + word_length(line)))
        return fail(error, "a line is `bind PANE KEY ACTION` or `unbind PANE KEY`");
    Pane pane = pane_named(line, word_length(line));
    if (pane != PANE_COUNT)
        line = skip_space(line + word_length(line));
    else if (!take_word(&line, "any"))
        return fail(error, "no pane `%.*s`: write `any`, or a name such as `source`",
                    (int)MIN(word_length(line), 60), line);
    Chord chord;
    if (!take_chord(&line, &chord, error))
        return false;
    if (binds != (*line != '\0'))
        return fail(error,
                    binds ? "say what the key does: `bind PANE KEY ACTION`" : "write `unbind PANE KEY`");
    if (binds && keymap->count >= MOST_BINDINGS)
        return fail(error, "more than %d keys are bound", MOST_BINDINGS);
    char *action = binds ? action_of(line, error) : NULL;
    if (binds && !action)
        return false;
    unbind(keymap, pane, chord);
    if (binds) {
        Buffer name = {0};
        chord_spell(&name, chord);
        list_push(keymap, {pane, chord, name.at, action, formatted("%s", comment), keymap->layers});
    }
    return true;
}

void keymap_add_built_in(Keymap *keymap, const char *name)
{
    Texts complaints = {0};
    keymap->layers++;
    take_each_line(embedded_file(name), name, keymap_take, keymap, &complaints);
    texts_free(&complaints);
}

static bool add_users(Keymap *keymap, const char *name, Texts *complaints)
{
    char *relative = formatted("keymaps/%s", name),
         *path = strchr(name, '/') ? formatted("%s", name) : config_path(relative);
    keymap->layers++;
    bool found = take_user_file(path, keymap_take, keymap, complaints);
    free(path);
    free(relative);
    return found;
}

bool keymap_load(Keymap *keymap, const Settings *settings, Texts *complaints)
{
    const char *layers[] = {"default", settings->keymap,
                            settings->values[SETTING_PRESENT] ? "presenter" : NULL};
    bool found = false;
    for (const char *const *name = built_in_keymaps; *name; name++) {
        if (strcasecmp(*name, settings->keymap) == 0) {
            layers[1] = *name;
            found = true;
        }
    }
    if (strcmp(layers[1], layers[0]) == 0 || (layers[2] && strcmp(layers[1], layers[2]) == 0))
        layers[1] = NULL;
    for (size_t i = 0; i < COUNT(layers); i++)
        if (layers[i] && (found || i != 1))
            keymap_add_built_in(keymap, layers[i]);
    for (size_t i = 0; i < COUNT(layers); i++)
        found |= layers[i] && add_users(keymap, layers[i], complaints) && i == 1;
    if (!found) {
        Texts names = keymap_names();
        Buffer text = {0};
        buffer_print(&text, "no keymap `%s`; there are: ", settings->keymap);
        EACH (name, &names)
            buffer_print(&text, "%s%s", name == names.at ? "" : ", ", *name);
        list_push(complaints, text.at);
        texts_free(&names);
    }
    return found;
}

void keymap_free(Keymap *keymap)
{
    EACH (binding, keymap)
        binding_free(binding);
    list_free(keymap);
}

Texts keymap_names(void)
{
    Texts names = {0};
    for (const char *const *name = built_in_keymaps; *name; name++)
        list_push(&names, formatted("%s", *name));
    char *path = config_path("keymaps");
    DIR *folder = path ? opendir(path) : NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (*entry->d_name != '.' && !embedded_file(entry->d_name).at)
            list_push(&names, formatted("%s", entry->d_name));
    if (folder)
        closedir(folder);
    free(path);
    return names;
}

const Binding *keymap_find(const Keymap *keymap, Pane pane, Chord chord)
{
    const Binding *found = NULL;
    EACH (binding, keymap)
        if (binding->chord.first == chord.first && (!chord.second || binding->chord.second == chord.second) &&
            (binding->pane == pane || (binding->pane == PANE_COUNT && !found)))
            found = binding;
    return found;
}

const char *keymap_key_name(const Keymap *keymap, Pane pane, const char *action)
{
    const Binding *best = NULL;
    EACH (binding, keymap)
        if (strcmp(binding->action, action) == 0 && keymap_find(keymap, pane, binding->chord) == binding &&
            (!best || binding->layer > best->layer))
            best = binding;
    return best ? best->key_name : NULL;
}
