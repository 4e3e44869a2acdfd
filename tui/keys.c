#include "tui/keys.h"

#include <ctype.h>
#include <utf8proc.h>

#include "core/base/text.h"

enum { FUNCTION_KEYS = 12 };

/* A key's first name is the one shown. */
static const struct {
    const char *name;
    int32_t key;
} names[] =
    {
        {"Up", PRESS_UP},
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
        {"Backspace", PRESS_BACKSPACE},
        {"Insert", PRESS_INSERT},
        {"Delete", PRESS_DELETE},
        {"PgUp", PRESS_PAGE_UP},
        {"PgDn", PRESS_PAGE_DOWN},
        {"Esc", PRESS_ESCAPE},
        {"Return", PRESS_ENTER},
},
  modifiers[] = {{"Ctrl", WITH_CONTROL}, {"Alt", WITH_ALT}, {"Shift", WITH_SHIFT}};

static int32_t bare_key_named(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT(names); i++)
        if (strlen(names[i].name) == length && strncasecmp(name, names[i].name, length) == 0)
            return names[i].key;
    const char *rest = name, *end = name + length;
    int32_t character = length ? text_next(&rest, end) : 0;
    if (rest == end)
        return character == 0xfffd ? 0 : character;
    char *after;
    long number = isdigit((unsigned char)*rest) ? strtol(rest, &after, 10) : 0;
    bool is_function =
        toupper((unsigned char)*name) == 'F' && number >= 1 && number <= FUNCTION_KEYS && after == end;
    return is_function ? PRESS_F1 + (int32_t)number - 1 : 0;
}

/* A terminal sends Shift and Ctrl as part of a character, and only for letters. */
static int32_t modified(int32_t key, int32_t modifier)
{
    int32_t alt = key & WITH_ALT, bare = key & ~WITH_ALT;
    if (modifier == WITH_ALT || bare > KEYS_SPECIAL)
        return key | modifier;
    if (modifier == WITH_SHIFT && bare == '\t')
        return PRESS_BACK_TAB | alt;
    if (bare > 'z' || !isalpha(bare))
        return 0;
    return alt | (modifier == WITH_SHIFT ? toupper(bare) : CONTROL(bare));
}

int32_t key_named(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT(modifiers); i++) {
        size_t prefix = strlen(modifiers[i].name) + 1;
        if (length > prefix && strncasecmp(name, modifiers[i].name, prefix - 1) == 0 &&
            (name[prefix - 1] == '-' || name[prefix - 1] == '+')) {
            int32_t key = length < 40 ? key_named(name + prefix, length - prefix) : 0;
            return key ? modified(key, modifiers[i].key) : 0;
        }
    }
    return bare_key_named(name, length);
}

void key_spell(Buffer *out, int32_t key)
{
    uint8_t encoded[4];
    for (size_t i = 0; i < COUNT(modifiers); i++) {
        if (key & modifiers[i].key)
            buffer_print(out, "%s-", modifiers[i].name);
        key &= ~modifiers[i].key;
    }
    for (size_t i = 0; i < COUNT(names); i++) {
        if (names[i].key == key) {
            buffer_add_text(out, names[i].name);
            return;
        }
    }
    if (key >= PRESS_F1)
        buffer_print(out, "F%d", key - PRESS_F1 + 1);
    else if (key < ' ')
        buffer_print(out, "Ctrl-%c", key | 0x40);
    else if (key < KEYS_SPECIAL)
        buffer_add(out, encoded, (size_t)utf8proc_encode_char(key, encoded));
}

Press key_from_mouse(int code, int x, int y, bool released)
{
    enum { MODIFIERS = 28, NO_BUTTON = 3, MOTION = 32, WHEEL = 64 };
    code &= ~MODIFIERS;
    int32_t key = released || code == NO_BUTTON ? PRESS_RELEASE
                  : code == 0                   ? PRESS_CLICK
                  : code == MOTION              ? PRESS_DRAG
                  : code == WHEEL               ? PRESS_WHEEL_UP
                  : code == WHEEL + 1           ? PRESS_WHEEL_DOWN
                                                : PRESS_NOTHING;
    return (Press){key, x - 1, y - 1};
}

static int32_t key_by_number(int number)
{
    static const int32_t editing[] = {0,         PRESS_HOME,    PRESS_INSERT,    PRESS_DELETE,
                                      PRESS_END, PRESS_PAGE_UP, PRESS_PAGE_DOWN, PRESS_HOME,
                                      PRESS_END};
    static const int functions[FUNCTION_KEYS] = {11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24};
    for (int i = 0; i < FUNCTION_KEYS; i++)
        if (functions[i] == number)
            return PRESS_F1 + i;
    return number > 0 && number < (int)COUNT(editing) ? editing[number] : 0;
}

Press key_from_sequence(const char *sequence)
{
    static const char finals[] = "ABDCHFZPQRS";
    static const int32_t keys[] = {PRESS_UP,     PRESS_DOWN,   PRESS_LEFT,     PRESS_RIGHT,
                                   PRESS_HOME,   PRESS_END,    PRESS_BACK_TAB, PRESS_F1,
                                   PRESS_F1 + 1, PRESS_F1 + 2, PRESS_F1 + 3};
    enum { LARGEST = 9999 };
    char *at = (char *)sequence + (*sequence == '<');
    int numbers[3] = {0};
    for (size_t i = 0; i < COUNT(numbers) && isdigit((unsigned char)*at); i++, at += *at == ';') {
        long number = strtol(at, &at, 10);
        numbers[i] = (int)MIN(number, LARGEST);
    }
    if (*sequence == '<')
        return key_from_mouse(numbers[0], numbers[1], numbers[2], *at == 'm');
    const char *final = *at ? strchr(finals, *at) : NULL;
    int32_t key = final ? keys[final - finals] : *at == '~' ? key_by_number(numbers[0]) : 0;
    /* The second number is 1 more than the modifiers' bits, which are in the order of ours. */
    return (Press){.key = key ? key | (MAX(numbers[1] - 1, 0) & 7) * WITH_SHIFT : PRESS_NOTHING};
}
