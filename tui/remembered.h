/* Remembers a program's breakpoints and displays from one session on the screen to the next. */
#pragma once

#include <jansson.h>

#include "core/control/session.h"

/* A zeroed one remembers nothing. */
typedef struct {
    char *program, *path;
    json_t *saved; /* what the file holds; NULL until it has been restored, and if it could not be */
} Remembered;

/* `name` is what was opened. Scripts and programs among the arguments count as part of it. */
Remembered remembered_for(const Session *session, const char *name);
/* These two are Calls, for the session's thread. */
void remembered_restore(void *remembered, Session *session);
void remembered_save(void *remembered, Session *session);
void remembered_free(Remembered *remembered);
