#include "core/target/live/remote.h"

#include <ctype.h>

#include "core/base/text.h"

bool is_host_name(const char *host)
{
    for (const char *at = host; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("._-@:", *at))
            return false;
    return *host && *host != '-';
}

static void add_quoted(Buffer *line, const char *word)
{
    buffer_add_text(line, "'");
    for (; *word; word++)
        buffer_add(line, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    buffer_add_text(line, "'");
}

static Texts copy_words(const char *const words[])
{
    Texts copy = {0};
    while (*words)
        list_push(&copy, formatted("%s", *words++));
    list_push(&copy, NULL);
    return copy;
}

/* There is no terminal to ask for a password on. */
static Texts through_ssh(const char *host, Buffer *line)
{
    Texts command =
        copy_words((const char *[]){"ssh", "-T", "-x", "-oBatchMode=yes", "-oClearAllForwardings=yes", "--",
                                    host, buffer_text(line), NULL});
    list_free(line);
    return command;
}

Texts remote_command(const char *host, const char *const words[])
{
    if (!is_remote(host))
        return copy_words(words);
    Buffer line = {0};
    for (buffer_add_text(&line, "exec"); *words; words++) {
        buffer_add_text(&line, " ");
        add_quoted(&line, *words);
    }
    return through_ssh(host, &line);
}

Texts remote_self(const char *host, const char *option)
{
    static const char exe[] = "/proc/self/exe";
    char *self = realpath(exe, NULL); /* NULL once the file has been replaced */
    if (!is_remote(host)) {
        Texts command = copy_words((const char *[]){self ? self : exe, option, NULL});
        free(self);
        return command;
    }
    char *folder = self ? trimmed(self, (size_t)(base_name(self) - self)) : formatted("/usr/bin");
    Buffer line = {0};
    buffer_add_text(&line, "exec env PATH=");
    add_quoted(&line, folder);
    buffer_print(&line, ":\"$PATH\" warpsight %s", option);
    free(folder);
    free(self);
    return through_ssh(host, &line);
}
