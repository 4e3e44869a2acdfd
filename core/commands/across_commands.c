/* Commands that make a table of threads by expressions. */
#include "core/base/draft.h"
#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/csv.h"
#include "core/commands/gather.h"
#include "core/commands/query.h"
#include "core/commands/thread_json.h"
#include "core/eval/spread.h"

static void say_rows(const Columns *columns, TableRows rows, Answer *answer)
{
    const Column *first = columns->at[0];
    Coordinates known = {.grid = first->grid};
    json_t *array = put_array(answer->json, "values");
    for (size_t row = 0; row < rows.count; row++) {
        uint32_t index = table_row_index(&rows, row);
        ThreadId id = thread_id(column_thread(first, index));
        json_t *object = append_thread(array, &known, id),
               *cells = columns->count > 1 ? put_array(object, "columns") : NULL;
        put_sample(object, &first->samples[index]);
        describe_thread(&answer->text, first->grid, id);
        EACH (column, columns) {
            const Sample *sample = &(*column)->samples[index];
            say(answer, sample->absent ? "  <%s>" : "  %s", sample->text);
            if (cells)
                put_sample(append_object(cells), sample);
        }
        say(answer, "\n");
    }
    coordinates_free(&known);
}

static void say_spreads(const Columns *columns, Answer *answer)
{
    Arena arena = {0};
    EACH (each, columns) {
        const Column *column = *each;
        Spread spread = spread_of(column, &arena);
        Buffer text = {0};
        spread_describe(&spread, &text);
        if (each == columns->at) {
            put_text(answer->json, "type", column->type);
            put_text(answer->json, "spread", buffer_text(&text));
        }
        say(answer, "%s in %zu thread%s: %s\n", column->question.text, column->live, plural(column->live),
            buffer_text(&text));
        list_free(&text);
    }
    arena_free(&arena);
}

static bool read_table(Session *session, const ThreadTable *table, Columns *columns, Error *error)
{
    if (!table->expressions.count)
        return fail(error, "there is no table yet: make one, as with `across block i, sum`");
    EACH (text, &table->expressions) {
        Question question = {.text = *text, .letter = table->letter};
        Column *column = gather_tried(session, table->span, question, error);
        if (!column)
            return false;
        list_push(columns, column);
    }
    return gather_read(session, columns, error);
}

/* Takes over the table, and keeps it if it can be read. */
static bool show_table(Session *session, ThreadTable table, Answer *answer)
{
    Inspection *inspection = &session->inspection;
    Columns columns = {0};
    bool read = read_table(session, &table, &columns, &answer->error);
    if (read) {
        if (!inspection->on_screen)
            say_rows(&columns, table_rows(&table, &columns), answer);
        say_spreads(&columns, answer);
        ThreadTable old = inspection->table;
        inspection->table = table;
        table = old;
        inspection_open_panel(inspection, PANEL_TABLE);
    }
    texts_free(&table.expressions);
    columns_release(&columns);
    return read;
}

static bool across(Session *session, const char *arguments, Answer *answer)
{
    ThreadTable table = {0};
    if (!take_format(&arguments, &table.letter, answer))
        return false;
    if (!take_span(&arguments, &table.span) || !*arguments)
        return refuse(answer, "say `warp`, `block` or `grid` and an expression, as in `across block sum`");
    table.expressions = split_at_commas(arguments);
    return show_table(session, table, answer);
}

static ThreadTable copy_of(const ThreadTable *table)
{
    ThreadTable copy = *table;
    copy.expressions = (Texts){0};
    EACH (text, &table->expressions)
        list_push(&copy.expressions, formatted("%s", *text));
    return copy;
}

static size_t column_number(const ThreadTable *table, const char *text)
{
    EACH (known, &table->expressions)
        if (strcmp(*known, text) == 0)
            return (size_t)(known - table->expressions.at) + 1;
    return 0;
}

static bool add_column(Session *session, const char *arguments, Answer *answer)
{
    ThreadTable table = copy_of(&session->inspection.table);
    if (*arguments && !column_number(&table, arguments))
        list_push(&table.expressions, formatted("%s", arguments));
    return show_table(session, table, answer);
}

static bool take_column(const ThreadTable *table, const char *arguments, uint64_t *number, Answer *answer)
{
    if ((*number = column_number(table, arguments)) || strcmp(arguments, "thread") == 0)
        return true;
    return (take_number(&arguments, number) && !*arguments && *number <= table->expressions.count) ||
           refuse(answer, "the table has no such column: give its expression, or its number from 1");
}

static bool remove_column(Session *session, const char *arguments, Answer *answer)
{
    ThreadTable *table = &session->inspection.table;
    uint64_t number;
    if (!take_column(table, arguments, &number, answer))
        return false;
    if (!number)
        return refuse(answer, "the threads' own column stays");
    free(table->expressions.at[number - 1]);
    list_remove(&table->expressions, &table->expressions.at[number - 1]);
    table->descending &= table->sorted_by != number;
    table->sorted_by = table->sorted_by == number ? 0 : table->sorted_by - (table->sorted_by > number);
    if (!table->expressions.count && session->inspection.panel == PANEL_TABLE)
        session->inspection.panel = PANEL_NONE;
    return true;
}

static bool sort_table(Session *session, const char *arguments, Answer *answer)
{
    uint64_t number;
    if (!take_column(&session->inspection.table, arguments, &number, answer))
        return false;
    ThreadTable table = copy_of(&session->inspection.table);
    table.descending = table.sorted_by == number && !table.descending;
    table.sorted_by = number;
    return show_table(session, table, answer);
}

static bool save_csv(const char *path, const Columns *columns, TableRows rows, Answer *answer)
{
    Draft draft;
    if (!draft_open(&draft, path, &answer->error))
        return false;
    csv_write(draft.file, columns, rows);
    if (!draft_commit(&draft, &answer->error))
        return false;
    put_number(answer->json, "rows", rows.count);
    say(answer, "wrote %zu row%s to %s\n", rows.count, plural(rows.count), path);
    return true;
}

static bool export_table(Session *session, const char *arguments, Answer *answer)
{
    const ThreadTable *table = &session->inspection.table;
    Columns columns = {0};
    bool saved = read_table(session, table, &columns, &answer->error) &&
                 save_csv(arguments, &columns, table_rows(table, &columns), answer);
    columns_release(&columns);
    return saved;
}

const Command across_commands[] = {
    {"across", "", "[/FORMAT] warp|block|grid EXPR[, EXPR...]",
     "show a table of the values in every live thread", across, false},
    {"table add", "", "[EXPR]", "add a column to the table; alone, show it again", add_column, false},
    {"table remove", "", "COLUMN", "take one away", remove_column, false},
    {"table sort", "", "COLUMN|thread", "sort it; again, the other way", sort_table, false},
    {"table export", "", "FILE", "write it as CSV", export_table, false},
    {0},
};
