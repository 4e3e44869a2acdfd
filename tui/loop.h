/* Runs the full screen: waits for keys and for the worker, and draws. */
#pragma once

#include "core/scene/worker.h"
#include "tui/options.h"

/* Runs the commands first; with none, a program runs to its first kernel. Returns when the user leaves. */
bool screen_run(Worker *worker, const Options *options, const Texts *commands, Error *error);
/* The signal that ended it, or 0. */
int screen_fatal_signal(void);
