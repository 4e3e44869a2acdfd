#include "core/symbols/sources.h"

#include <sys/stat.h>

#include "core/base/text.h"

static Stamp stamp_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (Stamp){(uint64_t)status.st_mtime, (uint64_t)status.st_size}
                                    : (Stamp){0};
}

void sources_set_origin(Sources *sources, const char *path)
{
    free(sources->beside);
    sources->beside = formatted("%.*s.", (int)(base_name(path) - path), path);
    sources->beside_time = stamp_of(path).time;
}

bool sources_substitute(Sources *sources, const char *from, const char *to)
{
    size_t length = strlen(from);
    while (length && from[length - 1] == '/')
        length--;
    bool known = false;
    for (size_t i = sources->substitutions.count; i--;) {
        Substitution *rule = &sources->substitutions.at[i];
        if (strlen(rule->from) == length && starts_with(from, rule->from)) {
            known = true;
            free(rule->from);
            free(rule->to);
            list_remove(&sources->substitutions, rule);
        }
    }
    if (to)
        list_push(&sources->substitutions, {formatted("%.*s", (int)length, from), formatted("%s", to)});
    sources_refresh(sources);
    return known;
}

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

static void take_text(Source *source, Reader contents)
{
    source->lines = text_lines(contents);
    for (const uint8_t *at = contents.at; at < contents.end; at++) {
        source->line_feeds += *at == '\n';
        source->carriage_returns += *at == '\r';
    }
}

static bool load(Source *source, const char *folder, const char *tail)
{
    char *path = formatted("%s%s%s", folder, *folder && *tail ? "/" : "", tail);
    Reader contents;
    if (!map_file(path, &contents)) {
        free(path);
        return false;
    }
    if (reader_left(&contents) > LARGEST_SOURCE || text_count_lines(contents) > MOST_SOURCE_LINES)
        source->missing = formatted("%s is over %d MB or %d million lines, too large for a source file", path,
                                    LARGEST_SOURCE >> 20, MOST_SOURCE_LINES >> 20);
    else
        take_text(source, contents);
    unmap_file(contents);
    source->found_at = path;
    source->stamp = stamp_of(path);
    return true;
}

/* As in gdb, a rule matches whole folders at the start of the path. */
static bool load_substituted(Source *source, const Substitution *rule)
{
    if (!starts_with(source->path, rule->from))
        return false;
    const char *tail = source->path + strlen(rule->from);
    return (*tail == '/' || !*tail) && load(source, rule->to, tail + strspn(tail, "/"));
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

/* CuPy compiles a temporary HASH.cubin.cu, and keeps a copy in its cache if it is told to. */
static void load_from_cupy(Source *source)
{
    const char *name = base_name(source->path), *chosen = getenv("CUPY_CACHE_DIR"), *home = getenv("HOME");
    char *cache = chosen ? formatted("%s", chosen) : formatted("%s/.cupy/kernel_cache", home ? home : "");
    if (!load(source, cache, name))
        source->missing =
            formatted("CuPy did not keep this kernel's source: delete %s/%.*s, and run the program "
                      "with CUPY_CACHE_SAVE_CUDA_SOURCE=1, which warpsight sets",
                      cache, (int)(strlen(name) - strlen(".cu")), name);
    free(cache);
}

static bool is_cupys(const char *path)
{
    const char *name = base_name(path);
    size_t digits = strspn(name, "0123456789abcdef");
    return digits >= 32 && strcmp(name + digits, ".cubin.cu") == 0;
}

const Source *sources_get(Sources *sources, const char *path)
{
    EACH (known, &sources->files)
        if ((*known)->path == path)
            return *known;
    Source *source = add(sources, path);
    EACH (rule, &sources->substitutions)
        if (load_substituted(source, rule))
            return source;
    EACH (folder, &sources->folders)
        if (load_under(source, *folder))
            return source;
    if (load(source, "", path) || load_under(source, ".") ||
        (sources->beside && load_under(source, sources->beside)))
        return source;
    if (is_cupys(path))
        load_from_cupy(source);
    else
        source->missing =
            formatted("cannot find the source file %s: name its folder with -d DIR or `directory DIR`", path);
    return source;
}

/* Installing or copying makes a file newer. So the toolkit's never count, and one that has moved counts only
 * if it is newer than the program or dump too.
 */
const char *source_staleness(const Sources *sources, const Source *source, Image *image)
{
    const Stamp *built = source->found_at ? lines_stamp(image, source->path) : NULL;
    if (!built || source->missing)
        return NULL;
    uint64_t with_unix_ends = source->stamp.size - source->carriage_returns;
    if (built->size && built->size != source->stamp.size && built->size != with_unix_ends &&
        built->size != with_unix_ends + source->line_feeds)
        return "has changed since the build";
    bool moved = strcmp(source->found_at, source->path) != 0;
    if (path_is_toolkit(source->path) ||
        (moved && (!sources->beside_time || source->stamp.time <= sources->beside_time)))
        return NULL;
    return source->stamp.time > built->time ? "is newer than the build" : NULL;
}

void sources_free(Sources *sources)
{
    EACH (rule, &sources->substitutions) {
        free(rule->from);
        free(rule->to);
    }
    list_free(&sources->substitutions);
    list_free(&sources->flagged);
    EACH (source, &sources->files)
        list_push(&sources->superseded, *source);
    EACH (source, &sources->superseded) {
        texts_free(&(*source)->lines);
        free((*source)->missing);
        free((*source)->found_at);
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
    static const char *const parts[] = {"/bin/../include/",  "/bin/..//include/",    "/lib/gcc/",
                                        "-packages/nvidia/", "/cupy/_core/include/", "/torch/include/",
                                        "/triton/language/", "-packages/numba/",     "/numba_cuda/numba/"};
    for (size_t i = 0; i < COUNT(parts); i++)
        if (strstr(path, parts[i]))
            return true;
    return (strstr(path, "/targets/") && strstr(path, "-linux/include/")) ||
           starts_with(path, "/usr/include/") ||
           (starts_with(path, "/usr/local/cuda") && strstr(path, "/include/"));
}
