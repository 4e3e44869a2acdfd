/* How a value looks in a map: a colour, and always a character that says the same. */
#pragma once

#include "core/eval/spread.h"
#include "views/canvas.h"

typedef struct {
    int32_t character;
    Ink ink;
} Swatch;

/* A few values get a category each; many numbers get a level of heat. NaN, Inf and absent have their own. */
Swatch swatch_of(const Spread *spread, const Sample *sample);
Ink heat_ink(const Extent *extent, const Sample *sample);
/* `min 2 01234567 max 9`, from this column. Returns the column after it. */
int draw_heat_scale(Canvas canvas, int x, int y, const Extent *extent);
/* Returns the row after it. */
int draw_swatch_legend(Canvas canvas, int y, const Column *column, const Spread *spread);
