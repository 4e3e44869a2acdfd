/* ncurses knows the sequences that terminfo lists. Any other is decoded here or dropped whole, so that its
 * letters never act as keys. */
#include "tui/keyboard.h"

#include <curses.h>
#include <utf8proc.h>

#include "core/base/text.h"

/* For the rest of something that has begun. */
static int next_byte(void)
{
    enum { PATIENCE_MS = 250 };
    timeout(PATIENCE_MS);
    int byte = getch();
    timeout(0);
    return byte;
}

static Press from_curses(int code)
{
    static const int32_t keys[][2] = {
        {KEY_UP, PRESS_UP},       {KEY_DOWN, PRESS_DOWN},     {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT}, {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME},   {KEY_END, PRESS_END},       {KEY_BTAB, PRESS_BACK_TAB},
        {KEY_DC, PRESS_DELETE},   {KEY_ENTER, PRESS_ENTER},   {KEY_BACKSPACE, PRESS_BACKSPACE},
    };
    for (size_t i = 0; i < COUNT(keys); i++)
        if (keys[i][0] == code)
            return (Press){.key = keys[i][1]};
    if (code >= KEY_F(1) && code <= KEY_F(12))
        return (Press){.key = PRESS_F1 + code - KEY_F(1)};
    char *sequence = keybound(code, 0);
    Press press =
        sequence && strlen(sequence) > 2 ? key_from_sequence(sequence + 2) : (Press){.key = PRESS_NOTHING};
    free(sequence);
    return press;
}

static Press read_sequence(void)
{
    enum { FIRST_FINAL = 0x40, LAST_FINAL = 0x7e };
    char sequence[32] = "";
    for (size_t length = 0; length < sizeof sequence - 1;) {
        int byte = next_byte();
        if (byte < ' ' || byte > LAST_FINAL)
            break;
        sequence[length++] = (char)byte;
        if (byte >= FIRST_FINAL)
            break;
    }
    if (strcmp(sequence, "M") != 0)
        return key_from_sequence(sequence);
    int code = next_byte() - ' ', x = next_byte() - ' ', y = next_byte() - ' '; /* the older mouse protocol */
    return key_from_mouse(code, x, y, false);
}

static int32_t read_character(int first)
{
    char bytes[4] = {(char)first};
    int length = 1;
    while (length < utf8proc_utf8class[first])
        bytes[length++] = (char)next_byte();
    const char *at = bytes;
    return first == '\n' ? PRESS_ENTER : first == '\b' ? PRESS_BACKSPACE : text_next(&at, bytes + length);
}

static Press read_escape(void)
{
    int next = getch();
    if (next == '[' || next == 'O')
        return read_sequence();
    if (next >= ' ' && next <= UINT8_MAX)
        return (Press){.key = read_character(next) | WITH_ALT};
    if (next != ERR)
        ungetch(next);
    return (Press){.key = PRESS_ESCAPE};
}

bool keyboard_read(Press *press)
{
    int code = getch();
    if (code == ERR)
        return false;
    *press = code > UINT8_MAX       ? from_curses(code)
             : code == PRESS_ESCAPE ? read_escape()
             : code                 ? (Press){.key = read_character(code)}
                                    : (Press){.key = PRESS_NOTHING};
    return true;
}
