/* The recordings of demos/, as installed beside the program or found in its source tree. */
#pragma once

#include "core/base/error.h"
#include "core/base/list.h"

Texts lesson_names(void);
/* The malloc'ed path of its files, less their suffixes. NULL when there is no such lesson. */
char *lesson_find(const char *name, Error *error);
