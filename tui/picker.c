#include "tui/picker.h"

#include <ctype.h>

#include "core/base/text.h"

enum { MOST_ROWS = 12, LONGEST_MATCHED = 512, NO_MATCH = INT32_MIN };

typedef struct {
    const char *label;
    Choice choice;
    int score;
    size_t order;
} Entry;

typedef LIST(Entry) Entries;

static bool begins_word(const char *label, const char *at)
{
    return at == label || !isalnum((unsigned char)at[-1]) ||
           (isupper((unsigned char)*at) && islower((unsigned char)at[-1]));
}

/* Takes each letter of the query as early as it comes. Runs of letters and the starts of words count most. */
static int score_from(const char *label, const char *at, const char *query, uint8_t *inks)
{
    enum { IN_RUN = 8, AT_WORD = 6 };
    int score = 0;
    for (const char *previous = NULL; *query; query++) {
        if (*query == ' ')
            continue;
        while (*at && tolower((unsigned char)*at) != tolower((unsigned char)*query))
            at++;
        if (!*at)
            return NO_MATCH;
        score += (previous ? (at == previous + 1 ? IN_RUN : -1) : 0) + (begins_word(label, at) ? AT_WORD : 0);
        if (inks)
            inks[at - label] = INK_CHANGED;
        previous = at++;
    }
    return score;
}

/* `inks` may be NULL. */
static int score_of(const char *label, const char *query, uint8_t *inks)
{
    const char *best = label;
    int best_score = score_from(label, label, query, NULL);
    for (const char *at = label; *at && best_score != NO_MATCH && at < label + LONGEST_MATCHED; at++) {
        int score = tolower((unsigned char)*at) == tolower((unsigned char)*query)
                        ? score_from(label, at, query, NULL)
                        : NO_MATCH;
        best = score > best_score ? at : best;
        best_score = MAX(score, best_score);
    }
    return inks ? score_from(label, best, query, inks) : best_score;
}

static int compare(const void *first, const void *second)
{
    const Entry *a = first, *b = second;
    return a->score != b->score ? ORDER(b->score, a->score) : ORDER(a->order, b->order);
}

static void offer(Entries *entries, const char *query, const char *label, Choice choice)
{
    int score = score_of(label, query, NULL);
    if (score != NO_MATCH)
        list_push(entries, {label, choice, score, entries->count});
}

/* Kernels without lines, of which a library has hundreds, are offered only when there are no others. */
static size_t candidate_count(const Picker *picker, const Ui *ui, const Texts *history)
{
    const Catalogue *catalogue = &ui->worker->catalogue;
    size_t with_lines = 0;
    EACH (landmark, catalogue)
        with_lines += landmark->line.file != NULL;
    return picker->kind == PICK_HISTORY ? history->count : with_lines ? with_lines : catalogue->count;
}

/* The best first. */
static Entries matching(const Picker *picker, const Ui *ui, const Texts *history)
{
    const char *query = buffer_text(&picker->query.text);
    Entries entries = {0};
    size_t count = candidate_count(picker, ui, history);
    for (size_t i = picker->kind == PICK_HISTORY ? count : 0; i--;) {
        bool is_new = true;
        EACH (entry, &entries)
            is_new &= strcmp(entry->label, history->at[i]) != 0;
        if (is_new)
            offer(&entries, query, history->at[i], (Choice){.command = history->at[i]});
    }
    for (size_t i = 0; picker->kind == PICK_CODE && i < count; i++) {
        Landmark landmark = ui->worker->catalogue.at[i];
        offer(&entries, query,
              landmark.name        ? landmark.name
              : strchr(query, '/') ? landmark.line.file
                                   : base_name(landmark.line.file),
              (Choice){.landmark = landmark});
    }
    list_sort(&entries, compare);
    return entries;
}

void picker_open(Picker *picker, PickKind kind, const char *query)
{
    *picker = (Picker){.kind = kind, .query = picker->query};
    editor_set(&picker->query, query);
}

bool picker_press(Picker *picker, const Ui *ui, const Texts *history, Press press, Choice *choice)
{
    switch (press.key) {
    case PRESS_CLICK:
        picker->selected =
            box_holds(picker->rows, press.x, press.y) ? picker->top + press.y - picker->rows.y : INT32_MAX;
        break;
    case PRESS_ENTER: break;
    case PRESS_ESCAPE:
    case CONTROL('C'):
    case CONTROL('G'): picker->kind = PICK_NOTHING; return false;
    case PRESS_UP:
    case PRESS_WHEEL_UP:
    case PRESS_BACK_TAB:
    case CONTROL('P'): picker->selected = MAX(picker->selected - 1, 0); return false;
    case PRESS_DOWN:
    case PRESS_WHEEL_DOWN:
    case '\t':
    case CONTROL('R'):
    case CONTROL('N'): picker->selected++; return false;
    case PRESS_PAGE_UP: picker->selected = MAX(picker->selected - MOST_ROWS, 0); return false;
    case PRESS_PAGE_DOWN: picker->selected += MOST_ROWS; return false;
    default:
        editor_press(&picker->query, press.key);
        picker->selected = 0;
        return false;
    }
    Entries entries = matching(picker, ui, history);
    size_t index = press.key == PRESS_ENTER ? MIN((size_t)picker->selected, entries.count - 1)
                                            : (size_t)picker->selected;
    bool chosen = index < entries.count;
    if (chosen)
        *choice = entries.at[index].choice;
    picker->kind = PICK_NOTHING;
    list_free(&entries);
    return chosen;
}

static void draw_entry(const Entry *entry, const char *query, Canvas canvas, int y)
{
    enum { LABEL_COLUMN = 11 };
    const Landmark *landmark = &entry->choice.landmark;
    uint8_t *inks = allocate(strlen(entry->label), 1);
    score_of(entry->label, query, inks);
    if (!entry->choice.command)
        canvas_text(canvas, 2, y, landmark->is_kernel ? INK_CUDA : INK_DIM,
                    landmark->is_kernel ? "kernel"
                    : landmark->name    ? "function"
                                        : "file");
    int x = canvas_inked(canvas, entry->choice.command ? 2 : LABEL_COLUMN, y, inks, entry->label) + 2;
    if (landmark->line.file && landmark->name)
        canvas_print(canvas, x, y, INK_DIM, "%s:%u", base_name(landmark->line.file), landmark->line.number);
    else if (landmark->line.file && entry->label != landmark->line.file)
        canvas_print(canvas, x, y, INK_DIM, "%.*s", (int)(entry->label - landmark->line.file),
                     landmark->line.file);
    free(inks);
}

static const char *why_empty(const Picker *picker, const Ui *ui, const Texts *history)
{
    if (candidate_count(picker, ui, history))
        return "nothing matches";
    if (picker->kind == PICK_HISTORY)
        return "no command has been typed yet";
    return ui->worker->busy ? "the list comes when the program stops"
                            : "no device code is loaded: `start` loads it";
}

int picker_draw(Picker *picker, const Ui *ui, const Texts *history, Canvas above, Canvas canvas)
{
    Entries entries = matching(picker, ui, history);
    size_t all = candidate_count(picker, ui, history);
    int count = (int)entries.count, height = CLAMP((int)MIN(all, MOST_ROWS), 1, above.height - 2);
    Box box = {0, above.height - height - 2, above.width, height + 2};
    Canvas inside = canvas_overlay(above, box);
    picker->rows = (Box){1, box.y + 2, inside.width, height};
    picker->selected = CLAMP(picker->selected, 0, count - 1);
    picker->top = scroll_to(picker->top, picker->selected, height, count, 1);
    int x =
        canvas_text(above, 1, box.y, INK_ACTIVE_TITLE,
                    picker->kind == PICK_HISTORY ? " earlier commands " : " kernels, files and functions ");
    canvas_print(above, x, box.y, INK_DIM, " %d of %zu: ↑↓ choose, Enter takes, Escape leaves ", count, all);
    for (int y = 0; entries.at && y < height && picker->top + y < count; y++)
        draw_entry(&entries.at[picker->top + y], buffer_text(&picker->query.text), inside, y);
    if (count) {
        canvas_put(inside, 0, picker->selected - picker->top, U'▸', INK_BOLD);
        canvas_shade_row(inside, picker->selected - picker->top, SHADE_CURSOR);
    } else {
        canvas_fit(inside, 2, 0, INK_DIM, why_empty(picker, ui, history));
    }
    list_free(&entries);
    return editor_draw(&picker->query, canvas, "> ");
}
