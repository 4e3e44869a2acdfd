/* Making recordings: of a kernel, line by line, or of the stops that a session has kept. */
#pragma once

#include "core/control/session.h"

enum { SMALL_GRID_THREADS = 1024, MOST_RECORDED_BLOCKS = 256, DEFAULT_RECORDED_STOPS = 5000 };

typedef struct {
    const char *path, *kernel; /* no kernel: the first that has line information */
    const char *blocks;        /* such as `0,2-3,(1,1,0)`; none: all of a small grid, else the first */
    uint64_t most_stops;
    size_t pointed_bytes;
} RecordOptions;

/* Also saves what there is after an interrupt or a fault. Leaves the program ended. */
bool session_record(Session *session, const RecordOptions *options, Error *error);
/* Keeps the present stop thoroughly first. */
bool session_save(Session *session, const char *path, Error *error);
/* Flat indices. Without a grid, only checks the spelling. */
bool blocks_parse(const char *text, const Grid *grid, Numbers *blocks, Error *error);

extern const char recording_privacy_note[];
