#include "tui/prompt.h"

#include "core/base/text.h"
#include "core/commands/command.h"
#include "tui/user_files.h"

enum { KEPT_LINES = 500, LONGEST_KEPT = 2000, MOST_CHOICE_ROWS = 6 };

void prompt_open(Prompt *prompt, const char *text)
{
    prompt->open = true;
    prompt->recalled = prompt->history.count;
    editor_set(&prompt->line, text);
}

static void fill_in(Prompt *prompt, const char *word, size_t length)
{
    editor_replace(&prompt->line, prompt->completion.start, prompt->line.cursor, word, length);
}

/* The first Tab adds what all choices share, and further ones go through them. */
static void complete(Prompt *prompt, Ui *ui, int direction)
{
    Texts *words = &prompt->completion.words;
    if (words->count) {
        int count = (int)words->count;
        prompt->chosen = (MAX(prompt->chosen, direction < 0 ? 0 : -1) + direction + count) % count;
        fill_in(prompt, words->at[prompt->chosen], strlen(words->at[prompt->chosen]));
        return;
    }
    char *typed = formatted("%.*s", (int)prompt->line.cursor, buffer_text(&prompt->line.text));
    prompt->completion = completion_of(ui, typed);
    prompt->chosen = -1;
    free(typed);
    if (!words->count)
        return;
    size_t shared = strlen(words->at[0]);
    EACH (word, words)
        while (strncmp(*word, words->at[0], shared) != 0)
            shared--;
    fill_in(prompt, words->at[0], shared - text_unfinished(words->at[0], shared));
    if (words->count == 1)
        texts_free(words);
}

static void recall(Prompt *prompt, int direction)
{
    size_t count = prompt->history.count;
    if (direction < 0 ? !prompt->recalled : prompt->recalled == count)
        return;
    if (prompt->recalled == count) {
        free(prompt->unfinished);
        prompt->unfinished = formatted("%s", buffer_text(&prompt->line.text));
    }
    prompt->recalled += (size_t)direction;
    editor_set(&prompt->line,
               prompt->recalled < count ? prompt->history.at[prompt->recalled] : prompt->unfinished);
}

/* An empty line repeats a step, as in gdb. */
static const char *enter(Prompt *prompt)
{
    Texts *history = &prompt->history;
    const char *line = buffer_text(&prompt->line.text), *latest = prompt->latest;
    Error ignored;
    prompt->open = false;
    if (command_is_blank(line)) {
        const Command *command = latest ? command_find(&latest, &ignored) : NULL;
        return command && command->repeats ? command->name : NULL;
    }
    if (!history->count || strcmp(line, history->at[history->count - 1]) != 0)
        list_push(history, formatted("%s", line));
    return prompt->latest = history->at[history->count - 1];
}

const char *prompt_press(Prompt *prompt, Ui *ui, int32_t key)
{
    if (key != '\t' && key != PRESS_BACK_TAB)
        texts_free(&prompt->completion.words);
    switch (key) {
    case PRESS_ENTER: return enter(prompt);
    case PRESS_ESCAPE:
    case CONTROL('C'):
    case CONTROL('G'): prompt->open = false; break;
    case '\t': complete(prompt, ui, 1); break;
    case PRESS_BACK_TAB: complete(prompt, ui, -1); break;
    case PRESS_UP:
    case CONTROL('P'): recall(prompt, -1); break;
    case PRESS_DOWN:
    case CONTROL('N'): recall(prompt, 1); break;
    default:
        prompt->open = key != PRESS_BACKSPACE || prompt->line.text.count;
        editor_press(&prompt->line, key);
    }
    return NULL;
}

/* In columns, a page at a time. */
static void draw_choices(const Prompt *prompt, Canvas above)
{
    const Texts *words = &prompt->completion.words;
    int count = (int)words->count, widest = 0;
    EACH (word, words)
        widest = MAX(widest, text_columns(*word));
    int width = MIN(widest + 2, above.width - 2), across = (above.width - 2) / width,
        down = MIN((count + across - 1) / across, MOST_CHOICE_ROWS), page = across * down,
        first = MAX(prompt->chosen, 0) / page * page;
    Canvas inside = canvas_overlay(above, (Box){0, above.height - down - 2, above.width, down + 2});
    for (int i = 0; i < page && first + i < count; i++)
        canvas_fit(canvas_part(inside, (Box){i / down * width, i % down, width - 1, 1}), 1, 0,
                   first + i == prompt->chosen ? INK_ACTIVE_TITLE : INK_PLAIN, words->at[first + i]);
    canvas_print(above, 1, above.height - down - 2, INK_DIM, " %d choices: Tab goes through them ", count);
}

int prompt_draw(const Prompt *prompt, Canvas above, Canvas canvas)
{
    if (prompt->completion.words.count)
        draw_choices(prompt, above);
    return editor_draw(&prompt->line, canvas, ":");
}

static Texts read_history(const char *path)
{
    enum { LARGEST = 2 * KEPT_LINES * LONGEST_KEPT };
    Reader contents;
    if (!path || !map_file(path, &contents))
        return (Texts){0};
    Texts lines = text_lines(reader_of(contents.at, MIN(reader_left(&contents), LARGEST)));
    unmap_file(contents);
    return lines;
}

void prompt_load_history(Prompt *prompt)
{
    char *path = state_path("history");
    prompt->history = read_history(path);
    prompt->inherited = prompt->history.count;
    free(path);
}

/* What is typed for the program may be a secret. */
static bool is_kept(const char *line)
{
    Error ignored;
    const char *rest = line;
    const Command *command = command_find(&rest, &ignored);
    return strlen(line) <= LONGEST_KEPT && !(command && (strcmp(command->name, "input") == 0 ||
                                                         strcmp(command->name, "set environment") == 0));
}

bool prompt_save_history(const Prompt *prompt, Error *error)
{
    char *path = prompt->history.count > prompt->inherited ? state_path("history") : NULL;
    if (!path)
        return true;
    int lock = lock_user_file(path);
    Texts lines = read_history(path);
    Buffer text = {0};
    for (size_t i = prompt->inherited; i < prompt->history.count; i++)
        if (is_kept(prompt->history.at[i]))
            list_push(&lines, formatted("%s", prompt->history.at[i]));
    for (size_t i = lines.count - MIN(lines.count, KEPT_LINES); i < lines.count; i++)
        buffer_print(&text, "%s\n", lines.at[i]);
    bool saved = write_user_file(path, buffer_text(&text), error);
    unlock_user_file(lock);
    list_free(&text);
    texts_free(&lines);
    free(path);
    return saved;
}

void prompt_free(Prompt *prompt)
{
    editor_free(&prompt->line);
    texts_free(&prompt->history);
    texts_free(&prompt->completion.words);
    free(prompt->unfinished);
}
