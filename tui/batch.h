/* --batch: commands without a screen. */
#pragma once

#include "core/control/session.h"
#include "tui/options.h"

typedef struct {
    Session *session;
    bool json, failed;
    Buffer held[2]; /* the end of each of the program's streams, if that was half a character */
} Batch;

/* Before the session is opened. */
void batch_attach(Batch *batch, Session *session, bool json);
/* False if a command failed. */
bool batch_run(Batch *batch, const Options *options);
/* Makes Ctrl-C interrupt the session; with NULL, end warpsight again. */
void batch_catch_interrupts(Session *session);
void batch_free(Batch *batch);
