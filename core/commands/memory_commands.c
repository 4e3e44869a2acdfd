/* Commands that show memory and registers. */
#include <inttypes.h>

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/examine.h"
#include "core/commands/query.h"
#include "core/commands/thread_json.h"
#include "core/eval/access.h"
#include "core/eval/matrix.h"
#include "core/eval/registers.h"

static void say_matrix(const Matrix *matrix, Answer *answer)
{
    json_t *rows = put_array(answer->json, "rows");
    for (uint64_t row = 0; row < matrix->window.rows; row++) {
        json_t *cells = json_array();
        json_array_append_new(rows, cells);
        say(answer, "[%" PRIu64 "]", row);
        const Sample *cell;
        for (uint64_t column = 0; (cell = matrix_cell(matrix, row, column)); column++) {
            put_sample(append_object(cells), cell);
            say(answer, cell->absent ? "\t<%s>" : "\t%s", cell->text);
        }
        say(answer, "%s\n", matrix->window.columns < matrix->columns ? "\t..." : "");
    }
    say(answer, "%s", matrix->window.rows < matrix->rows ? "...\n" : "");
}

static bool show_matrix(Session *session, const Expression *expression, uint64_t columns, Answer *answer)
{
    enum { SHOWN = 64 };
    Stack stack;
    Context context;
    Matrix matrix;
    bool on_screen = session->inspection.on_screen;
    if (!session_context(session, &stack, &context, &answer->error))
        return false;
    Window window = {.rows = on_screen ? 0 : SHOWN, .columns = SHOWN};
    bool read = matrix_read(&context, expression, columns, window, &matrix, &stack.arena, &answer->error);
    if (read) {
        put_text(answer->json, "type", matrix.type);
        put_text(answer->json, "space", space_name(matrix.space));
        put_address(answer->json, "address", matrix.address);
        say(answer, "%s at 0x%" PRIx64 " in %s memory\n", matrix.type, matrix.address,
            space_name(matrix.space));
        if (!on_screen)
            say_matrix(&matrix, answer);
    }
    stack_close(&stack);
    return read;
}

static bool memory(Session *session, const char *arguments, Answer *answer)
{
    Inspection *inspection = &session->inspection;
    Texts parts = split_at_commas(arguments);
    const char *width = parts.count == 2 ? parts.at[1] : "";
    uint64_t columns = 0;
    Expression *expression = NULL;
    if (!*arguments || parts.count > 2 ||
        (parts.count == 2 && (!take_number(&width, &columns) || *width || !columns || columns > INT32_MAX)))
        (void)refuse(answer,
                     "give a pointer or an array, and for a matrix its width, as in `memory out, 16`");
    else
        expression = expression_parse(parts.at[0], &answer->error);
    texts_free(&parts);
    if (!expression || !show_matrix(session, expression, columns, answer)) {
        expression_free(expression);
        return false;
    }
    expression_free(inspection->memory);
    inspection->memory = expression;
    inspection->memory_columns = columns;
    inspection_open_panel(inspection, PANEL_MEMORY);
    return true;
}

static void say_touches(const Access *access, Answer *answer)
{
    json_t *array = put_array(answer->json, "lanes");
    EACH_LANE (lane, access->lanes) {
        const Touch *touch = &access->touches[lane];
        json_t *object = append_object(array);
        put_number(object, "lane", lane);
        say(answer, "lane %-2u ", lane);
        if (touch->absent) {
            put_text(object, "unavailable", touch->absent);
            say(answer, "<%s>\n", touch->absent);
            continue;
        }
        put_text(object, "space", space_name(touch->space));
        put_address(object, "address", touch->address);
        say(answer, "%s 0x%" PRIx64, space_name(touch->space), touch->address);
        if (touch->space == SPACE_SHARED) {
            put_number(object, "bank", bank_of(touch->address));
            say(answer, " bank %u", bank_of(touch->address));
        }
        say(answer, "\n");
    }
}

static bool show_access(Session *session, const Expression *expression, Answer *answer)
{
    Stack stack;
    Context context;
    Access access;
    if (!session_context(session, &stack, &context, &answer->error))
        return false;
    bool studied = access_study(&context, viewpoint_of(&context.frame, session->frame), expression, &access,
                                &stack.arena, &answer->error);
    if (studied && !session->inspection.on_screen)
        say_touches(&access, answer);
    if (studied && access.ways) {
        put_number(answer->json, "conflict_ways", access.ways);
        put_number(answer->json, "wavefronts", access.wavefronts);
    }
    if (studied && access.sectors) {
        put_number(answer->json, "sectors", access.sectors);
        put_number(answer->json, "least_sectors", access.least_sectors);
    }
    if (studied) {
        put_text(answer->json, "explanation", access.verdict);
        say(answer, "%s\n", access.verdict);
    }
    stack_close(&stack);
    return studied;
}

static bool study_access(Session *session, const char *arguments, Answer *answer)
{
    if (!*arguments)
        return refuse(answer, "give an access, as in `access tile[threadIdx.x][k]`");
    Expression *expression = expression_parse(arguments, &answer->error);
    if (!expression || !show_access(session, expression, answer)) {
        expression_free(expression);
        return false;
    }
    expression_free(session->inspection.access);
    session->inspection.access = expression;
    inspection_open_panel(&session->inspection, PANEL_ACCESS);
    return true;
}

static void say_register(const RegisterRow *row, json_t *array, Answer *answer)
{
    json_t *object = append_object(array);
    char text[24];
    snprintf(text, sizeof text, "0x%" PRIx64, row->value);
    put_text(object, "name", row->name);
    put_text(object, row->absent ? "unavailable" : "value", row->absent ? row->absent : text);
    if (row->absent)
        say(answer, "%-5s <%s>", row->name, row->absent);
    else if (row->value > UINT32_MAX)
        say(answer, "%-5s %s", row->name, text);
    else
        say(answer, "%-5s %-11s %d", row->name, text, (int32_t)row->value);
    if (row->holds) {
        put_text(object, "holds", row->holds);
        say(answer, "  (%s)", row->holds);
    }
    say(answer, "\n");
}

static bool say_registers(const RegisterRows *rows, const char *names, Answer *answer)
{
    json_t *array = put_array(answer->json, "registers");
    for (size_t i = 0; !*names && i < rows->count; i++)
        say_register(&rows->at[i], array, answer);
    while (*names) {
        const RegisterRow *row = rows->at, *end = row ? row + rows->count : NULL;
        names += *names == '$';
        while (row < end && !take_word(&names, row->name))
            row++;
        if (row == end)
            return refuse(answer, "the thread has no register `%.*s`", (int)strcspn(names, " "), names);
        say_register(row, array, answer);
    }
    return true;
}

static bool info_registers(Session *session, const char *arguments, Answer *answer)
{
    Stack stack;
    Context context;
    if (!session_context(session, &stack, &context, &answer->error))
        return false;
    RegisterRows rows = registers_list(&context, true, &stack.arena);
    bool known = say_registers(&rows, arguments, answer);
    list_free(&rows);
    stack_close(&stack);
    return known;
}

static bool toggle_registers(Session *session, const char *arguments, Answer *answer)
{
    Inspection *inspection = &session->inspection;
    if (!inspection->on_screen)
        return info_registers(session, arguments, answer);
    inspection_open_panel(inspection, inspection->panel == PANEL_REGISTERS ? PANEL_NONE : PANEL_REGISTERS);
    return true;
}

const Command memory_commands[] = {
    {"x", "", "[/COUNT FORMAT SIZE] ADDRESS",
     "show raw memory; formats are print's and s, sizes b, h, w and g", examine, false},
    {"memory", "", "EXPR[, COLUMNS]", "show what a pointer or array holds, as a list or a matrix", memory,
     false},
    {"access", "", "EXPR", "show each lane's address, with bank conflicts or sectors", study_access, false},
    {"info registers", "", "[NAME...]", "show the frame's registers", info_registers, false},
    {"registers", "", "", "open or close the registers pane", toggle_registers, false},
    {0},
};
