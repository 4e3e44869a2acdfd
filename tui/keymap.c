#include "tui/keymap.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/commands/command.h"
#include "tui/actions.h"
#include "tui/terminal.h"

/* 0 for no key. */
static int32_t key_named(const char *name)
{
    static const struct {
        const char *name;
        int32_t key;
    } keys[] = {{"Up", PRESS_UP},
                {"Down", PRESS_DOWN},
                {"Left", PRESS_LEFT},
                {"Right", PRESS_RIGHT},
                {"PageUp", PRESS_PAGE_UP},
                {"PageDown", PRESS_PAGE_DOWN},
                {"Home", PRESS_HOME},
                {"End", PRESS_END},
                {"Enter", PRESS_ENTER},
                {"Tab", '\t'},
                {"BackTab", PRESS_BACK_TAB},
                {"Space", ' '},
                {"Escape", PRESS_ESCAPE},
                {"Backspace", PRESS_BACKSPACE}};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (strcasecmp(name, keys[i].name) == 0)
            return keys[i].key;
    if (!*name)
        return 0;
    const char *rest = name, *end = name + strlen(name);
    int32_t character = text_next(&rest, end);
    uint64_t number;
    if (rest == end)
        return character;
    if (strncasecmp(name, "Ctrl-", 5) == 0 && isalpha((unsigned char)name[5]) && !name[6])
        return CONTROL(name[5]);
    bool is_function = (character == 'F' || character == 'f') && take_number(&rest, &number) && !*rest &&
                       number >= 1 && number <= 12;
    return is_function ? PRESS_F1 + (int32_t)number - 1 : 0;
}

static bool load_line(Keymap *keymap, const char *line, Error *error)
{
    Binding binding = {0};
    if (!take_word(&line, "bind"))
        return fail(error, "a line is `bind PANE KEY ACTION`");
    while (binding.pane < PANE_COUNT && !take_word(&line, views[binding.pane]->name))
        binding.pane++;
    if (binding.pane == PANE_COUNT && !take_word(&line, "any"))
        return fail(error, "no pane `%.*s`", (int)strcspn(line, " \t"), line);
    size_t length = strcspn(line, " \t");
    binding.key_name = trimmed(line, length);
    binding.key = key_named(binding.key_name);
    binding.action = trimmed(line + length, strlen(line + length));
    const char *command = binding.action;
    if ((binding.key || fail(error, "no key `%s`", binding.key_name)) &&
        (action_named(binding.action) || command_find(&command, error))) {
        list_push(keymap, binding);
        return true;
    }
    free(binding.key_name);
    free(binding.action);
    return false;
}

bool keymap_load(Keymap *keymap, Reader contents, const char *file, Error *error)
{
    Texts lines = text_lines(contents);
    bool good = true;
    Error why;
    EACH (line, &lines)
        if (!command_is_blank(*line) && !load_line(keymap, skip_space(*line), &why) && good)
            good = fail(error, "%s:%zu: %.800s", file, (size_t)(line - lines.at) + 1, why.text);
    texts_free(&lines);
    return good;
}

void keymap_free(Keymap *keymap)
{
    EACH (binding, keymap) {
        free(binding->key_name);
        free(binding->action);
    }
    list_free(keymap);
}

const char *keymap_action(const Keymap *keymap, Pane pane, int32_t key)
{
    const Binding *found = NULL;
    EACH (binding, keymap)
        if (binding->key == key &&
            (binding->pane == pane || (binding->pane == PANE_COUNT && !(found && found->pane == pane))))
            found = binding;
    return found ? found->action : NULL;
}

const char *keymap_key_name(const Keymap *keymap, Pane pane, const char *action)
{
    EACH (binding, keymap)
        if (strcmp(binding->action, action) == 0 &&
            keymap_action(keymap, pane, binding->key) == binding->action)
            return binding->key_name;
    return NULL;
}
