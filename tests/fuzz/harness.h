/* What the fuzzers share. They are one program, and WARPSIGHT_HARNESS names the row that it runs. */
#pragma once

#include "core/scene/worker.h"

typedef struct {
    const char *name;
    void (*run)(Reader input);
} Harness;

/* Each ends in one without a name. */
extern const Harness file_harnesses[], section_harnesses[], typed_harnesses[], reply_harnesses[],
    request_harnesses[];

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* sandbox.c: the one file that can be opened is in memory, and of its exact size. */
#define OFFERED "offered"
void sandbox_offer(Reader contents);
/* Takes a byte off the input, which chooses among the files that seeds.py has numbered for this harness. */
Reader sandbox_choose_base(Reader *input);
void sandbox_enter(void);

/* tour.c: uses what was parsed, as a user would. */
typedef struct {
    Session session;
    Worker worker; /* never started: it lends its console and its SceneMaker */
} Tour;

/* False if the file is refused. Close it either way. */
bool tour_open(Tour *tour, Reader file);
/* A program that is yet to be run there. */
bool tour_open_on_host(Tour *tour, const char *host);
void tour_command(Tour *tour, const char *line);
/* The last is NULL. */
void tour_commands(Tour *tour, const char *const *lines);
/* Each frame's variables. */
void tour_frames(Tour *tour);
/* The commands that ask about types, on each variable of the selected frame. */
void tour_types(Tour *tour);
/* Every pane that is open. */
void tour_draw(Tour *tour);
void tour_close(Tour *tour);
