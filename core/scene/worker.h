/* Runs a session on a thread of its own, so that the screen never waits for it. */
#pragma once

#include <pthread.h>

#include "core/scene/catalogue.h"
#include "core/scene/scene.h"
#include "core/scene/transcript.h"

typedef enum { JOB_COMMAND, JOB_FOCUS, JOB_EXPAND, JOB_LIST, JOB_CATALOGUE, JOB_CALL } JobKind;

/* Called on the worker's thread. */
typedef struct {
    void (*run)(void *owner, Session *session);
    void *owner;
} Call;

typedef struct {
    JobKind kind;
    char *text; /* a command, or a variable's path */
    const char *(*choose)(
        const Session *session); /* the command, if that depends on how things stand by then */
    bool quiet;                  /* a key's command: the panes show the result, so the console need not */
    bool if_unseen;              /* with `quiet`: but it does, if the command leaves the panes as they were */
    bool unechoed;               /* its answer is all that the console shows */
    bool vital;                  /* if it fails there is nothing to look at */
    ThreadId thread;
    uint64_t stops; /* of the scene that the thread was chosen in */
    Line line;      /* to list from */
    Call call;
} Job;

typedef struct {
    Session *session;
    SceneMaker maker;
    Call after_command; /* may be left empty */
    pthread_t thread;
    pthread_cond_t wanted, catalogued;
    Bell news;
    atomic_bool called_away; /* from reading other threads for the screen */

    /* Guards everything below. */
    pthread_mutex_t lock;
    LIST(Job) jobs;
    bool busy, closing;
    Sight sight;
    bool sight_changed;
    Scene *fresh; /* for the screen to take */
    Catalogue catalogue;
    bool answered; /* a key's command in the console, until the screen clears this */
    Transcript console, output;
    char complaint[256]; /* the latest error, until the screen clears it */
    char progress[96];   /* empty when nothing slow is under way */
    char *fatal;         /* why a vital job failed */
    bool finished;       /* the user has quit */
} Worker;

/* Before the session is opened, so that all it says is heard. */
void worker_attach(Worker *worker, Session *session);
void worker_start(Worker *worker);
/* Interrupts and waits for the thread. The session may then be closed. */
void worker_stop(Worker *worker);
void worker_free(Worker *worker);

/* The caller holds the lock. The job's text is copied. */
void worker_submit(Worker *worker, Job job);
/* Of the keys' commands at the end of the queue, drops those that are all the same. */
void worker_drop_repeats(Worker *worker);
void worker_look(Worker *worker, Sight sight);
/* Asks for a new catalogue, and gives it a moment to come unless the session is busy with something slow. */
void worker_catalogue(Worker *worker);
/* Adds lines to the console. */
void worker_say(Worker *worker, Tone tone, const char *text);
void worker_interrupt(Worker *worker);
