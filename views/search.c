#include "views/search.h"

#include <utf8proc.h>

#include "core/base/text.h"

static bool has_capital(const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        int32_t character = text_next(&text, end);
        if (utf8proc_tolower(character) != character)
            return true;
    }
    return false;
}

static bool begins_in_any_case(const char *text, const char *end, const char *pattern,
                               const char *pattern_end)
{
    while (pattern < pattern_end)
        if (text == end || utf8proc_tolower(text_next(&text, end)) != text_next(&pattern, pattern_end))
            return false;
    return true;
}

static const char *find(const char *text, const char *end, const char *pattern)
{
    const char *pattern_end = pattern + strlen(pattern);
    if (has_capital(pattern))
        return memmem(text, (size_t)(end - text), pattern, strlen(pattern));
    for (; text < end; text_next(&text, end))
        if (begins_in_any_case(text, end, pattern, pattern_end))
            return text;
    return NULL;
}

bool search_from(Ui *ui, int row, int direction)
{
    int rows = source_line_count(ui);
    Viewport *port = &ui->ports[PANE_SOURCE];
    ui->search.shown = true;
    for (int tried = 0; tried < rows && *ui->search.pattern; tried++, row += direction) {
        row = (row + rows) % rows;
        const char *line = ui->scene->source->lines.at[row],
                   *match = find(line, line + strlen(line), ui->search.pattern);
        if (!match)
            continue;
        char *before = formatted("%.*s", (int)(match - line), line);
        int column = text_columns(before), room = source_code_columns(ui);
        free(before);
        source_show_row(ui, row);
        port->left = column + text_columns(ui->search.pattern) < room ? 0 : MAX(column - room / 3, 0);
        return true;
    }
    return false;
}

void search_mark(const Ui *ui, const char *line, uint8_t *inks)
{
    const char *pattern = ui->search.pattern, *end = line + strlen(line);
    for (const char *at = line; ui->search.shown && *pattern && (at = find(at, end, pattern));) {
        size_t length = MIN(strlen(pattern), (size_t)(end - at));
        memset(inks + (at - line), INK_MATCH, length);
        at += length;
    }
}
