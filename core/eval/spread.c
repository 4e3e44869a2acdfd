#include "core/eval/spread.h"

#include <math.h>

bool sample_is_finite(const Sample *sample)
{
    return sample->is_number && isfinite(sample->number);
}

void extent_add(Extent *extent, const Sample *sample)
{
    extent->absent += sample->absent;
    if (!sample->is_number)
        return;
    extent->nans += isnan(sample->number) != 0;
    extent->infinities += isinf(sample->number) != 0;
    if (!isfinite(sample->number))
        return;
    if (!extent->least || sample_compare(sample, extent->least) < 0)
        extent->least = sample;
    if (!extent->most || sample_compare(sample, extent->most) > 0)
        extent->most = sample;
}

unsigned extent_level(const Extent *extent, long double number)
{
    long double width = extent->most->number - extent->least->number;
    if (width <= 0)
        return 0;
    return (unsigned)CLAMP((number - extent->least->number) / width * LEVELS, 0, LEVELS - 1);
}

static void note_value(Spread *spread, const Sample *sample)
{
    size_t at = spread->value_count;
    if (at > FEW_VALUES)
        return;
    for (size_t i = 0; i < spread->value_count; i++)
        if (strcmp(spread->values[i]->text, sample->text) == 0)
            return;
    for (; at && sample_compare(spread->values[at - 1], sample) > 0; at--)
        spread->values[at] = spread->values[at - 1];
    spread->values[at] = sample;
    spread->value_count++;
}

enum { AXES = 3 };

typedef struct {
    long double base, slopes[AXES];
} Plane;

static void coordinates_of(const Column *column, size_t index, uint32_t at[AXES])
{
    Dim3 thread = dim3_unflatten(thread_id(column_thread(column, index)).thread, column->grid->threads);
    at[0] = thread.x;
    at[1] = thread.y;
    at[2] = thread.z;
}

/* Between the first sample and the furthest that differs from it on this axis alone. */
static long double slope_along(const Column *column, size_t first, int axis)
{
    uint32_t origin[AXES], at[AXES];
    coordinates_of(column, first, origin);
    for (size_t index = column->count - 1; index > first; index--) {
        if (!sample_is_finite(&column->samples[index]))
            continue;
        coordinates_of(column, index, at);
        int next = (axis + 1) % AXES, last = (axis + 2) % AXES;
        if (at[axis] != origin[axis] && at[next] == origin[next] && at[last] == origin[last])
            return (column->samples[index].number - column->samples[first].number) /
                   ((long double)at[axis] - origin[axis]);
    }
    return 0;
}

static long double plane_at(const Plane *plane, const Column *column, size_t index)
{
    uint32_t at[AXES];
    coordinates_of(column, index, at);
    return plane->base + plane->slopes[0] * at[0] + plane->slopes[1] * at[1] + plane->slopes[2] * at[2];
}

/* A float's rounding is forgiven, and the formula then says that it is only near. */
static bool fit_plane(const Column *column, const Extent *extent, Plane *plane, bool *exact)
{
    const long double forgiven = 1e-6L;
    size_t first = 0;
    if (fmaxl(-extent->least->number, extent->most->number) >= 0x1p64L && !column->is_real)
        return false;
    while (!sample_is_finite(&column->samples[first]))
        first++;
    *plane = (Plane){0};
    for (int axis = 0; axis < AXES; axis++)
        plane->slopes[axis] = slope_along(column, first, axis);
    plane->base = column->samples[first].number - plane_at(plane, column, first);
    long double worst = 0;
    for (size_t index = first; index < column->count; index++)
        if (sample_is_finite(&column->samples[index]))
            worst = fmaxl(worst, fabsl(plane_at(plane, column, index) - column->samples[index].number));
    *exact = worst == 0;
    return *exact || (column->is_real && worst <= forgiven * (extent->most->number - extent->least->number));
}

static void add_term(Buffer *out, long double factor, const char *variable, bool *exact)
{
    enum { DIGITS = 6 };
    if (factor == 0)
        return;
    buffer_add_text(out, factor < 0 ? "-" : out->count ? "+" : "");
    factor = fabsl(factor);
    if (factor != 1 || !*variable) {
        size_t start = out->count;
        buffer_print(out, "%.*Lg", factor == floorl(factor) && factor < 0x1p64L ? 20 : DIGITS, factor);
        *exact &= strtold(out->at + start, NULL) == factor;
        buffer_add_text(out, *variable ? "*" : "");
    }
    buffer_add_text(out, variable);
}

static const char *formula_of(const Column *column, const Plane *plane, bool exact, Arena *arena)
{
    static const char *const names[AXES] = {"tx", "ty", "tz"};
    Buffer text = {0};
    if (column->is_pointer)
        buffer_add_text(&text, "base");
    else
        add_term(&text, plane->base, "", &exact);
    for (int axis = 0; axis < AXES; axis++)
        add_term(&text, plane->slopes[axis], names[axis], &exact);
    const char *formula =
        arena_format(arena, "%s%s%s", exact ? "" : "≈", buffer_text(&text), column->is_pointer ? " B" : "");
    list_free(&text);
    return formula;
}

/* A bar is the mean of its share of the threads. */
static const char *plot_of(const Column *column, const Extent *extent, Arena *arena)
{
    static const char *const bars[LEVELS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    long double sums[PLOT_BARS] = {0};
    size_t counts[PLOT_BARS] = {0}, seen = 0;
    for (const Sample *sample = column->samples; sample < column->samples + column->count; sample++) {
        size_t bar = seen * PLOT_BARS / column->live;
        seen += sample->text != NULL;
        if (sample_is_finite(sample)) {
            sums[bar] += sample->number;
            counts[bar]++;
        }
    }
    Buffer plot = {0};
    for (size_t bar = 0; bar < PLOT_BARS; bar++)
        buffer_add_text(&plot, counts[bar] ? bars[extent_level(extent, sums[bar] / counts[bar])] : " ");
    return buffer_finish(&plot, arena);
}

static const char *bound_of(const Column *column, const Sample *sample, Arena *arena)
{
    enum { LONGEST = 6 };
    return column->is_real && strlen(sample->text) > LONGEST ? arena_format(arena, "%.4Lg", sample->number)
                                                             : sample->text;
}

static void classify(Spread *spread, const Column *column, Arena *arena)
{
    const Extent *extent = &spread->extent;
    const Warps warps = column->question.warps;
    bool one_block = warps.at[0].block == warps.at[warps.count - 1].block, exact;
    Plane plane;
    if (spread->value_count == 1) {
        spread->kind = SPREAD_SAME;
        spread->text = extent->absent + extent->nans + extent->infinities ? "rest same" : "same in all";
    } else if (spread->value_count > 2 && extent->least && one_block && !column->question.letter &&
               fit_plane(column, extent, &plane, &exact)) {
        spread->kind = SPREAD_LINEAR;
        spread->text = formula_of(column, &plane, exact, arena);
    } else if (spread->value_count <= FEW_VALUES) {
        spread->kind = SPREAD_FEW;
        spread->text = arena_format(arena, "%zu values", spread->value_count);
    } else if (extent->least) {
        spread->kind = SPREAD_RANGE;
        spread->plot = plot_of(column, extent, arena);
        spread->text = column->is_pointer
                           ? arena_format(arena, "over %.0Lf B", extent->most->number - extent->least->number)
                           : arena_format(arena, "%s…%s", bound_of(column, extent->least, arena),
                                          bound_of(column, extent->most, arena));
    } else {
        spread->kind = SPREAD_MANY;
        spread->text = "many values";
    }
}

Spread spread_of(const Column *column, Arena *arena)
{
    Spread spread = {.text = "", .plot = ""};
    const Extent *extent = &spread.extent;
    for (const Sample *sample = column->samples; sample < column->samples + column->count; sample++) {
        extent_add(&spread.extent, sample);
        if (sample->text && !sample->absent && (!sample->is_number || isfinite(sample->number)))
            note_value(&spread, sample);
    }
    if (spread.value_count)
        classify(&spread, column, arena);
    Buffer alarm = {0};
    if (extent->nans)
        buffer_print(&alarm, "%zu NaN", extent->nans);
    if (extent->infinities)
        buffer_print(&alarm, "%s%zu Inf", extent->nans ? " " : "", extent->infinities);
    spread.alarm = buffer_finish(&alarm, arena);
    spread.missing = extent->absent ? arena_format(arena, "%zu absent", extent->absent) : "";
    return spread;
}

void spread_describe(const Spread *spread, Buffer *out)
{
    const char *const parts[] = {spread->text, spread->alarm, spread->missing};
    size_t start = out->count;
    for (size_t i = 0; i < COUNT(parts); i++)
        if (*parts[i])
            buffer_print(out, "%s%s", out->count > start ? ", " : "", parts[i]);
}
