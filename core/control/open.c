#include "core/control/open.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/symbols/sources.h"
#include "core/target/dump.h"
#include "core/target/dump_set.h"
#include "core/target/history/recording.h"
#include "core/target/live/live.h"

/* Why a file that is neither a dump nor a program cannot be opened; NULL for a program. */
static const char *objection(Reader file, const Elf64_Ehdr *elf, const char *path)
{
    const char *suffix = strrchr(path, '.');
    if (!reader_left(&file))
        return "is empty: give a CUDA program, a GPU core dump or a recording";
    if (reader_starts_with(file, "\3757zXZ"))
        return "is compressed: unpack it with `xz -dk` first";
    if (reader_starts_with(file, "\037\213"))
        return "is compressed: unpack it with `gunzip` first";
    if (reader_starts_with(file, "\050\265\057\375"))
        return "is compressed: unpack it with `zstd -d` first";
    if (elf->e_type == ET_CORE)
        return "is a core dump of the CPU, not of a GPU: open it with gdb, or make a GPU dump with "
               "CUDA_ENABLE_COREDUMP_ON_EXCEPTION=1";
    if (elf->e_machine == CUBIN_MACHINE)
        return "is a cubin, which cannot run by itself: give the program that loads it";
    if (elf->e_type == ET_EXEC || elf->e_type == ET_DYN || reader_starts_with(file, "#!"))
        return access(path, X_OK) == 0 ? NULL : "is not executable: use chmod +x";
    if (suffix && strcmp(suffix, ".cu") == 0)
        return "is source code: build it with `nvcc -g -G`, and give the program";
    return "is not a program, a GPU core dump or a recording: give one of those";
}

static Elf64_Ehdr elf_header(Reader file)
{
    Elf64_Ehdr elf = {0};
    if (reader_starts_with(file, ELFMAG))
        read_into(&file, &elf, MIN(sizeof elf, reader_left(&file)));
    return elf;
}

static bool is_of_dump(const Elf64_Ehdr *elf)
{
    return elf->e_machine == CUBIN_MACHINE && elf->e_type == ET_CORE;
}

static bool is_dump(const char *path)
{
    Reader file;
    if (!map_file(path, &file))
        return false;
    Elf64_Ehdr elf = elf_header(file);
    unmap_file(file);
    return is_of_dump(&elf);
}

/* So that core.10 comes after core.9. */
static int by_name(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

static Target *open_folder(const char *folder, DIR *listing, Error *error)
{
    Texts paths = {0};
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (!is_dump(*list_push(&paths, formatted("%s/%s", folder, entry->d_name))))
            free(paths.at[--paths.count]);
    closedir(listing);
    list_sort(&paths, by_name);
    (void)fail(error,
               "%s is a directory with no GPU core dump in it. Give the path of a CUDA program, a GPU core "
               "dump or a recording",
               folder);
    Target *target = paths.count ? dump_set_open(&paths, error) : NULL;
    texts_free(&paths);
    return target;
}

/* Takes the arguments if they are all dumps too. */
static bool take_dumps(const char *first, Texts *arguments, Texts *paths)
{
    EACH (argument, arguments)
        if (!is_dump(*argument))
            return false;
    list_push(paths, formatted("%s", first));
    EACH (argument, arguments)
        list_push(paths, *argument);
    list_free(arguments);
    return true;
}

static Target *open_program(char *path, Launch *launch, Error *error)
{
    launch->path = path;
    Target *target = live_open(launch, error);
    if (target)
        history_attach(target);
    return target;
}

Target *target_open(const char *name, Launch *launch, bool *cut_short, Error *error)
{
    if (launch->host || launch->attach)
        return open_program(formatted("%s", name), launch, error);
    Texts dumps = {0};
    if (launch->arguments.count && is_dump(name) && take_dumps(name, &launch->arguments, &dumps)) {
        Target *set = dump_set_open(&dumps, error);
        texts_free(&dumps);
        return set;
    }
    char *path = find_program(name);
    DIR *folder = opendir(path);
    if (folder) {
        free(path);
        return open_folder(name, folder, error);
    }
    Reader file;
    if (!map_file(path, &file)) {
        (void)fail(error,
                   "cannot open %s: %s. Give the path of a CUDA program, a GPU core dump or a recording",
                   name, errno == ESPIPE ? "not a regular file" : strerror(errno));
        free(path);
        return NULL;
    }
    Elf64_Ehdr elf = elf_header(file);
    if (reader_starts_with(file, RECORDING_MAGIC)) {
        Target *recording = recording_open(file, name, cut_short, error);
        unmap_file(file);
        free(path);
        return recording;
    }
    if (is_of_dump(&elf)) {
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
    return open_program(path, launch, error);
}
