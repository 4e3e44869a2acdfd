#include "core/base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const Draft *draft, Error *error)
{
    return fail(error, "cannot write %.800s: %s", draft->path,
                errno == ENXIO    ? "nothing reads from it"
                : errno == ENOENT ? "there is no such folder"
                                  : strerror(errno));
}

static bool name_beside(const Draft *draft, const char *name, char out[PATH_MAX])
{
    const char *slash = strrchr(draft->replaces, '/');
    int folder = slash ? (int)(slash + 1 - draft->replaces) : 0;
    errno = ENAMETOOLONG;
    return snprintf(out, PATH_MAX, "%s%.*s%s", folder ? "" : "./", folder, draft->replaces, name) < PATH_MAX;
}

static void name_by_descriptor(Draft *draft, int file)
{
    snprintf(draft->name, sizeof draft->name, "/proc/%d/fd/%d", getpid(), file);
}

/* NFS, for one, has no such files. */
static int open_nameless(Draft *draft)
{
    int file = -1;
#ifdef O_TMPFILE
    if (name_beside(draft, ".", draft->name))
        file = open(draft->name, O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
#endif
    name_by_descriptor(draft, file);
    if (file < 0 || access(draft->name, W_OK) == 0)
        return file;
    close(file);
    return -1;
}

static int open_named(Draft *draft)
{
    draft->kind = DRAFT_NAMED;
    return name_beside(draft, ".warpsight-XXXXXX", draft->name) ? mkostemp(draft->name, O_CLOEXEC) : -1;
}

/* Does not wait for a pipe to get a reader. */
static int open_stream(Draft *draft)
{
    draft->kind = DRAFT_STREAM;
    int file = open(draft->path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    name_by_descriptor(draft, file);
    if (file >= 0)
        fcntl(file, F_SETFL, O_APPEND);
    return file;
}

static bool is_own_output(const struct stat *status)
{
    struct stat own;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (fstat(stream, &own) == 0 && own.st_dev == status->st_dev && own.st_ino == status->st_ino)
            return true;
    return false;
}

static int open_file(Draft *draft)
{
    struct stat status;
    if (stat(draft->path, &status) == 0) {
        if (!S_ISREG(status.st_mode) || is_own_output(&status))
            return open_stream(draft);
        if (access(draft->path, W_OK) != 0 || !realpath(draft->path, draft->replaces))
            return -1;
    } else if (errno == ENOENT && *draft->path) {
        snprintf(draft->replaces, sizeof draft->replaces, "%s", draft->path);
    } else {
        return -1;
    }
    int file = open_nameless(draft);
    return file >= 0 ? file : open_named(draft);
}

bool draft_open(Draft *draft, const char *path, Error *error)
{
    *draft = (Draft){.path = path};
    int file = open_file(draft);
    if (file < 0)
        return cannot_write(draft, error);
    if ((draft->file = fdopen(file, "w")))
        return true;
    cannot_write(draft, error);
    close(file);
    draft_discard(draft);
    return false;
}

/* A link cannot replace a file, so the draft needs a name for a moment. Its inode makes that name unique. */
static bool give_name(Draft *draft)
{
    struct stat status;
    char name[48], path[PATH_MAX];
    if (fstat(fileno(draft->file), &status) != 0)
        return false;
    snprintf(name, sizeof name, ".warpsight-%llx", (unsigned long long)status.st_ino);
    if (!name_beside(draft, name, path) || linkat(AT_FDCWD, draft->name, AT_FDCWD, path, AT_SYMLINK_FOLLOW))
        return false;
    memcpy(draft->name, path, sizeof path);
    draft->kind = DRAFT_NAMED;
    return true;
}

static bool put_in_place(Draft *draft)
{
    if (fsync(fileno(draft->file)) != 0 || (draft->kind == DRAFT_NAMELESS && !give_name(draft)) ||
        rename(draft->name, draft->replaces) != 0)
        return false;
    draft->kind = DRAFT_NAMELESS;
    return true;
}

bool draft_commit(Draft *draft, Error *error)
{
    bool saved = fflush(draft->file) == 0 && !ferror(draft->file) &&
                 (draft->kind == DRAFT_STREAM || put_in_place(draft));
    if (!saved)
        cannot_write(draft, error);
    draft_discard(draft);
    return saved;
}

void draft_discard(Draft *draft)
{
    if (draft->file)
        fclose(draft->file);
    if (draft->kind == DRAFT_NAMED)
        unlink(draft->name);
}
