#include "core/control/open.h"

#include <dirent.h>
#include <fnmatch.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/symbols/elf_header.h"
#include "core/symbols/sources.h"
#include "core/target/dump_set.h"
#include "core/target/history/history.h"
#include "core/target/live/live.h"

/* The back ends that open a file. The second function takes over the mapping, on failure too. */
#define EACH_BACK_END(ROW)                                                                                   \
    ROW(recording_recognises, recording_open)                                                                \
    ROW(dump_recognises, dump_open)

typedef bool Recogniser(Reader file);
typedef Target *Opener(Reader file, const char *path, Error *error);
#define DECLARE_BACK_END(recognises, open)                                                                   \
    Recogniser recognises;                                                                                   \
    Opener open;
#define BACK_END(recognises, open) {recognises, open},
EACH_BACK_END(DECLARE_BACK_END)
static const struct {
    Recogniser *recognises;
    Opener *open;
} back_ends[] = {EACH_BACK_END(BACK_END)};

/* Whoever opens a file of such a name means to look at it, and may have it from a stranger. */
static bool is_named_like_data(const char *path)
{
    static const char *const patterns[] = {"*.core", "*.nvcudmp", "*.cudacore", "*.rec", "core[._][0-9]*"};
    for (size_t i = 0; i < COUNT(patterns); i++)
        if (fnmatch(patterns[i], base_name(path), FNM_CASEFOLD) == 0)
            return true;
    return false;
}

/* Why a file that no back end knows cannot be run; NULL for a program. */
static const char *objection(Reader file, const char *path)
{
    const Elf64_Ehdr header = elf_header(file), *elf = &header;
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
        return is_named_like_data(path)  ? "is named like a dump or a recording, but is a program, so it was "
                                           "not run: rename it to debug it"
               : access(path, X_OK) == 0 ? NULL
                                         : "is not executable: use chmod +x";
    if (suffix && strcmp(suffix, ".cu") == 0)
        return "is source code: build it with `nvcc -g -G`, and give the program";
    return "is not a program, a GPU core dump or a recording: give one of those";
}

static bool is_dump(const char *path)
{
    Reader file;
    if (!map_file(path, &file))
        return false;
    bool recognised = dump_recognises(file);
    unmap_file(file);
    return recognised;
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

Target *target_open(const char *name, Launch *launch, Error *error)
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
                   name, map_failure());
        free(path);
        return NULL;
    }
    for (size_t i = 0; i < COUNT(back_ends); i++) {
        if (back_ends[i].recognises(file)) {
            free(path);
            return back_ends[i].open(file, name, error);
        }
    }
    const char *why = objection(file, path);
    unmap_file(file);
    if (why) {
        (void)fail(error, "%s %s", name, why);
        free(path);
        return NULL;
    }
    return open_program(path, launch, error);
}
