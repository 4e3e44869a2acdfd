#include "tui/editor.h"

#include <ctype.h>
#include <utf8proc.h>

enum { LONGEST_LINE = 16 << 10 };

void editor_replace(Editor *editor, size_t start, size_t end, const char *text, size_t length)
{
    Buffer changed = {0};
    buffer_add(&changed, editor->text.at, start);
    buffer_add(&changed, text, length);
    buffer_add_text(&changed, buffer_text(&editor->text) + end);
    list_free(&editor->text);
    editor->text = changed;
    editor->cursor = start + length;
}

void editor_set(Editor *editor, const char *text)
{
    editor_replace(editor, 0, editor->text.count, text, strlen(text));
}

/* The start of the character before or after the cursor. */
static size_t beside(const Editor *editor, int direction)
{
    size_t at = editor->cursor;
    while (direction < 0 ? at > 0 : at < editor->text.count) {
        at += (size_t)direction;
        if ((editor->text.at[at] & 0xc0) != 0x80)
            break;
    }
    return at;
}

static bool is_of_word(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80;
}

/* The far edge of the word before or after the cursor. */
static size_t past_word(const Editor *editor, int direction)
{
    size_t at = editor->cursor, last = direction < 0 ? 0 : editor->text.count;
    for (int in_word = 0; in_word < 2; in_word++)
        while (at != last && is_of_word(editor->text.at[at - (direction < 0)]) == in_word)
            at += (size_t)direction;
    return at;
}

static void cut(Editor *editor, size_t start, size_t end)
{
    if (start == end)
        return;
    list_free(&editor->cut);
    buffer_add(&editor->cut, editor->text.at + start, end - start);
    editor_replace(editor, start, end, "", 0);
}

static void insert(Editor *editor, const char *text, size_t length)
{
    if (editor->text.count + length <= LONGEST_LINE)
        editor_replace(editor, editor->cursor, editor->cursor, text, length);
}

bool editor_knows(int32_t key)
{
    key &= ~WITH_ALT;
    return key == 'b' || key == 'f' || key == 'd' || key == PRESS_BACKSPACE;
}

void editor_press(Editor *editor, int32_t key)
{
    uint8_t encoded[4];
    switch (key) {
    case PRESS_LEFT:
    case CONTROL('B'): editor->cursor = beside(editor, -1); break;
    case PRESS_RIGHT:
    case CONTROL('F'): editor->cursor = beside(editor, 1); break;
    case WITH_CONTROL | PRESS_LEFT:
    case WITH_ALT | 'b': editor->cursor = past_word(editor, -1); break;
    case WITH_CONTROL | PRESS_RIGHT:
    case WITH_ALT | 'f': editor->cursor = past_word(editor, 1); break;
    case PRESS_HOME:
    case CONTROL('A'): editor->cursor = 0; break;
    case PRESS_END:
    case CONTROL('E'): editor->cursor = editor->text.count; break;
    case PRESS_BACKSPACE: editor_replace(editor, beside(editor, -1), editor->cursor, "", 0); break;
    case PRESS_DELETE:
    case CONTROL('D'): editor_replace(editor, editor->cursor, beside(editor, 1), "", 0); break;
    case CONTROL('U'): cut(editor, 0, editor->cursor); break;
    case CONTROL('K'): cut(editor, editor->cursor, editor->text.count); break;
    case WITH_ALT | PRESS_BACKSPACE:
    case CONTROL('W'): cut(editor, past_word(editor, -1), editor->cursor); break;
    case WITH_ALT | 'd': cut(editor, editor->cursor, past_word(editor, 1)); break;
    case CONTROL('Y'): insert(editor, buffer_text(&editor->cut), editor->cut.count); break;
    default:
        if (key >= ' ' && key < KEYS_SPECIAL)
            insert(editor, (const char *)encoded, (size_t)utf8proc_encode_char(key, encoded));
    }
}

int editor_draw(const Editor *editor, Canvas canvas, const char *label)
{
    char *before = formatted("%.*s", (int)editor->cursor, buffer_text(&editor->text));
    int x = canvas_text(canvas, 0, 0, INK_KEY, label), cursor = text_columns(before),
        hidden = MAX(x + cursor + 2 - canvas.width, 0);
    free(before);
    canvas_text(canvas_part(canvas, (Box){x, 0, canvas.width - x, 1}), -hidden, 0, INK_PLAIN,
                buffer_text(&editor->text));
    return x + cursor - hidden;
}

void editor_free(Editor *editor)
{
    list_free(&editor->text);
    list_free(&editor->cut);
}
