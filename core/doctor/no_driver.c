#include "core/doctor/doctor.h"

void check_driver(Report *report, unsigned seconds)
{
    (void)seconds;
    report_add(report, VERDICT_FAILURE, "driver", "build warpsight on Linux, with the CUDA toolkit's headers",
               "this build of warpsight plays recordings only");
}
