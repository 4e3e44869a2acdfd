/* Tells the engine what the host's side does. */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

#include "core/agent/agent.h"

static int engine = -1;

/* The driver's account of the call that has just failed. */
static const uint64_t *code;
static const char *const *function, *const *name, *const *text;

void reports_send(AgentReport *report)
{
    void *frames[MOST_HOST_FRAMES];
    int cause = errno;
    if (engine < 0)
        return;
    report->depth = (uint32_t)backtrace(frames, MOST_HOST_FRAMES);
    memcpy(report->frames, frames, report->depth * sizeof *frames);
    TEMP_FAILURE_RETRY(send(engine, report, sizeof *report, MSG_NOSIGNAL));
    errno = cause;
}

static const char *text_at(const char *const *variable)
{
    return variable && *variable ? *variable : "";
}

/* Stands in for the empty function on which the driver expects a debugger's breakpoint. */
static void report_error(void)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    AgentReport report = {.kind = REPORT_ERROR,
                          .call = {.code = (uint32_t)*code, .thread = (uint32_t)pthread_self()}};
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    report.call.time = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    char answer;
    snprintf(report.call.function, sizeof report.call.function, "%s", text_at(function));
    snprintf(report.call.name, sizeof report.call.name, "%s", text_at(name));
    snprintf(report.call.text, sizeof report.call.text, "%s", text_at(text));
    if (engine < 0)
        return;
    pthread_mutex_lock(&turn);
    reports_send(&report);
    TEMP_FAILURE_RETRY(recv(engine, &answer, 1, 0));
    pthread_mutex_unlock(&turn);
}

void reports_begin(int line)
{
    void *reporter = dlsym(driver, "cudbgReportDriverApiError"), *first_frame;
    engine = line;
    backtrace(&first_frame, 1); /* loads the unwinder, which must not happen under the driver's locks */
    code = dlsym(driver, "cudbgReportedDriverApiErrorCode");
    function = dlsym(driver, "cudbgReportedDriverApiErrorFuncNameAddr");
    name = dlsym(driver, "cudbgReportedDriverApiErrorNameAddr");
    text = dlsym(driver, "cudbgReportedDriverApiErrorStringAddr");
    if (reporter && code)
        hook_function(reporter, report_error, &(Displaced){0});
}

void reports_end(void)
{
    close(engine);
    engine = -1;
}
