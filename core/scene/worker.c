#include "core/scene/worker.h"

#include <inttypes.h>
#include <signal.h>

#include "core/commands/command.h"

void worker_say(Worker *worker, Tone tone, const char *text)
{
    if (!*text)
        return;
    if (tone == TONE_ECHO)
        transcript_add(&worker->console, tone, "> ", 2);
    transcript_add(&worker->console, tone, text, strlen(text));
    if (worker->console.open)
        transcript_add(&worker->console, tone, "\n", 1);
    if (tone == TONE_ERROR)
        snprintf(worker->complaint, sizeof worker->complaint, "%.*s", (int)strcspn(text, "\n"), text);
    bell_ring(&worker->news);
}

static void write_console(Worker *worker, Tone tone, const char *text)
{
    pthread_mutex_lock(&worker->lock);
    worker_say(worker, tone, text);
    pthread_mutex_unlock(&worker->lock);
}

static void on_notice(void *owner, const char *text)
{
    write_console(owner, TONE_PLAIN, text);
}

static void on_progress(void *owner, const char *what, uint64_t done, uint64_t total)
{
    Worker *worker = owner;
    pthread_mutex_lock(&worker->lock);
    if (total)
        snprintf(worker->progress, sizeof worker->progress, "%s, %" PRIu64 "%%", what, 100 * done / total);
    else
        snprintf(worker->progress, sizeof worker->progress, "%s", what);
    pthread_mutex_unlock(&worker->lock);
    bell_ring(&worker->news);
}

static void on_output(void *owner, int stream, const char *bytes, size_t size)
{
    (void)stream;
    Worker *worker = owner;
    pthread_mutex_lock(&worker->lock);
    transcript_add(&worker->output, TONE_PLAIN, bytes, size);
    pthread_mutex_unlock(&worker->lock);
    bell_ring(&worker->news);
}

void worker_attach(Worker *worker, Session *session)
{
    *worker = (Worker){.session = session};
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->wanted, NULL);
    pthread_cond_init(&worker->catalogued, NULL);
    bell_open(&worker->news);
    session->listener = (Listener){worker, on_notice, on_progress};
    session->inspection.on_screen = true;
    session->launch.output = on_output;
    session->launch.owner = worker;
}

/* Changes when a command moves the target or the focus, or opens or closes a pane. */
static uint64_t outlook(const Session *session)
{
    const uint64_t parts[] = {session->stops,
                              session->focus.grid,
                              session->focus.block,
                              session->focus.thread,
                              session->frame,
                              session->inspection.panel,
                              session->inspection.panels_opened,
                              (uintptr_t)session->target};
    uint64_t mixed = 0;
    for (size_t i = 0; i < COUNT(parts); i++)
        mixed = mixed * 1000003 + parts[i];
    return mixed;
}

static void run_command(Worker *worker, const Job *job)
{
    Answer answer;
    uint64_t before = outlook(worker->session);
    if (!job->quiet && !job->unechoed)
        write_console(worker, TONE_ECHO, job->text);
    command_execute(worker->session, job->text, &answer);
    const char *reason = json_string_value(json_object_get(answer.json, "reason"));
    bool eventful = json_object_get(answer.json, "notes") || json_object_get(answer.json, "returned") ||
                    (reason && strcmp(reason, "step") != 0);
    bool unseen = job->if_unseen && !reason && answer.text.count && outlook(worker->session) == before;
    if (unseen)
        write_console(worker, TONE_ECHO, job->text);
    if (!job->quiet || eventful || unseen)
        write_console(worker, TONE_PLAIN, buffer_text(&answer.text));
    if (!answer.ok)
        write_console(worker, TONE_ERROR, answer.error.text);
    pthread_mutex_lock(&worker->lock);
    worker->answered |= unseen;
    if (!answer.ok && job->vital)
        worker->fatal = formatted("%s", answer.error.text);
    worker->finished = worker->session->quit || worker->fatal;
    pthread_mutex_unlock(&worker->lock);
    answer_free(&answer);
    if (worker->after_command.run)
        worker->after_command.run(worker->after_command.owner, worker->session);
}

static void renew_catalogue(Worker *worker)
{
    Catalogue catalogue = catalogue_make(worker->session);
    pthread_mutex_lock(&worker->lock);
    if (catalogue.count) { /* a program that has ended has no code, but may run again */
        list_free(&worker->catalogue);
        worker->catalogue = catalogue;
    }
    pthread_cond_signal(&worker->catalogued);
    pthread_mutex_unlock(&worker->lock);
}

static void run_job(Worker *worker, const Job *job)
{
    Session *session = worker->session;
    if (job->choose)
        run_command(worker, &(Job){.text = (char *)job->choose(session), .quiet = true});
    else if (job->kind == JOB_COMMAND)
        run_command(worker, job);
    else if (job->kind == JOB_EXPAND)
        scene_toggle_expanded(&worker->maker, job->text);
    else if (job->kind == JOB_LIST)
        session->listed = job->line;
    else if (job->kind == JOB_CATALOGUE)
        renew_catalogue(worker);
    else if (job->kind == JOB_CALL)
        job->call.run(job->call.owner, session);
    else if ((job->stops == session->stops || session->outcome.reason == STOP_STEP) &&
             snapshot_grid(session->target->snapshot, job->thread.device, job->thread.grid))
        session_focus(session, job->thread);
}

/* Called and returns with the lock held. */
static void publish(Worker *worker)
{
    worker->maker.sight = worker->sight;
    worker->sight_changed = false;
    pthread_mutex_unlock(&worker->lock);
    Scene *scene = scene_make(&worker->maker, worker->session);
    pthread_mutex_lock(&worker->lock);
    scene_free(worker->fresh);
    worker->fresh = scene;
    worker->progress[0] = '\0';
    worker->busy = worker->jobs.count;
    bell_ring(&worker->news);
}

/* Only a whole grid takes long enough to be worth a word in the top line. */
static bool may_read_on(void *owner, uint64_t done, uint64_t total)
{
    Worker *worker = owner;
    if (total > MOST_BLOCK_THREADS && (done + 1) % MOST_BLOCK_THREADS == 0)
        on_progress(worker, "reading threads", done, total);
    return !worker->called_away && !bell_rings(&worker->session->interrupt);
}

/* Called and returns with the lock held. Whether there is more to show. */
static bool read_other_threads(Worker *worker)
{
    worker->called_away = false;
    bell_silence(&worker->session->interrupt);
    pthread_mutex_unlock(&worker->lock);
    bool read = scene_read_wanted(&worker->maker, worker->session, (Overseer){may_read_on, worker});
    pthread_mutex_lock(&worker->lock);
    if (*worker->progress) {
        worker->progress[0] = '\0';
        bell_ring(&worker->news);
    }
    return read;
}

/* Called and returns with the lock held. */
static void take_job(Worker *worker)
{
    Job job = worker->jobs.at[0];
    list_remove(&worker->jobs, worker->jobs.at);
    bell_silence(&worker->session->interrupt);
    pthread_mutex_unlock(&worker->lock);
    run_job(worker, &job);
    free(job.text);
    pthread_mutex_lock(&worker->lock);
}

static void *work(void *argument)
{
    Worker *worker = argument;
    bool outdated = true, may_lack = false;
    pthread_mutex_lock(&worker->lock);
    while (!worker->closing) {
        if (outdated) {
            publish(worker);
            outdated = false;
            may_lack = true;
        } else if (worker->finished || !(worker->jobs.count || worker->sight_changed || may_lack)) {
            pthread_cond_wait(&worker->wanted, &worker->lock);
        } else if (worker->jobs.count) {
            take_job(worker);
            outdated = true;
        } else {
            outdated = worker->sight_changed || read_other_threads(worker);
            may_lack = false;
        }
    }
    pthread_mutex_unlock(&worker->lock);
    /* What this thread started would be killed outright as it ends, with no time to tidy up. */
    if (worker->session->target->ops->kill)
        worker->session->target->ops->kill(worker->session->target);
    return NULL;
}

/* Signals are the screen's to handle. */
void worker_start(Worker *worker)
{
    sigset_t blocked, before;
    sigemptyset(&blocked);
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGWINCH, SIGTSTP};
    for (size_t i = 0; i < COUNT(signals); i++)
        sigaddset(&blocked, signals[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    pthread_create(&worker->thread, NULL, work, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void worker_submit(Worker *worker, Job job)
{
    enum { MOST_KEYS_AHEAD = 32 };
    Job *last = worker->jobs.count ? &worker->jobs.at[worker->jobs.count - 1] : NULL;
    if (last && last->kind == JOB_FOCUS && job.kind == JOB_FOCUS) { /* a held arrow key costs one read */
        *last = job;
        return;
    }
    if (job.quiet && worker->jobs.count >= MOST_KEYS_AHEAD)
        return;
    job.text = job.text ? formatted("%s", job.text) : NULL;
    list_push(&worker->jobs, job);
    worker->busy = true;
    worker->called_away = true;
    pthread_cond_signal(&worker->wanted);
}

static bool is_repeat(const Job *a, const Job *b)
{
    return a->quiet && !a->vital && a->kind == b->kind && a->choose == b->choose &&
           (!a->text || strcmp(a->text, b->text) == 0);
}

void worker_drop_repeats(Worker *worker)
{
    Job *jobs = worker->jobs.at;
    while (worker->jobs.count > 1 && is_repeat(&jobs[worker->jobs.count - 1], &jobs[worker->jobs.count - 2]))
        free(jobs[--worker->jobs.count].text);
}

void worker_look(Worker *worker, Sight sight)
{
    if (memcmp(&sight, &worker->sight, sizeof sight) == 0)
        return;
    worker->sight = sight;
    worker->sight_changed = true;
    worker->called_away = true;
    pthread_cond_signal(&worker->wanted);
}

void worker_catalogue(Worker *worker)
{
    worker_submit(worker, (Job){.kind = JOB_CATALOGUE, .quiet = true});
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    if (!*worker->progress)
        (void)pthread_cond_timedwait(&worker->catalogued, &worker->lock,
                                     &deadline); // NOLINT: early is harmless
}

void worker_interrupt(Worker *worker)
{
    EACH (job, &worker->jobs)
        free(job->text);
    /* A job that is dropped before it runs makes no scene, and only a scene clears `busy`. */
    worker->sight_changed |= worker->jobs.count > 0;
    worker->jobs.count = 0;
    bell_ring(&worker->session->interrupt);
}

void worker_stop(Worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    worker->closing = true;
    worker_interrupt(worker);
    pthread_cond_signal(&worker->wanted);
    pthread_mutex_unlock(&worker->lock);
    pthread_join(worker->thread, NULL);
}

void worker_free(Worker *worker)
{
    scene_free(worker->fresh);
    scene_maker_free(&worker->maker);
    transcript_free(&worker->console);
    transcript_free(&worker->output);
    list_free(&worker->jobs);
    list_free(&worker->catalogue);
    free(worker->fatal);
    bell_close(&worker->news);
    pthread_mutex_destroy(&worker->lock);
    pthread_cond_destroy(&worker->wanted);
    pthread_cond_destroy(&worker->catalogued);
}
