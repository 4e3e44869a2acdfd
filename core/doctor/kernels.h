/* Judges the device code of one program: what it was built for, how, and from which sources. */
#pragma once

#include "core/doctor/doctor.h"

/* Kernels that were built alike, and so get one verdict. */
typedef struct {
    const char *file, *targets; /* interned */
    DebugLevel level;
    unsigned stranded_on, compiled_on; /* a GPU's architecture that has no code, or only PTX; else 0 */
    LIST(const char *) names;
} Build;

typedef struct {
    Checkup *checkup;
    Sources *sources;
    LIST(Build) builds;
    Numbers seen_sources;
    size_t found_sources, damaged;
    uint64_t packed, unpacked; /* bytes of code, so far */
} Survey;

/* Takes the contents of an ELF file, a cubin or a fat binary. */
void survey_file(Survey *survey, const char *name, Reader contents);
/* Adds the verdicts to the checkup, and frees the rest. */
void survey_finish(Survey *survey);
