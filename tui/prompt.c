#include "tui/prompt.h"

#include <ctype.h>
#include <utf8proc.h>

#include "core/base/text.h"
#include "core/commands/command.h"
#include "tui/terminal.h"

static void replace(Prompt *prompt, size_t start, size_t end, const char *with, size_t length)
{
    Buffer text = {0};
    buffer_add(&text, prompt->text.at, start);
    buffer_add(&text, with, length);
    buffer_add_text(&text, buffer_text(&prompt->text) + end);
    list_free(&prompt->text);
    prompt->text = text;
    prompt->cursor = start + length;
}

static void set_text(Prompt *prompt, const char *text)
{
    replace(prompt, 0, prompt->text.count, text, strlen(text));
}

void prompt_open(Prompt *prompt, const char *text)
{
    prompt->open = true;
    prompt->recalled = prompt->history.count;
    set_text(prompt, text);
}

/* The start of the character before or after the cursor. */
static size_t beside(const Prompt *prompt, int direction)
{
    size_t at = prompt->cursor;
    while (direction < 0 ? at > 0 : at < prompt->text.count) {
        at += (size_t)direction;
        if ((prompt->text.at[at] & 0xc0) != 0x80)
            break;
    }
    return at;
}

static size_t word_start(const Prompt *prompt)
{
    size_t at = prompt->cursor;
    while (at && (isalnum((unsigned char)prompt->text.at[at - 1]) || prompt->text.at[at - 1] == '_'))
        at--;
    return at;
}

/* What all candidates so far have in common. */
typedef struct {
    const char *typed, *first;
    size_t typed_length, shared, count;
} Completion;

static void offer(Completion *completion, const char *candidate)
{
    if (strncmp(candidate, completion->typed, completion->typed_length) != 0)
        return;
    if (!completion->count++) {
        completion->first = candidate;
        completion->shared = strlen(candidate);
    }
    while (strncmp(candidate, completion->first, completion->shared) != 0)
        completion->shared--;
}

static void complete(Prompt *prompt, const Scene *scene)
{
    Completion completion = {.typed = buffer_text(&prompt->text), .typed_length = prompt->cursor};
    for (const Topic *topic = command_topics; topic->title; topic++)
        for (const Command *command = topic->commands; command->name; command++)
            offer(&completion, command->name);
    bool is_command = completion.count;
    size_t start = is_command ? 0 : word_start(prompt);
    if (!is_command) {
        completion =
            (Completion){.typed = buffer_text(&prompt->text) + start, .typed_length = prompt->cursor - start};
        EACH (row, &scene->variables)
            if (!row->depth)
                offer(&completion, row->name);
    }
    if (completion.count)
        replace(prompt, start, prompt->cursor, completion.first, completion.shared);
    if (is_command && completion.count == 1)
        replace(prompt, prompt->cursor, prompt->cursor, " ", 1);
}

static void recall(Prompt *prompt, int direction)
{
    if (direction < 0 ? !prompt->recalled : prompt->recalled == prompt->history.count)
        return;
    prompt->recalled += (size_t)direction;
    set_text(prompt, prompt->recalled < prompt->history.count ? prompt->history.at[prompt->recalled] : "");
}

/* An empty line repeats a step, as in gdb. */
static const char *enter(Prompt *prompt)
{
    const char *last = prompt->history.count ? prompt->history.at[prompt->history.count - 1] : "",
               *line = buffer_text(&prompt->text);
    prompt->open = false;
    if (!command_is_blank(line))
        return strcmp(line, last) == 0 ? last : *list_push(&prompt->history, formatted("%s", line));
    Error ignored;
    const Command *command = command_find(&last, &ignored);
    return command && command->repeats ? command->name : NULL;
}

static void delete_word(Prompt *prompt)
{
    size_t end = prompt->cursor;
    while (prompt->cursor && word_start(prompt) == prompt->cursor)
        prompt->cursor--;
    replace(prompt, word_start(prompt), end, "", 0);
}

const char *prompt_press(Prompt *prompt, const Scene *scene, int32_t key)
{
    uint8_t encoded[4];
    switch (key) {
    case PRESS_ENTER: return enter(prompt);
    case PRESS_ESCAPE:
    case CONTROL('C'):
    case CONTROL('G'): prompt->open = false; break;
    case '\t': complete(prompt, scene); break;
    case PRESS_UP:
    case CONTROL('P'): recall(prompt, -1); break;
    case PRESS_DOWN:
    case CONTROL('N'): recall(prompt, 1); break;
    case PRESS_LEFT:
    case CONTROL('B'): prompt->cursor = beside(prompt, -1); break;
    case PRESS_RIGHT:
    case CONTROL('F'): prompt->cursor = beside(prompt, 1); break;
    case PRESS_HOME:
    case CONTROL('A'): prompt->cursor = 0; break;
    case PRESS_END:
    case CONTROL('E'): prompt->cursor = prompt->text.count; break;
    case PRESS_BACKSPACE:
        prompt->open = prompt->text.count;
        replace(prompt, beside(prompt, -1), prompt->cursor, "", 0);
        break;
    case PRESS_DELETE:
    case CONTROL('D'): replace(prompt, prompt->cursor, beside(prompt, 1), "", 0); break;
    case CONTROL('U'): replace(prompt, 0, prompt->cursor, "", 0); break;
    case CONTROL('K'): buffer_cut(&prompt->text, prompt->cursor); break;
    case CONTROL('W'): delete_word(prompt); break;
    default:
        if (key >= ' ' && key < KEYS_SPECIAL)
            replace(prompt, prompt->cursor, prompt->cursor, (const char *)encoded,
                    (size_t)utf8proc_encode_char(key, encoded));
    }
    return NULL;
}

int prompt_draw(const Prompt *prompt, Canvas canvas)
{
    char *before = formatted("%.*s", (int)prompt->cursor, buffer_text(&prompt->text));
    int cursor = text_columns(before), hidden = MAX(cursor + 3 - canvas.width, 0);
    free(before);
    canvas_put(canvas, 0, 0, ':', INK_KEY);
    canvas_text(canvas_part(canvas, (Box){1, 0, canvas.width - 1, 1}), -hidden, 0, INK_PLAIN,
                buffer_text(&prompt->text));
    return 1 + cursor - hidden;
}

void prompt_free(Prompt *prompt)
{
    list_free(&prompt->text);
    texts_free(&prompt->history);
}
