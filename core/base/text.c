#include "core/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <utf8proc.h>

int32_t text_next(const char **at, const char *end)
{
    int32_t character;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)*at, end - *at, &character);
    *at += MAX(length, 1);
    return length > 0 ? character : 0xfffd;
}

/* Besides escapes, the marks that would make a terminal reorder a line. */
static bool is_obeyed(int32_t character)
{
    return (character >= 0x80 && character < 0xa0) || (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

void text_add_safe(Buffer *out, const char *text, size_t size)
{
    for (const char *end = text + size; text < end;) {
        const char *start = text;
        while (text < end && *text >= ' ' && *text <= '~')
            text++;
        int32_t character = text > start ? *start : text_next(&text, end);
        if ((character < ' ' && character != '\n' && character != '\t') || character == 0x7f)
            buffer_add(out, (char[]){'^', (char)(character ^ 0x40)}, 2);
        else if (character == 0xfffd || is_obeyed(character))
            buffer_add_text(out, "\ufffd");
        else
            buffer_add(out, start, (size_t)(text - start));
    }
}

void text_write_safe(FILE *stream, const char *text, size_t size)
{
    Buffer safe = {0};
    text_add_safe(&safe, text, size);
    fwrite(buffer_text(&safe), 1, safe.count, stream);
    fflush(stream);
    list_free(&safe);
}

size_t text_unfinished(const char *text, size_t size)
{
    for (size_t back = 1; back <= MIN(size, 3); back++) {
        size_t needed = (size_t)utf8proc_utf8class[(uint8_t)text[size - back]];
        if (needed)
            return needed > back ? back : 0;
    }
    return 0;
}

static Buffer from_utf16(Reader contents)
{
    Buffer text = {0};
    size_t left = reader_left(&contents), room = 2 * left;
    char *in = (char *)contents.at, *out = buffer_extend(&text, room);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        while (iconv(converter, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ) {
            out = stpcpy(out, "\ufffd"); /* for half a surrogate pair */
            room -= strlen("\ufffd");
            in += 2;
            left -= 2;
        }
        iconv_close(converter);
    }
    buffer_cut(&text, (size_t)(out - text.at));
    return text;
}

size_t text_count_lines(Reader contents)
{
    size_t count = 0;
    for (const uint8_t *at = contents.at; at < contents.end; at++)
        count += *at == '\n' || at + 1 == contents.end || (*at == '\r' && at[1] != '\n');
    return count;
}

Texts text_lines(Reader contents)
{
    Buffer converted = {0};
    Reader peek = contents;
    uint64_t mark = read_fixed(&peek, 2);
    if (mark == 0xfeff || mark == 0xfffe) {
        converted = from_utf16(contents);
        contents = reader_of(converted.at, converted.count);
    } else if (mark == 0xbbef && read_fixed(&peek, 1) == 0xbf) {
        contents = peek;
    }
    Texts lines = {0};
    while (reader_left(&contents)) {
        const uint8_t *start = contents.at, *end = start;
        while (end < contents.end && *end != '\n' && *end != '\r')
            end++;
        Buffer line = {0};
        buffer_extend(&line, 0);
        text_add_safe(&line, (const char *)start, (size_t)(end - start));
        list_push(&lines, line.at);
        bool pair = contents.end - end >= 2 && end[0] == '\r' && end[1] == '\n';
        read_bytes(&contents, (size_t)(end - start) + 1 + pair);
    }
    list_free(&converted);
    return lines;
}

/* Commands copied from a web page or a slide come with these between their words. */
static const char NO_BREAK_SPACE[] = "\u00a0";

/* The length of the space that the text begins with, or 0. */
static size_t space_at(const char *text, size_t length)
{
    size_t wide = strlen(NO_BREAK_SPACE);
    if (length >= wide && starts_with(text, NO_BREAK_SPACE))
        return wide;
    return length && isspace((unsigned char)*text);
}

const char *skip_space(const char *text)
{
    for (size_t space; (space = space_at(text, SIZE_MAX));)
        text += space;
    return text;
}

size_t word_length(const char *text)
{
    size_t length = 0;
    while (text[length] && !space_at(text + length, SIZE_MAX))
        length++;
    return length;
}

char *trimmed(const char *text, size_t length)
{
    size_t start = 0, end = 0;
    for (size_t at = 0, space; at < length; at += MAX(space, 1)) {
        space = space_at(text + at, length - at);
        if (!space) {
            start = end ? start : at;
            end = at + 1;
        }
    }
    return formatted("%.*s", (int)(end - start), text + start);
}

const char *first_line(const char *text, Arena *arena)
{
    return arena_format(arena, "%.*s", (int)strcspn(text, "\n"), text);
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool starts_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !starts_with(text, *prefixes))
        prefixes++;
    return *prefixes;
}

bool take_word(const char **text, const char *word)
{
    size_t length = strlen(word);
    if (strncasecmp(*text, word, length) != 0 || isalnum((unsigned char)(*text)[length]) ||
        (*text)[length] == '_')
        return false;
    *text = skip_space(*text + length);
    return true;
}

bool take_number(const char **text, uint64_t *number)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    errno = 0;
    uint64_t value = strtoull(*text, &end, 10);
    if (errno || isalpha((unsigned char)*end))
        return false;
    *number = value;
    *text = skip_space(end);
    return true;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *with_home(const char *path)
{
    const char *home = *path == '~' && (!path[1] || path[1] == '/') ? getenv("HOME") : NULL;
    return home ? formatted("%s%s", home, path + 1) : formatted("%s", path);
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

int decimal_digits(uint64_t number)
{
    int digits = 1;
    while (number /= 10)
        digits++;
    return digits;
}

size_t text_distance(const char *a, const char *b)
{
    enum { LONGEST = 64 };
    size_t length = strnlen(b, LONGEST), row[LONGEST + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}
