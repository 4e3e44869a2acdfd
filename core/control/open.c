#include "core/control/open.h"

#include <dirent.h>

#include "core/base/search_path.h"
#include "core/control/foreign_files.h"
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

/* A full disk leaves one too short to be told by its content. */
static bool is_dump(const char *path)
{
    Reader file;
    if (!map_file(path, &file))
        return false;
    bool recognised =
        dump_recognises(file) || (reader_left(&file) < sizeof(Elf64_Ehdr) && is_named_like_data(path));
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
    const char *why = file_objection(file, path);
    unmap_file(file);
    if (why) {
        (void)fail(error, "%s %s", name, why);
        free(path);
        return NULL;
    }
    return open_program(path, launch, error);
}
