#include "core/control/open.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/target/dump.h"
#include "core/target/history/recording.h"
#include "core/target/live/live.h"

enum { MACHINE_CUDA = 190 };

/* As gdb does: the current folder, then the PATH. */
static char *find_file(const char *name)
{
    struct stat status;
    const char *path = getenv("PATH");
    if (strchr(name, '/') || (stat(name, &status) == 0 && !S_ISDIR(status.st_mode)))
        return formatted("%s", name);
    while (path && *path) {
        size_t length = strcspn(path, ":");
        char *candidate = formatted("%.*s/%s", (int)length, path, name);
        if (length && access(candidate, X_OK) == 0 && stat(candidate, &status) == 0 &&
            S_ISREG(status.st_mode))
            return candidate;
        free(candidate);
        path += length + (path[length] == ':');
    }
    return formatted("%s", name);
}

static bool begins_with(Reader file, const char *magic)
{
    const uint8_t *start = read_bytes(&file, strlen(magic));
    return start && memcmp(start, magic, strlen(magic)) == 0;
}

/* Why a file that is neither a dump nor a program cannot be opened; NULL for a program. */
static const char *objection(Reader file, const Elf64_Ehdr *elf, const char *path)
{
    const char *suffix = strrchr(path, '.');
    if (!reader_left(&file))
        return "is empty: give a CUDA program, a GPU core dump or a recording";
    if (begins_with(file, "\3757zXZ"))
        return "is compressed: unpack it with `xz -dk` first";
    if (begins_with(file, "\037\213"))
        return "is compressed: unpack it with `gunzip` first";
    if (begins_with(file, "\050\265\057\375"))
        return "is compressed: unpack it with `zstd -d` first";
    if (elf->e_type == ET_CORE)
        return "is a core dump of the CPU, not of a GPU: open it with gdb, or make a GPU dump with "
               "CUDA_ENABLE_COREDUMP_ON_EXCEPTION=1";
    if (elf->e_machine == MACHINE_CUDA)
        return "is a cubin, which cannot run by itself: give the program that loads it";
    if (elf->e_type == ET_EXEC || elf->e_type == ET_DYN || begins_with(file, "#!"))
        return access(path, X_OK) == 0 ? NULL : "is not executable: use chmod +x";
    if (suffix && strcmp(suffix, ".cu") == 0)
        return "is source code: build it with `nvcc -g -G`, and give the program";
    return "is not a program, a GPU core dump or a recording: give one of those";
}

Target *target_open(const char *name, Launch *launch, bool *cut_short, Error *error)
{
    char *path = find_file(name);
    Reader file, header;
    if (!map_file(path, &file)) {
        (void)fail(error,
                   "cannot open %s: %s. Give the path of a CUDA program, a GPU core dump or a recording",
                   name, errno == ESPIPE ? "not a regular file" : strerror(errno));
        free(path);
        return NULL;
    }
    Elf64_Ehdr elf = {0};
    header = file;
    if (begins_with(file, ELFMAG))
        read_into(&header, &elf, MIN(sizeof elf, reader_left(&file)));
    if (begins_with(file, RECORDING_MAGIC)) {
        Target *recording = recording_open(file, name, cut_short, error);
        unmap_file(file);
        free(path);
        return recording;
    }
    if (elf.e_machine == MACHINE_CUDA && elf.e_type == ET_CORE) {
        free(path);
        return dump_open(file, name, error);
    }
    const char *why = objection(file, &elf, path);
    unmap_file(file);
    if (why) {
        (void)fail(error, "%s %s", name, why);
        free(path);
        return NULL;
    }
    launch->path = path;
    Target *target = live_open(launch, error);
    if (target)
        history_attach(target);
    return target;
}
