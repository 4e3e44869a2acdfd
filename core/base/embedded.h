/* Files compiled into the binary, so that it works wherever it is copied. scripts/embed makes the table. */
#pragma once

#include "core/base/bytes.h"

typedef struct {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} EmbeddedFile;

/* Ends with a NULL name. */
extern const EmbeddedFile embedded_files[];

/* By its name without folders. Empty when there is none. */
static inline Reader embedded_file(const char *name)
{
    const EmbeddedFile *file = embedded_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return reader_of(file->bytes, file->size);
}
