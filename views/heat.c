#include "views/heat.h"

#include <math.h>

_Static_assert((int)LEVELS == (int)HEAT_COLOURS && (int)FEW_VALUES <= (int)MARK_COLOURS, "an ink for each");

static bool has_categories(const Spread *spread)
{
    return spread->value_count <= FEW_VALUES || !spread->extent.least;
}

Ink heat_ink(const Extent *extent, const Sample *sample)
{
    if (!sample->is_number)
        return sample->absent ? INK_DIM : INK_PLAIN;
    return sample_is_finite(sample) ? (Ink)(INK_HEAT + extent_level(extent, sample->number)) : INK_ALARM;
}

Swatch swatch_of(const Spread *spread, const Sample *sample)
{
    if (sample->absent)
        return (Swatch){'?', INK_DIM};
    if (sample->is_number && !isfinite(sample->number))
        return (Swatch){isnan(sample->number) ? '!' : sample->number > 0 ? '+' : '-', INK_ALARM};
    if (sample->is_number && !has_categories(spread))
        return (Swatch){'0' + (int32_t)extent_level(&spread->extent, sample->number),
                        heat_ink(&spread->extent, sample)};
    for (size_t i = 0; i < MIN(spread->value_count, FEW_VALUES); i++)
        if (strcmp(spread->values[i]->text, sample->text) == 0)
            return (Swatch){'0' + (int32_t)i, (Ink)(INK_MARK + i)};
    return (Swatch){'*', INK_PLAIN};
}

static int draw_bound(Canvas canvas, int x, int y, const char *label, const Sample *bound)
{
    enum { LONGEST = 9 };
    x = canvas_text(canvas, x, y, INK_DIM, label);
    if (strlen(bound->text) > LONGEST && strchr(bound->text, '.'))
        return canvas_print(canvas, x, y, INK_PLAIN, "%.3Lg", bound->number);
    return canvas_fit(canvas, x, y, INK_PLAIN, bound->text);
}

int draw_heat_scale(Canvas canvas, int x, int y, const Extent *extent)
{
    x = draw_bound(canvas, x, y, "min ", extent->least) + 1;
    for (int level = 0; level < LEVELS; level++)
        canvas_put(canvas, x++, y, '0' + level, (Ink)(INK_HEAT + level));
    return draw_bound(canvas, x + 1, y, "max ", extent->most);
}

typedef struct {
    Canvas canvas;
    int x, y;
} Pen;

/* Entries run along a row while they fit. One that no thread has is left out. */
static void add_entry(Pen *pen, const Column *column, const Spread *spread, Swatch swatch,
                      const char *meaning)
{
    size_t threads = 0;
    for (const Sample *sample = column->samples; sample < column->samples + column->count; sample++)
        threads += sample->text && swatch_of(spread, sample).character == swatch.character;
    if (!threads)
        return;
    char count[24];
    snprintf(count, sizeof count, "×%zu", threads);
    int columns = 2 + text_columns(meaning) + 1 + text_columns(count);
    if (pen->x && pen->x + columns > pen->canvas.width)
        *pen = (Pen){pen->canvas, 0, pen->y + 1};
    canvas_put(pen->canvas, pen->x, pen->y, swatch.character, swatch.ink);
    int end = canvas_fit(pen->canvas, pen->x + 2, pen->y, INK_PLAIN, meaning);
    canvas_text(pen->canvas, end + 1, pen->y, INK_DIM, count);
    pen->x += columns + 2;
}

int draw_swatch_legend(Canvas canvas, int y, const Column *column, const Spread *spread)
{
    static const struct {
        Swatch swatch;
        const char *meaning;
    } specials[] = {{{'!', INK_ALARM}, "NaN"},
                    {{'+', INK_ALARM}, "Inf"},
                    {{'-', INK_ALARM}, "-Inf"},
                    {{'*', INK_PLAIN}, "others"},
                    {{'?', INK_DIM}, "absent"}};
    Pen pen = {canvas, 0, y};
    if (!has_categories(spread))
        draw_heat_scale(canvas, 0, pen.y++, &spread->extent);
    for (size_t i = 0; has_categories(spread) && i < MIN(spread->value_count, FEW_VALUES); i++)
        add_entry(&pen, column, spread, swatch_of(spread, spread->values[i]), spread->values[i]->text);
    for (size_t i = 0; i < COUNT(specials); i++)
        add_entry(&pen, column, spread, specials[i].swatch, specials[i].meaning);
    return pen.y + (pen.x > 0);
}
