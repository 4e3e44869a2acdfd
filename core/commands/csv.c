#include "core/commands/csv.h"

#include "core/base/text.h"

static bool looks_like_formula(const char *text)
{
    text = skip_space(text);
    return *text && strchr("=+-@", *text);
}

/* A spreadsheet runs a field that begins like a formula, quoted or not, unless an apostrophe comes first. One
 * that expects semicolons or tabs between fields begins a field after each, whatever the quotes say. */
static void add_field(Buffer *out, const char *text)
{
    char *end;
    Buffer safe = {0};
    text_add_safe(&safe, text, strlen(text));
    text = buffer_text(&safe);
    (void)strtod(text, &end);
    bool is_number = !*end && strspn(text, "-+.0123456789e") == safe.count;
    bool quoted = strpbrk(text, ",;\"\n\t");
    buffer_add_text(out, quoted ? ",\"" : ",");
    if (!is_number && looks_like_formula(text))
        buffer_add_text(out, "'");
    for (; *text; text++) {
        buffer_add(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
        if (strchr(";\t\n", *text) && looks_like_formula(text + 1 + strspn(text + 1, "\"")))
            buffer_add_text(out, "'");
    }
    buffer_add_text(out, quoted ? "\"" : "");
    list_free(&safe);
}

void csv_write(FILE *file, const Columns *columns, TableRows rows)
{
    const Column *first = columns->at[0];
    Buffer line = {0};
    buffer_add_text(&line, "block_x,block_y,block_z,thread_x,thread_y,thread_z");
    EACH (column, columns)
        add_field(&line, (*column)->question.text);
    fprintf(file, "%s\n", buffer_text(&line));
    for (size_t row = 0; row < rows.count; row++) {
        uint32_t index = table_row_index(&rows, row);
        ThreadId id = thread_id(column_thread(first, index));
        Dim3 block = dim3_unflatten(id.block, first->grid->blocks),
             thread = dim3_unflatten(id.thread, first->grid->threads);
        buffer_cut(&line, 0);
        buffer_print(&line, "%u,%u,%u,%u,%u,%u", block.x, block.y, block.z, thread.x, thread.y, thread.z);
        EACH (column, columns)
            add_field(&line, (*column)->samples[index].absent ? "" : (*column)->samples[index].text);
        fprintf(file, "%s\n", buffer_text(&line));
    }
    list_free(&line);
}
