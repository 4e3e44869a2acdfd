#include "core/target/live/launcher.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "core/base/embedded.h"
#include "core/base/text.h"

static const char *const mpi_launchers[] = {"mpirun", "mpiexec", "orterun", "prterun", NULL};

bool launcher_may_distribute(const char *path)
{
    return starts_with_any(base_name(path), mpi_launchers) ||
           starts_with_any(base_name(path),
                           (const char *[]){"srun", "torchrun", "jsrun", "aprun", "ibrun", NULL}) ||
           getenv("SLURM_JOB_ID") || getenv("PBS_JOBID") || getenv("LSB_JOBID");
}

/* The others pass on the whole environment. */
static bool is_open_mpi(const char *path)
{
    char *real = starts_with_any(base_name(path), mpi_launchers) ? realpath(path, NULL) : NULL;
    char *sibling = real ? formatted("%.*sompi_info", (int)(base_name(real) - real), real) : NULL;
    bool is = real && !strstr(base_name(real), "hydra") && access(sibling, X_OK) == 0;
    free(sibling);
    free(real);
    return is;
}

void launcher_add_options(const char *path, Texts *arguments)
{
    static const char *const variables[] = {"LD_PRELOAD", AGENT_SOCKET_VARIABLE, AGENT_FOLDER_VARIABLE};
    for (size_t i = 0; i < COUNT(variables) && is_open_mpi(path); i++) {
        list_push(arguments, formatted("-x"));
        list_push(arguments, formatted("%s", variables[i]));
    }
}

static bool write_agent(const char *folder)
{
    Reader agent = embedded_file("agent.so");
    char *path = formatted("%s/" FOLDER_AGENT, folder);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0500);
    free(path);
    if (file < 0)
        return false;
    bool written = write(file, agent.at, reader_left(&agent)) == (ssize_t)reader_left(&agent);
    return close(file) == 0 && written;
}

char *folder_make(Error *error)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *parent = cache && *cache == '/' ? formatted("%s", cache) : formatted("%s/.cache", home ? home : "");
    char *folder = formatted("%s/warpsight-run-XXXXXX", parent);
    mkdir(parent, 0700);
    struct statvfs volume;
    const char *trouble = strpbrk(folder, " :") ? "LD_PRELOAD takes no space or colon"
                          : statvfs(parent, &volume) == 0 && volume.f_flag & ST_NOEXEC
                              ? "it is mounted noexec"
                          : !mkdtemp(folder) || !write_agent(folder) ? strerror(errno)
                                                                     : NULL;
    if (trouble) {
        (void)fail(error,
                   "ranks on other hosts will not be seen, as the agent cannot be left in %s: %s. Set "
                   "XDG_CACHE_HOME to a folder that they share",
                   parent, trouble);
        folder_remove(folder);
        free(folder);
        folder = NULL;
    }
    free(parent);
    return folder;
}

bool folder_take(const char *folder, Newcomer *newcomer)
{
    DIR *listing = opendir(folder);
    bool taken = false;
    for (const struct dirent *entry; listing && !taken && (entry = readdir(listing));) {
        int file = *entry->d_name == '.' ? -1 : openat(dirfd(listing), entry->d_name, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            continue;
        taken = read(file, newcomer, sizeof *newcomer) == sizeof *newcomer;
        close(file);
        unlinkat(dirfd(listing), entry->d_name, 0);
    }
    if (listing)
        closedir(listing);
    return taken;
}

void folder_remove(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder);
}
