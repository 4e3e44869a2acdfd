/* Reads the commands of -ex and -x. */
#include <errno.h>

#include "core/base/text.h"
#include "core/commands/command.h"
#include "tui/options.h"

typedef struct {
    bool (*take)(void *owner, const char *command);
    void *owner;
    bool going;
} Taker;

static void take_lines(Taker *taker, Reader text)
{
    Texts lines = text_lines(text);
    EACH (line, &lines)
        if (taker->going && !command_is_blank(*line))
            taker->going = taker->take(taker->owner, *line);
    texts_free(&lines);
}

static bool take_file(Taker *taker, const char *path)
{
    Reader contents;
    if (map_file(path, &contents)) {
        take_lines(taker, contents);
        unmap_file(contents);
        return true;
    }
    FILE *stream = errno == ESPIPE ? fopen(path, "re") : NULL;
    if (!stream)
        return false;
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length; taker->going && (length = getline(&line, &room, stream)) > 0;)
        take_lines(taker, reader_of(line, (size_t)length));
    free(line);
    fclose(stream);
    return true;
}

bool options_each_command(const Options *options, bool (*take)(void *owner, const char *command), void *owner)
{
    Taker taker = {take, owner, true};
    bool all_read = true;
    Error error;
    EACH (script, &options->scripts) {
        if (taker.going && !script->is_file && !command_is_blank(script->text)) {
            taker.going = take(owner, script->text);
        } else if (taker.going && script->is_file && !take_file(&taker, script->text)) {
            all_read = fail(&error, "cannot read commands from %s: %s", script->text, strerror(errno));
            complain(error.text);
        }
    }
    return all_read;
}
