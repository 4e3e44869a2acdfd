/* Source files: finding them where they were built or have moved to, and their lines. */
#pragma once

#include "core/base/error.h"
#include "core/base/list.h"

/* Never changes once made, and lives as long as its Sources. */
typedef struct {
    const char *path; /* as the debug information has it; interned */
    Texts lines;      /* safe to show */
    char *missing;    /* why there are none, and what to do; NULL when the file was found */
    bool provided;
} Source;

typedef struct {
    Texts folders;
    char *beside; /* the folder of the program or dump, searched last */
    LIST(Source *) files, superseded;
} Sources;

void sources_add_folder(Sources *sources, const char *folder);
/* Gives the text of a file, as a recording does, so that the disk is not searched for it. */
void sources_provide(Sources *sources, const char *path, const void *text, size_t size);
const Source *sources_get(Sources *sources, const char *path);
/* Forgets what was read from disk, so that a rebuilt program shows its edited source. */
void sources_refresh(Sources *sources);
void sources_free(Sources *sources);

/* Whether a path typed by the user is a tail of this one. */
bool path_matches(const char *path, const char *typed);
/* Whether it is a header of the CUDA toolkit or the system, which `step` does not enter. */
bool path_is_toolkit(const char *path);
