/* Stands in for the back ends that need NVIDIA's headers and Linux, in a build that has only recordings. */
#include "core/engine/engine.h"
#include "core/target/dump.h"
#include "core/target/live/live.h"

static Target *decline(const char *what, Error *error)
{
    (void)fail(error,
               "this warpsight plays recordings only: to %s, build it on Linux with cudadebugger.h and "
               "cudacoredump.h, from the CUDA Toolkit 13 or conda-forge's cuda-gdb",
               what);
    return NULL;
}

Target *dump_open(Reader file, const char *path, Error *error)
{
    (void)path;
    unmap_file(file);
    return decline("open a core dump", error);
}

Target *live_open(Launch *launch, Error *error)
{
    (void)launch;
    return decline("debug a program", error);
}

int supervisor_main(void)
{
    return 1;
}

int engine_main(void)
{
    return 1;
}
