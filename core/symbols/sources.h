/* Source files: finding them where they were built or have moved to, and their lines. */
#pragma once

#include "core/symbols/lines.h"

enum { LARGEST_SOURCE = 64 << 20, MOST_SOURCE_LINES = 4 << 20 };

/* Never changes once made, and lives as long as its Sources. */
typedef struct {
    const char *path; /* as the debug information has it; interned */
    Texts lines;      /* safe to show */
    char *missing;    /* why there are none, and what to do; NULL when the file was found */
    bool provided;
    char *found_at; /* NULL unless it was read from disk */
    Stamp stamp;
    uint64_t line_feeds, carriage_returns;
} Source;

typedef struct {
    char *from, *to;
} Substitution;

typedef struct {
    Texts folders;
    LIST(Substitution) substitutions;
    char *beside;         /* the folder of the program or dump, searched last */
    uint64_t beside_time; /* when that file was written */
    LIST(Source *) files, superseded;
    Numbers flagged; /* the stale sources that the user has been told of */
} Sources;

/* Names the program or dump that the sources are of. */
void sources_set_origin(Sources *sources, const char *path);
void sources_add_folder(Sources *sources, const char *folder);
/* Paths that begin with the folder `from` are looked for under `to`. A NULL `to` drops that rule, and returns
 * whether there was one. */
bool sources_substitute(Sources *sources, const char *from, const char *to);
/* Gives the text of a file, as a recording does, so that the disk is not searched for it. */
void sources_provide(Sources *sources, const char *path, const void *text, size_t size);
const Source *sources_get(Sources *sources, const char *path);
/* `has changed since the build` or `is newer than the build`, if the source may not be what the image was
 * built from; else NULL. */
const char *source_staleness(const Sources *sources, const Source *source, Image *image);
/* Forgets what was read from disk, so that a rebuilt program shows its edited source. */
void sources_refresh(Sources *sources);
void sources_free(Sources *sources);

/* Whether a path typed by the user is a tail of this one. */
bool path_matches(const char *path, const char *typed);
/* Whether it is of the CUDA toolkit, the system or a Python framework, which `step` does not enter. */
bool path_is_toolkit(const char *path);
