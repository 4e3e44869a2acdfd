/* Turns the process's addresses into places in files, which keep their meaning after it has ended. */
#include <elf.h>
#include <fcntl.h>
#include <stdio.h>

#include "core/engine/host_side.h"

static bool is_position_independent(const char *path)
{
    Elf64_Ehdr header = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return true;
    bool fixed = read(file, &header, sizeof header) == sizeof header && header.e_type == ET_EXEC;
    close(file);
    return !fixed;
}

Mappings mappings_read(pid_t pid)
{
    Mappings mappings = {0};
    char *path = formatted("/proc/%d/maps", pid), *line = NULL;
    FILE *file = fopen(path, "re");
    size_t room = 0;
    while (file && getline(&line, &room, file) > 0) {
        char *name = strchr(line, '/'), *rest;
        if (!name || strncmp(name, "/dev/", strlen("/dev/")) == 0)
            continue;
        name[strcspn(name, "\n")] = '\0';
        Mapping mapping = {.start = strtoull(line, &rest, 16), .path = intern(name)};
        mapping.end = strtoull(rest + 1, &rest, 16);
        uint64_t offset = strtoull(rest + strlen(" rwxp"), NULL, 16);
        Mapping *last = mappings.count ? &mappings.at[mappings.count - 1] : NULL;
        if (last && last->path == mapping.path && offset) {
            last->end = mapping.end;
            continue;
        }
        /* The first library to need an address other than its own is loaded far above this. */
        mapping.bias = mapping.start >> 32 || is_position_independent(name) ? mapping.start - offset : 0;
        list_push(&mappings, mapping);
    }
    if (file)
        fclose(file);
    free(line);
    free(path);
    return mappings;
}

void describe_stack(const Mappings *mappings, const uint64_t *frames, size_t depth, Buffer *out)
{
    buffer_add_uleb(out, depth);
    for (size_t i = 0; i < depth; i++) {
        const Mapping *found = &(Mapping){.path = ""};
        EACH (mapping, mappings)
            if (frames[i] >= mapping->start && frames[i] < mapping->end)
                found = mapping;
        buffer_add_uleb(out, frames[i] - found->bias);
        buffer_add(out, found->path, strlen(found->path) + 1);
    }
}
