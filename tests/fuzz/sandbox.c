/* Keeps an input from reading files, starting programs or connecting anywhere, by the linker's --wrap. */
#include <errno.h>
#include <sys/socket.h>

#include "tests/fuzz/harness.h"

static Reader offered;
static LIST(Reader) bases;

// NOLINTBEGIN: the linker's names
bool __real_map_file(const char *path, Reader *contents);

/* On the heap, where a read past its end is seen. */
bool __wrap_map_file(const char *path, Reader *contents)
{
    errno = ENOENT;
    if (strcmp(path, OFFERED) != 0)
        return false;
    *contents = reader_of(duplicate(offered.at, reader_left(&offered)), reader_left(&offered));
    return true;
}

void __wrap_unmap_file(Reader contents)
{
    free((void *)contents.at);
}

pid_t __wrap_fork(void)
{
    errno = EPERM;
    return -1;
}

int __wrap_posix_spawnp(void)
{
    return EPERM;
}

int __wrap_connect(void)
{
    errno = EPERM;
    return -1;
}

int __wrap_kill(void)
{
    errno = ESRCH;
    return -1;
}
// NOLINTEND

void sandbox_offer(Reader contents)
{
    offered = contents;
}

Reader sandbox_choose_base(Reader *input)
{
    return bases.at[read_fixed(input, 1) % bases.count];
}

void sandbox_enter(void)
{
    for (bool found = true; found;) {
        Reader base;
        char *path = formatted("bases/%zu", bases.count);
        if ((found = __real_map_file(path, &base)))
            list_push(&bases, base);
        free(path);
    }
}
