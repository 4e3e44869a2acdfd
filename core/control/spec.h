/* A place in the code as the user names it, and the instructions that it means in one image. */
#pragma once

#include "core/symbols/sites.h"

#define REBUILD_FOR_LINES "rebuild with nvcc -G (variables and lines) or -lineinfo (lines only)"

typedef enum {
    SPEC_FUNCTION,
    SPEC_LINE,
    SPEC_ADDRESS,
    SPEC_ANY_KERNEL,
    SPEC_INSTRUCTION,
    SPEC_LAUNCH
} SpecKind;

typedef struct {
    SpecKind kind;
    char *file;      /* NULL: any file that is not the toolkit's */
    char *function;  /* for SPEC_LAUNCH a pattern, or NULL */
    uint64_t number; /* a line, an address, or an instruction's offset in its function */
} Spec;

typedef struct {
    Code code;
    Line line; /* which may be that of a call, when an inlined function begins there */
} Match;

typedef LIST(Match) Matches;

/* NAME, FILE:NAME, FILE:LINE, LINE, +N, -N or *ADDRESS. Nothing at all means `current`. */
bool spec_parse(Spec *spec, const char *text, Line current, Error *error);
void spec_free(Spec *spec);
/* Appends to the list. Finds nothing for SPEC_ADDRESS. */
void spec_resolve(const Spec *spec, Image *image, Matches *matches);

/* What images that had no match suggest about why. */
typedef struct {
    bool has_kernels, has_lines, has_file;
    const char *nearest;
} Clues;

void spec_gather_clues(const Spec *spec, Image *image, Clues *clues);
char *spec_explain(const Spec *spec, const Clues *clues, const char *program);
