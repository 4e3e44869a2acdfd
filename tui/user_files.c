#include "tui/user_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/draft.h"
#include "core/base/text.h"
#include "core/commands/command.h"

enum { LARGEST_FILE = 1 << 20, MOST_COMPLAINTS = 20 };

/* The specification has a relative path ignored, so nothing is read from the current folder. */
static char *path_under(const char *variable, const char *usual, const char *name)
{
    const char *folder = getenv(variable), *home = getenv("HOME");
    if (folder && *folder == '/')
        return formatted("%s/warpsight/%s", folder, name);
    return home && *home == '/' ? formatted("%s/%s/warpsight/%s", home, usual, name) : NULL;
}

char *config_path(const char *name)
{
    return path_under("XDG_CONFIG_HOME", ".config", name);
}

char *state_path(const char *name)
{
    return path_under("XDG_STATE_HOME", ".local/state", name);
}

char *installed_path(const char *relative)
{
    char *program = realpath("/proc/self/exe", NULL),
         *path = program ? formatted("%.*s%s", (int)(base_name(program) - program), program, relative) : NULL;
    free(program);
    return path;
}

/* A `#` with space on both sides, but for the one that `bind PANE #` names as its key. */
static const char *find_comment(const char *line)
{
    const char *at = line;
    int words = take_word(&at, "bind") || take_word(&at, "unbind") ? 2 : 0;
    for (; *at; words--) {
        if (words <= 0 && *at == '#' && (!at[1] || skip_space(at + 1) > at + 1))
            return at;
        at = skip_space(at + word_length(at));
    }
    return line + strlen(line);
}

void take_each_line(Reader contents, const char *name, LineTaker *take, void *owner, Texts *complaints)
{
    Texts lines = text_lines(contents);
    size_t bad = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const char *start = skip_space(lines.at[i]), *comment = find_comment(start);
        if (command_is_blank(start))
            continue;
        char *line = trimmed(start, (size_t)(comment - start));
        Error why;
        if (!take(owner, line, skip_space(comment + (*comment == '#')), &why) && bad++ < MOST_COMPLAINTS)
            list_push(complaints, formatted("%s:%zu: %s", name, i + 1, why.text));
        free(line);
    }
    if (bad > MOST_COMPLAINTS)
        list_push(complaints, formatted("%s: %zu more bad lines", name, bad - MOST_COMPLAINTS));
    texts_free(&lines);
}

bool take_user_file(const char *path, LineTaker *take, void *owner, Texts *complaints)
{
    Reader contents;
    if (!path)
        return false;
    if (!map_file(path, &contents)) {
        if (errno == ENOENT || errno == ENOTDIR)
            return false;
        list_push(complaints, formatted("cannot read %s: %s", path, map_failure()));
        return true;
    }
    if (reader_left(&contents) > LARGEST_FILE)
        list_push(complaints, formatted("%s is over %d MB, and was not read", path, LARGEST_FILE >> 20));
    else
        take_each_line(contents, path, take, owner, complaints);
    unmap_file(contents);
    return true;
}

int lock_user_file(const char *path)
{
    char *folder = formatted("%.*s", (int)(base_name(path) - path), path);
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(folder, S_IRWXU);
    }
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    free(folder);
    return lock;
}

void unlock_user_file(int lock)
{
    if (lock >= 0)
        close(lock);
}

bool write_user_file(const char *path, const char *text, Error *error)
{
    Draft draft;
    if (!draft_open(&draft, path, error))
        return false;
    fputs(text, draft.file);
    return draft_commit(&draft, error);
}
