/* Saving a file all or nothing. What is written goes to a draft, which its owner alone can read, and which
 * takes the file's place once it is whole and on the disk. Where the file system allows it, the draft has no
 * name until then, so a process that is killed leaves nothing behind. */
#pragma once

#include <limits.h>

#include "core/base/error.h"

/* The agent has a copy, which must not stand in for a function of the program. */
#pragma GCC visibility push(hidden)

typedef struct {
    FILE *file;
    char name[PATH_MAX]; /* for a library that opens files by itself */
    enum { DRAFT_NAMELESS, DRAFT_NAMED, DRAFT_STREAM } kind;
    const char *path;
    char replaces[PATH_MAX]; /* where the path leads */
} Draft;

/* A pipe or a device has nothing to lose, and is written directly. The path must outlive the draft. */
bool draft_open(Draft *draft, const char *path, Error *error);
/* Each ends the draft. Writes need no checks: one that failed makes the commit fail. */
bool draft_commit(Draft *draft, Error *error);
void draft_discard(Draft *draft);

#pragma GCC visibility pop
