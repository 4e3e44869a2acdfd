#include "core/eval/inspection.h"

const char *const span_names[SPAN_COUNT] = {
    [SPAN_BLOCK] = "block", [SPAN_WARP] = "warp", [SPAN_GRID] = "grid"};

void inspection_free(Inspection *inspection)
{
    EACH (display, &inspection->displays)
        expression_free(display->expression);
    list_free(&inspection->displays);
    free(inspection->colour);
    free(inspection->found.text);
    list_free(&inspection->found.threads);
    texts_free(&inspection->table.expressions);
    expression_free(inspection->memory);
    expression_free(inspection->access);
    inspection_forget_values(inspection);
}

FoundThreads *found_threads_begin(FoundThreads *found, const char *text, uint64_t stops)
{
    free(found->text);
    list_free(&found->threads);
    *found = (FoundThreads){.text = text ? formatted("%s", text) : NULL, .stops = stops};
    return found;
}

int found_threads_order(const void *left, const void *right)
{
    const ThreadId *a = left, *b = right;
    return a->block != b->block ? ORDER(a->block, b->block) : ORDER(a->thread, b->thread);
}

void inspection_open_panel(Inspection *inspection, Panel panel)
{
    inspection->panel = panel;
    inspection->panels_opened++;
}

void inspection_forget_values(Inspection *inspection)
{
    columns_release(&inspection->columns);
}

static bool same_question(const Question *a, const Question *b)
{
    return a->warps.at == b->warps.at && a->warps.count == b->warps.count && a->letter == b->letter &&
           a->as_truth == b->as_truth && a->local == b->local && a->viewpoint.symbol == b->viewpoint.symbol &&
           a->viewpoint.frame == b->viewpoint.frame && strcmp(a->text, b->text) == 0;
}

/* The oldest go first, but never one that somebody else still holds. */
static void make_room(Columns *columns)
{
    enum { MOST_COLUMNS = 512, MOST_SAMPLES = 1 << 20 };
    size_t samples = 0;
    for (size_t i = columns->count, kept = 0; i--; kept++) {
        samples += columns->at[i]->count;
        if ((kept >= MOST_COLUMNS || samples > MOST_SAMPLES) && columns->at[i]->holders == 1) {
            column_release(columns->at[i]);
            list_remove(columns, &columns->at[i]);
        }
    }
}

Column *inspection_column(Inspection *inspection, Snapshot *snapshot, uint64_t stops, Question question,
                          Error *error)
{
    Columns *columns = &inspection->columns;
    if (columns->count && (columns->at[0]->snapshot != snapshot || inspection->columns_stops != stops))
        inspection_forget_values(inspection);
    inspection->columns_stops = stops;
    EACH (known, columns)
        if (same_question(&(*known)->question, &question))
            return column_hold(*known);
    Column *column = column_new(snapshot, question, error);
    make_room(columns);
    if (column)
        list_push(columns, column);
    return column_hold(column);
}

Warps span_warps(const Snapshot *snapshot, ThreadId focus, Span span)
{
    if (span != SPAN_WARP)
        return (span == SPAN_GRID ? snapshot_grid_warps : snapshot_block_warps)(snapshot, focus);
    const Warp *warp = snapshot_warp(snapshot, focus);
    return (Warps){warp, warp != NULL};
}

TableRows table_rows(const ThreadTable *table, const Columns *columns)
{
    Column *key = columns->at[table->sorted_by ? table->sorted_by - 1 : 0];
    size_t sorted = table->sorted_by ? key->present : key->live;
    return (TableRows){column_order(key, table->sorted_by), key->live, table->descending ? sorted : 0};
}
