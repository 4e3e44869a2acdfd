/* What the doctor asks about the machine. MOCK_DRIVER names what is wrong with it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/mock/mock.h"

bool mock_has(const char *trouble)
{
    const char *asked = getenv("MOCK_DRIVER");
    return asked && strcmp(asked, trouble) == 0;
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
    *value =
        attribute == MAJOR ? 8
        : attribute == MINOR
            ? 6
            : device && (attribute == MPS ? mock_has("mps") : attribute == WATCHDOG && mock_has("display"));
    return 0;
}
