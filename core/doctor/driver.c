/* Asks the driver about itself and its GPUs. Any of its calls can block for good, so a child makes them. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/doctor/doctor.h"
#include "core/engine/driver.h"

#define GIVE_GPUS "start the container with the GPUs (docker --gpus all, apptainer --nv)"

/* From cuda.h, which the build does without. */
enum {
    ATTRIBUTE_WATCHDOG = 17,
    ATTRIBUTE_COMPUTE_MODE = 20,
    ATTRIBUTE_MAJOR = 75,
    ATTRIBUTE_MINOR = 76,
    ATTRIBUTE_MPS = 133,
    MODE_PROHIBITED = 2,
    MODE_EXCLUSIVE = 3,
    ERROR_NO_DEVICE = 100,
};

enum { OLDEST_ARCHITECTURE = 75 };

typedef struct {
    char name[128];
    int major, minor, watchdog, mode, mps;
} Gpu;

/* Shared with the child, which fills it in as far as it gets. */
typedef struct {
    const char *calling; /* NULL once it is done */
    bool found, accepted;
    uint32_t major, minor, revision;
    char library[PATH_MAX], refusal[1024];
    int error, count;
    Gpu gpus[CUDBG_MAX_DEVICES];
} Probe;

static void probe_debugger(Probe *probe)
{
    static Engine engine;
    probe->calling = "the loading of libcuda.so.1";
    probe->accepted = serve_load(&engine) == REPLY_DONE;
    probe->found = engine.library;
    __typeof__(cudbgGetAPIVersion) *get_version =
        engine.library ? dlsym(engine.library, "cudbgGetAPIVersion") : NULL;
    Dl_info library;
    if (get_version && dladdr(get_version, &library) && realpath(library.dli_fname, probe->library))
        get_version(&probe->major, &probe->minor, &probe->revision);
    probe->calling = "the debugger API's initialize";
    if (!probe->accepted || serve_initialize(&engine) != REPLY_DONE)
        snprintf(probe->refusal, sizeof probe->refusal, "%s", buffer_text(&engine.reply));
}

static void probe_gpus(Probe *probe)
{
    probe->calling = "cuInit";
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    int (*start)(unsigned) = dlsym(library, "cuInit");
    int (*get_count)(int *) = dlsym(library, "cuDeviceGetCount");
    int (*get_device)(int *, int) = dlsym(library, "cuDeviceGet");
    int (*get_name)(char *, int, int) = dlsym(library, "cuDeviceGetName");
    int (*get_attribute)(int *, int, int) = dlsym(library, "cuDeviceGetAttribute");
    int (*get_error)(int, const char **) = dlsym(library, "cuGetErrorName");
    const char *error = "an unknown error";
    probe->error = start && get_count && get_device && get_name && get_attribute ? start(0) : -1;
    if (probe->error) {
        if (get_error && get_error(probe->error, &error) != 0)
            error = "an unknown error";
        snprintf(probe->refusal, sizeof probe->refusal, "%s", error);
        return;
    }
    probe->calling = "cuDeviceGetAttribute";
    int count = 0, device;
    get_count(&count);
    for (; probe->count < MIN(count, CUDBG_MAX_DEVICES) && get_device(&device, probe->count) == 0;
         probe->count++) {
        Gpu *gpu = &probe->gpus[probe->count];
        get_name(gpu->name, sizeof gpu->name - 1, device);
        get_attribute(&gpu->major, ATTRIBUTE_MAJOR, device);
        get_attribute(&gpu->minor, ATTRIBUTE_MINOR, device);
        get_attribute(&gpu->watchdog, ATTRIBUTE_WATCHDOG, device);
        get_attribute(&gpu->mode, ATTRIBUTE_COMPUTE_MODE, device);
        get_attribute(&gpu->mps, ATTRIBUTE_MPS, device);
    }
}

_Noreturn static void become_probe(void (*ask)(Probe *), Probe *probe)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setsid();
    int nothing = open("/dev/null", O_RDWR);
    for (int i = 0; i < 3; i++)
        dup2(nothing, i);
    ask(probe);
    probe->calling = NULL;
    _exit(0);
}

/* A process that is stuck in the driver may outlive SIGKILL, so it is not waited for. */
static bool run_probe(Checkup *checkup, void (*ask)(Probe *), Probe *result, unsigned seconds)
{
    Probe *probe = mmap(NULL, sizeof *probe, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = probe == MAP_FAILED ? -1 : fork();
    if (child < 0) {
        checkup_add(checkup, GRADE_FAILURE, "driver", "raise the limits that `ulimit -u -v` shows",
                    "no process can be started to ask the driver");
        return false;
    }
    if (child == 0)
        become_probe(ask, probe);
    bool ended = false;
    for (int64_t deadline = clock_ms() + 1000 * (int64_t)seconds; !ended && clock_ms() < deadline;
         usleep(2000))
        ended = waitpid(child, NULL, WNOHANG) != 0;
    kill(-child, SIGKILL);
    *result = *probe;
    munmap(probe, sizeof *probe);
    if (result->calling && ended)
        checkup_add(
            checkup, GRADE_FAILURE, "driver",
            "check that libcuda.so.1 is that of the running driver (LD_LIBRARY_PATH), or install it again",
            "the driver crashed in %s", result->calling);
    else if (result->calling)
        checkup_add(
            checkup, GRADE_FAILURE, "driver",
            "end any debugger or stuck program that nvidia-smi lists; if the machine is only slow, give "
            "--timeout more seconds",
            "the driver did not return from %s in %u s", result->calling, seconds);
    return !result->calling;
}

static void judge_gpu(Checkup *checkup, int number, const Gpu *gpu)
{
    unsigned architecture = (unsigned)(10 * gpu->major + gpu->minor);
    const char *name = arena_format(&checkup->arena, "GPU %d, %s (sm_%u)", number, gpu->name, architecture);
    size_t before = checkup->checks.count;
    numbers_add(&checkup->architectures, architecture);
    if (architecture < OLDEST_ARCHITECTURE)
        checkup_add(checkup, GRADE_FAILURE, "gpu", "debug on a Turing GPU (sm_75) or a later one",
                    "%s, is too old for warpsight to read its code", name);
    if (gpu->mps)
        checkup_add(
            checkup, GRADE_FAILURE, "gpu",
            "stop MPS with `echo quit | nvidia-cuda-mps-control`, or point CUDA_MPS_PIPE_DIRECTORY at an "
            "empty folder to run outside it",
            "%s, is shared through MPS, whose clients cannot be debugged", name);
    if (gpu->mode == MODE_PROHIBITED)
        checkup_add(checkup, GRADE_FAILURE, "gpu", "have its owner run `nvidia-smi -c DEFAULT`",
                    "%s, is in a compute mode that prohibits programs", name);
    if (gpu->watchdog)
        checkup_add(checkup, GRADE_WARNING, "gpu",
                    "choose another GPU with CUDA_VISIBLE_DEVICES, or stop the desktop and debug over SSH",
                    "%s, drives a display: a stop may freeze it, or the driver may refuse to debug there",
                    name);
    if (checkup->checks.count == before)
        checkup_add(checkup, GRADE_OK, "gpu", NULL, "%s, drives no display and is not under MPS%s", name,
                    gpu->mode == MODE_EXCLUSIVE ? "; it takes one process at a time" : "");
}

static void check_gpus(Checkup *checkup, unsigned seconds)
{
    Probe probe;
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (!run_probe(checkup, probe_gpus, &probe, seconds))
        return;
    if (probe.error && probe.error != ERROR_NO_DEVICE)
        checkup_add(checkup, GRADE_FAILURE, "gpu",
                    "see what nvidia-smi says; after a driver's update, restart the machine",
                    "CUDA does not start: cuInit failed with %s (%d)", probe.refusal, probe.error);
    else if (!probe.count && visible)
        checkup_add(checkup, GRADE_FAILURE, "gpu", "unset it, or name a GPU that `nvidia-smi -L` lists",
                    "CUDA_VISIBLE_DEVICES=%s leaves no GPU", visible);
    else if (!probe.count)
        checkup_add(checkup, GRADE_FAILURE, "gpu",
                    in_container() ? GIVE_GPUS
                                   : "on a cluster, ask for one: `srun --gpus 1 --pty warpsight ...`",
                    "the driver finds no GPU");
    else if (visible)
        checkup_add(checkup, GRADE_OK, "gpu", NULL, "CUDA_VISIBLE_DEVICES=%s leaves %d GPU%s", visible,
                    probe.count, plural((uint64_t)probe.count));
    for (int i = 0; i < probe.count; i++)
        judge_gpu(checkup, i, &probe.gpus[i]);
}

/* The engine's refusals are `what happened: what to do`. */
static void add_refusal(Checkup *checkup, const char *refusal)
{
    const char *fix = NULL;
    for (const char *at = refusal; (at = strstr(at, ": ")); at++)
        fix = at;
    checkup_add(checkup, GRADE_FAILURE, "driver", fix ? fix + 2 : "install driver 580 or later", "%.*s",
                (int)(fix ? (size_t)(fix - refusal) : strlen(refusal)), refusal);
}

void check_driver(Checkup *checkup, unsigned seconds)
{
    Probe probe;
    if (!run_probe(checkup, probe_debugger, &probe, seconds))
        return;
    if (!probe.found) {
        checkup_add(checkup, GRADE_FAILURE, "driver",
                    in_container()
                        ? GIVE_GPUS "; core dumps and recordings need no driver"
                        : "install driver 580 or later, or go to a machine with a GPU; core dumps and "
                          "recordings need no driver",
                    "no NVIDIA driver here: libcuda.so.1 cannot be loaded");
        return;
    }
    if (probe.accepted)
        checkup_add(checkup, GRADE_OK, "driver", NULL, "%s, CUDA %u.%u, debugger API revision %u",
                    probe.library, probe.major, probe.minor, probe.revision);
    else if (*probe.library)
        checkup_add(checkup, GRADE_OK, "driver", NULL, "%s is loaded", probe.library);
    if (*probe.refusal)
        add_refusal(checkup, probe.refusal);
    else
        checkup_add(checkup, GRADE_OK, "driver", NULL, "the debugger API starts");
    if (probe.accepted)
        check_gpus(checkup, seconds);
}
