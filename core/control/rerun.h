/* Starting the program again, and stopping it just before it goes wrong. The user's breakpoints sit that out.
 * Each returns false if the program could not be run; `caught` says whether it stopped where it should. */
#pragma once

#include "core/control/diagnosis.h"

typedef struct {
    bool caught;
    bool first_time; /* nothing tells one pass from another, so this is the thread's first */
    Fault *preview;  /* of an access that is about to fail, or NULL; the caller frees it */
} Rerun;

/* To the instruction of the present fault. */
bool rerun_to_fault(Session *session, Rerun *rerun, Error *error);
bool rerun_to_defect(Session *session, const Defect *defect, const Side *side, Rerun *rerun, Error *error);
