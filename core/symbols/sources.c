#include "core/symbols/sources.h"

#include "core/base/text.h"

enum { LARGEST_SOURCE = 64 << 20 };

void sources_add_folder(Sources *sources, const char *folder)
{
    list_push(&sources->folders, formatted("%s", folder));
    sources_refresh(sources);
}

void sources_refresh(Sources *sources)
{
    for (size_t i = sources->files.count; i--;) {
        Source **source = &sources->files.at[i];
        if (!(*source)->provided) {
            list_push(&sources->superseded, *source);
            list_remove(&sources->files, source);
        }
    }
}

static Source *add(Sources *sources, const char *path)
{
    Source *source = NEW(Source);
    source->path = intern(path);
    list_push(&sources->files, source);
    return source;
}

void sources_provide(Sources *sources, const char *path, const void *text, size_t size)
{
    Source *source = add(sources, path);
    source->lines = text_lines(reader_of(text, size));
    source->provided = true;
}

static bool load(Source *source, const char *folder, const char *tail)
{
    char *path = formatted("%s%s%s", folder, *folder ? "/" : "", tail);
    Reader contents;
    bool found = map_file(path, &contents);
    if (found && reader_left(&contents) > LARGEST_SOURCE)
        source->missing =
            formatted("%s is over %d MB, too large for a source file", path, LARGEST_SOURCE >> 20);
    else if (found)
        source->lines = text_lines(contents);
    if (found)
        unmap_file(contents);
    free(path);
    return found;
}

/* Tries ever shorter tails of the path, so that a whole moved tree is found from its top. */
static bool load_under(Source *source, const char *folder)
{
    for (const char *tail = source->path; tail; tail = strchr(tail, '/')) {
        tail += strspn(tail, "/");
        if (load(source, folder, tail))
            return true;
    }
    return false;
}

const Source *sources_get(Sources *sources, const char *path)
{
    EACH (known, &sources->files)
        if ((*known)->path == path)
            return *known;
    Source *source = add(sources, path);
    EACH (folder, &sources->folders)
        if (load_under(source, *folder))
            return source;
    if (!load(source, "", path) && !load_under(source, ".") &&
        !(sources->beside && load_under(source, sources->beside)))
        source->missing =
            formatted("cannot find the source file %s: name its folder with -d DIR or `directory DIR`", path);
    return source;
}

void sources_free(Sources *sources)
{
    EACH (source, &sources->files)
        list_push(&sources->superseded, *source);
    EACH (source, &sources->superseded) {
        texts_free(&(*source)->lines);
        free((*source)->missing);
        free(*source);
    }
    list_free(&sources->files);
    list_free(&sources->superseded);
    texts_free(&sources->folders);
    free(sources->beside);
}

bool path_matches(const char *path, const char *typed)
{
    while (starts_with(typed, "./") || starts_with(typed, "../"))
        typed = strchr(typed, '/') + 1;
    size_t length = strlen(path), tail = strlen(typed);
    return tail && tail <= length && strcmp(path + length - tail, typed) == 0 &&
           (tail == length || typed[0] == '/' || path[length - tail - 1] == '/');
}

bool path_is_toolkit(const char *path)
{
    return (strstr(path, "/targets/") && strstr(path, "-linux/include/")) ||
           strstr(path, "/bin/../include/") || strstr(path, "/bin/..//include/") ||
           starts_with(path, "/usr/include/") ||
           (starts_with(path, "/usr/local/cuda") && strstr(path, "/include/"));
}
