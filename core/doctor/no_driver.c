#include "core/doctor/doctor.h"

void check_driver(Checkup *checkup, unsigned seconds)
{
    (void)seconds;
    checkup_add(checkup, GRADE_FAILURE, "driver", "build warpsight on Linux, with the CUDA toolkit's headers",
                "this build of warpsight plays recordings only");
}
