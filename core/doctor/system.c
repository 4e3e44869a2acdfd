/* What stands between this user and the GPUs, and the tools that warpsight runs. */
#include <errno.h>
#include <glob.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/child.h"
#include "core/base/text.h"
#include "core/doctor/doctor.h"
#include "core/symbols/disassembly.h"

bool in_container(void)
{
    return access("/.dockerenv", F_OK) == 0 || access("/run/.containerenv", F_OK) == 0 ||
           getenv("container") || getenv("APPTAINER_CONTAINER") || getenv("SINGULARITY_CONTAINER") ||
           getenv("KUBERNETES_SERVICE_HOST");
}

static bool check_device_file(Checkup *checkup, const char *path)
{
    struct stat status;
    if (access(path, R_OK | W_OK) == 0 || stat(path, &status) != 0)
        return true;
    const struct group *group = getgrgid(status.st_gid);
    checkup_add(
        checkup, GRADE_FAILURE, "devices",
        group && status.st_gid && (status.st_mode & S_IRGRP) && (status.st_mode & S_IWGRP)
            ? arena_format(&checkup->arena, "`sudo usermod -aG %s $USER`, and log in again", group->gr_name)
            : arena_format(&checkup->arena, "`sudo chmod a+rw %s`", path),
        "you may not read and write %s", path);
    return false;
}

/* With no device files at all, the driver's check has said what to do. */
static void check_devices(Checkup *checkup)
{
    glob_t files = {0};
    glob("/dev/nvidiactl", 0, NULL, &files);
    glob("/dev/nvidia-uvm", GLOB_APPEND, NULL, &files);
    glob("/dev/nvidia[0-9]*", GLOB_APPEND, NULL, &files);
    bool open_to_us = true;
    for (size_t i = 0; i < files.gl_pathc; i++)
        open_to_us &= check_device_file(checkup, files.gl_pathv[i]);
    if (files.gl_pathc && open_to_us)
        checkup_add(checkup, GRADE_OK, "devices", NULL, "you may read and write /dev/nvidia*");
    if (in_container() && files.gl_pathc && access("/dev/nvidia-uvm", F_OK) != 0)
        checkup_add(checkup, GRADE_FAILURE, "container",
                    "start it with `docker --gpus all`, which passes every device file, rather than --device",
                    "this container lacks /dev/nvidia-uvm");
    else if (in_container())
        checkup_add(
            checkup, GRADE_OK, "container", NULL,
            "this is a container: a program started by warpsight needs no privilege in it, and `attach` "
            "may need --cap-add SYS_PTRACE");
    globfree(&files);
}

/* The first arguments of a process, each ended by a NUL. */
static void read_command_line(const char *path, char *line, size_t size)
{
    FILE *file = fopen(path, "re");
    memset(line, 0, size);
    if (!file)
        return;
    line[fread(line, 1, size - 2, file)] = '\0';
    fclose(file);
}

static void check_debuggers(Checkup *checkup)
{
    glob_t processes = {0};
    Buffer others = {0};
    glob("/proc/[0-9]*/cmdline", GLOB_NOSORT, NULL, &processes);
    for (size_t i = 0; i < processes.gl_pathc; i++) {
        char line[512];
        read_command_line(processes.gl_pathv[i], line, sizeof line);
        const char *name = base_name(line);
        if (starts_with(name, "cuda-gdb") ||
            (strcmp(name, "warpsight") == 0 && strcmp(line + strlen(line) + 1, "--engine") == 0))
            buffer_print(&others, "%s%.40s (process %ld)", others.count ? ", " : "", name,
                         strtol(processes.gl_pathv[i] + strlen("/proc/"), NULL, 10));
    }
    if (others.count)
        checkup_add(checkup, GRADE_WARNING, "debuggers",
                    "wait for it, or choose another GPU with CUDA_VISIBLE_DEVICES",
                    "another GPU debugger runs here, and two on one GPU can block each other: %s",
                    buffer_text(&others));
    else
        checkup_add(checkup, GRADE_OK, "debuggers", NULL, "no other GPU debugger is seen");
    list_free(&others);
    globfree(&processes);
}

static void check_temporary_folder(Checkup *checkup)
{
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    if (access(folder, W_OK | X_OK) != 0)
        checkup_add(checkup, GRADE_FAILURE, "files", "set TMPDIR to a folder of your own",
                    "the driver's debugger API keeps files in %s: %s", folder, strerror(errno));
}

static void check_nvdisasm(Checkup *checkup)
{
    char *tool = nvdisasm_find();
    Buffer version = {0};
    if (tool && child_output((const char *[]){tool, "--version", NULL}, 10000, &version) == 0) {
        const char *release = strstr(buffer_text(&version), "release ");
        checkup_add(checkup, GRADE_OK, "nvdisasm", NULL, "%s%s%.*s", tool, release ? ", " : "",
                    release ? (int)strcspn(release, ",\n") : 0, release ? release : "");
    } else {
        checkup_add(checkup, GRADE_WARNING, "nvdisasm", INSTALL_NVDISASM,
                    "%s%s, so there is no SASS pane and no `disassemble`; all else works",
                    tool ? tool : "not found", tool ? " does not run" : "");
    }
    list_free(&version);
    free(tool);
}

void check_system(Checkup *checkup)
{
    check_devices(checkup);
    check_debuggers(checkup);
    check_temporary_folder(checkup);
    check_nvdisasm(checkup);
}
