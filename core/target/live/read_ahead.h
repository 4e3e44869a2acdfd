/* Lanes are mostly read one after another, for the same thing. From the second on, the rest of the warp comes
 * in one request, which saves a round trip to the engine for each. */
#pragma once

#include "core/target/live/link.h"

/* A zeroed one is empty. */
typedef struct {
    struct LaneAnswers {
        Request request; /* the latest */
        uint32_t lanes;  /* that `replies` holds */
        Buffer replies;
    } kinds[4];
    unsigned oldest;
} ReadAhead;

/* Of what is a lane's own, and cannot change until the next read_ahead_forget(). False if the read failed. */
bool read_ahead_ask(ReadAhead *ahead, Link *link, Request request, uint32_t valid, Reader *answer);
void read_ahead_forget(ReadAhead *ahead);
