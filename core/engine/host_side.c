#include "core/engine/host_side.h"

#include <poll.h>
#include <stdio.h>
#include <sys/eventfd.h>

#include "core/engine/driver.h"

/* It is not our child, but until its parent reaps it the last field of its stat is its wait status. */
static int32_t last_status(pid_t pid)
{
    char *path = formatted("/proc/%d/stat", pid), text[2048] = "";
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return -1;
    const char *field = fgets(text, sizeof text, file) ? strrchr(text, ' ') : NULL;
    fclose(file);
    return field ? (int32_t)strtol(field, NULL, 10) : -1;
}

/* False when the process has ended. */
static bool take_report(HostSide *host)
{
    AgentReport report;
    if (host->attached || TEMP_FAILURE_RETRY(recv(host->reports, &report, sizeof report, 0)) != sizeof report)
        return false;
    report.depth = MIN(report.depth, MOST_HOST_FRAMES);
    pthread_mutex_lock(&host->lock);
    if (report.kind == REPORT_ERROR) {
        host->error = report;
        host->has_error = true;
        eventfd_write(host->wakeup, 1);
    } else {
        allocations_note(host, &report);
    }
    pthread_mutex_unlock(&host->lock);
    return true;
}

/* An engine on another host has no parent to die with, and may be blocked in the driver when ssh ends. */
static void *watch(void *argument)
{
    enum { SECONDS_TO_DETACH = 20 };
    HostSide *host = argument;
    bool lives = true;
    struct pollfd sources[] = {{ENGINE_INPUT, POLLRDHUP, 0}, {host->reports, POLLIN, 0}};
    while (poll(sources, COUNT(sources), -1) < 0 || !sources[0].revents) {
        if (sources[1].revents && !take_report(host)) {
            engine_say_gone(last_status(host->pid));
            sources[1].fd = -1;
            lives = false;
        }
    }
    if (host->attached && lives)
        sleep(SECONDS_TO_DETACH);
    _exit(0);
}

bool host_watch(HostSide *host)
{
    pthread_t thread;
    return pthread_create(&thread, NULL, watch, host) == 0;
}

bool host_take_error(HostSide *host, AgentReport *error)
{
    pthread_mutex_lock(&host->lock);
    bool is_news = host->has_error && !host->error_told;
    if (is_news)
        *error = host->error;
    host->error_told = host->has_error;
    pthread_mutex_unlock(&host->lock);
    return is_news;
}

void host_release_error(HostSide *host)
{
    pthread_mutex_lock(&host->lock);
    if (host->error_told) {
        host->has_error = host->error_told = false;
        send(host->reports, "", 1, MSG_NOSIGNAL);
    }
    pthread_mutex_unlock(&host->lock);
}
