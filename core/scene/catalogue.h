/* The source files and functions of the code that is loaded, to pick from and to complete. */
#pragma once

#include "core/control/session.h"

typedef struct {
    const char *name; /* interned; NULL for a file */
    bool is_kernel;
    Line line;
} Landmark;

/* Kernels, files, other functions, and last the kernels that have no lines: each in the order of their names.
 */
typedef LIST(Landmark) Catalogue;

/* Reads every image, which is slow in a framework. An interrupt leaves it incomplete. */
Catalogue catalogue_make(Session *session);
