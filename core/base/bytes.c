#include "core/base/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

Reader reader_of(const void *bytes, size_t size)
{
    const uint8_t *start = bytes ? bytes : (const void *)"";
    return (Reader){.at = start, .end = start + (bytes ? size : 0)};
}

size_t reader_left(const Reader *reader)
{
    return (size_t)(reader->end - reader->at);
}

const uint8_t *read_bytes(Reader *reader, uint64_t size)
{
    if (size > reader_left(reader)) {
        reader->at = reader->end;
        reader->overrun = true;
        return NULL;
    }
    const uint8_t *bytes = reader->at;
    if (size)
        reader->at += size;
    return bytes;
}

bool reader_starts_with(Reader reader, const char *magic)
{
    const uint8_t *start = read_bytes(&reader, strlen(magic));
    return start && memcmp(start, magic, strlen(magic)) == 0;
}

Reader read_part(Reader *reader, uint64_t size)
{
    Reader part = reader_of(read_bytes(reader, size), size);
    part.overrun = reader->overrun;
    return part;
}

void read_into(Reader *reader, void *out, size_t size)
{
    const uint8_t *bytes = read_bytes(reader, size);
    if (bytes)
        memcpy(out, bytes, size);
    else
        memset(out, 0, size);
}

uint64_t read_fixed(Reader *reader, size_t size)
{
    uint64_t number = 0;
    read_into(reader, &number, MIN(size, sizeof number));
    return number;
}

static uint64_t read_leb(Reader *reader, bool is_signed)
{
    uint64_t number = 0, byte, shift = 0;
    do {
        byte = read_fixed(reader, 1);
        if (shift < 64)
            number |= (byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80);
    if (is_signed && shift < 64 && (byte & 0x40))
        number |= UINT64_MAX << shift;
    return number;
}

uint64_t read_uleb(Reader *reader)
{
    return read_leb(reader, false);
}

int64_t read_sleb(Reader *reader)
{
    return (int64_t)read_leb(reader, true);
}

const char *read_text(Reader *reader)
{
    size_t left = reader_left(reader);
    const uint8_t *text = read_bytes(reader, (left ? strnlen((const char *)reader->at, left) : 0) + 1);
    return text ? (const char *)text : "";
}

void *buffer_extend(Buffer *buffer, size_t size)
{
    list_reserve(buffer, size + 1);
    buffer->count += size;
    buffer->at[buffer->count] = '\0';
    return buffer->at + buffer->count - size;
}

void buffer_add(Buffer *buffer, const void *bytes, size_t size)
{
    if (size)
        memcpy(buffer_extend(buffer, size), bytes, size);
}

void buffer_add_uleb(Buffer *buffer, uint64_t number)
{
    do {
        *(uint8_t *)buffer_extend(buffer, 1) = (uint8_t)((number & 0x7f) | (number > 0x7f ? 0x80 : 0));
        number >>= 7;
    } while (number);
}

void buffer_add_text(Buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_print(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(buffer_extend(buffer, length), length + 1, format, arguments);
    va_end(arguments);
}

void buffer_cut(Buffer *buffer, size_t length)
{
    if (length < buffer->count)
        buffer->at[buffer->count = length] = '\0';
}

const char *buffer_text(const Buffer *buffer)
{
    return buffer->count ? buffer->at : "";
}

const char *buffer_finish(Buffer *buffer, Arena *arena)
{
    const char *text = arena_copy(arena, buffer_text(buffer), buffer->count + 1);
    list_free(buffer);
    return text;
}

static bool is_regular(const struct stat *status)
{
    errno = S_ISDIR(status->st_mode) ? EISDIR : ESPIPE;
    return S_ISREG(status->st_mode);
}

bool map_file(const char *path, Reader *contents)
{
    struct stat status;
    /* Opening is enough to set some devices going, and to wake the writer of a pipe. */
    int file =
        stat(path, &status) == 0 && is_regular(&status) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0)
        return false;
    void *bytes = MAP_FAILED;
    if (fstat(file, &status) == 0 && is_regular(&status))
        bytes = status.st_size ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    int cause = errno;
    close(file);
    errno = cause;
    if (bytes == MAP_FAILED)
        return false;
    *contents = reader_of(bytes, (size_t)status.st_size);
    return true;
}

const char *map_failure(void)
{
    return errno == ESPIPE ? "not a regular file" : strerror(errno);
}

void unmap_file(Reader contents)
{
    if (reader_left(&contents))
        munmap((void *)contents.at, reader_left(&contents));
}
