/* A flag that one thread, or a signal handler, raises and another can poll for. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    int ends[2]; /* ends[0] is readable while it rings */
    atomic_bool ringing;
} Bell;

void bell_open(Bell *bell);
void bell_ring(Bell *bell);
bool bell_rings(const Bell *bell);
void bell_silence(Bell *bell);
void bell_close(Bell *bell);
