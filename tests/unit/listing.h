/* nvdisasm's text of a cubin, which is what our own reading of the cubin is held against. */
#pragma once

#include "core/symbols/sites.h"

typedef struct {
    Code code;
    const char *text; /* the whole instruction */
    const char *operation, *operands;
    bool guarded;
    Line line;
} Listed;

typedef struct {
    Image *image;
    LIST(Listed) instructions;
    Table labels; /* the Code of each, by its interned name */
    Arena arena;
} Listing;

Listing listing_open(const char *build, unsigned sm);
void listing_close(Listing *listing);
/* Where the label or function that the text begins with stands; no function if it is not in the cubin. */
Code listing_label(const Listing *listing, const char *text);
/* An extended regular expression. */
bool text_matches(const char *text, const char *pattern);
