/* A driver that only answers the doctor's questions. MOCK_DRIVER names what is wrong with it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

unsigned cudbgApiClientPid, cudbgApiClientRevision, cudbgSessionId;

static int is(const char *trouble)
{
    const char *asked = getenv("MOCK_DRIVER");
    return asked && strcmp(asked, trouble) == 0;
}

static int initialize(void)
{
    enum { ALL_DEVICES_WATCHDOGGED = 0x18 };
    if (is("blocks"))
        pause();
    return is("displays") ? ALL_DEVICES_WATCHDOGGED : 0;
}

static int succeed(void)
{
    return 0;
}

int cudbgGetAPIVersion(unsigned *major, unsigned *minor, unsigned *revision)
{
    *major = is("old") ? 12 : 13;
    *minor = is("old") ? 2 : 0;
    *revision = is("old") ? 135 : 163;
    return 0;
}

int cudbgGetAPI(unsigned major, unsigned minor, unsigned revision, void **api)
{
    static int (*table[512])(void) = {initialize};
    if (major < 13 || minor || revision > 163)
        abort();
    for (size_t i = 1; i < sizeof table / sizeof *table; i++)
        table[i] = succeed;
    *api = table;
    return 0;
}

int cuInit(unsigned flags)
{
    enum { NO_DEVICE = 100 };
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (flags || is("old") || is("crashes"))
        abort();
    return visible && !*visible ? NO_DEVICE : 0;
}

int cuDeviceGetCount(int *count)
{
    *count = 2;
    return 0;
}

int cuDeviceGet(int *device, int number)
{
    *device = number;
    return 0;
}

int cuDeviceGetName(char *name, int size, int device)
{
    snprintf(name, (size_t)size, "Mock %c", 'A' + device);
    return 0;
}

/* Both are sm_86. Only the second has the trouble. */
int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    enum { WATCHDOG = 17, MAJOR = 75, MINOR = 76, MPS = 133 };
    *value = attribute == MAJOR ? 8
             : attribute == MINOR
                 ? 6
                 : device && (attribute == MPS ? is("mps") : attribute == WATCHDOG && is("display"));
    return 0;
}
