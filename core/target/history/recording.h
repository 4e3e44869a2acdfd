/* Recordings: a History in a file. docs/recording-format.md describes it. */
#pragma once

#include "core/target/history/history.h"

#define RECORDING_MAGIC "\211warpsight\r\n"

enum {
    RECORDING_VERSION = 1,
    LARGEST_RECORDING = 1 << 30,  /* bytes in memory, once opened */
    LARGEST_UNPACKED = 512 << 20, /* of all its chunks */
};

typedef enum { CHUNK_ABOUT = 1, CHUNK_IMAGE, CHUNK_SOURCE, CHUNK_STOP, CHUNK_END } ChunkKind;

/* The target's history, the images that its threads stood in, and these sources. Either replaces the file
 * whole or leaves it as it was. */
bool recording_save(Target *target, const KeptSource *sources, size_t source_count, const char *path,
                    Error *error);
bool recording_recognises(Reader file);
/* Takes over the mapping, on failure too. Of a damaged one, the stops before the damage are shown. */
Target *recording_open(Reader file, const char *path, Error *error);

/* The modules that belong in a recording. Free the list afterwards. */
typedef LIST(Module *) ModuleList;
ModuleList recording_modules(Target *target);
