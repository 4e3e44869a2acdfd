/* Runs NVIDIA's compute-sanitizer on the program, or reads what it saved. */
#pragma once

#include "core/control/session.h"
#include "core/explain/sanitizer.h"

/* Ends in NULL. The first is the usual one. */
extern const char *const checker_tools[];
#define CHECKER_TOOLS_ARE "the tools are memcheck, racecheck, synccheck and initcheck"
/* As the list spells it, or NULL. */
const char *checker_tool_named(const char *word);

/* The program's output goes where it always does. After an interrupt, the report is of what was found so far.
 */
Report *checker_run(Session *session, const char *tool, Error *error);
/* Whether the file looks like a saved report, of any form. */
bool checker_recognises(const char *path);
Report *checker_load(const char *path, Error *error);
