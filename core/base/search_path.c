#include "core/base/search_path.h"

#include <sys/stat.h>
#include <unistd.h>

#include "core/base/list.h"

char *search_folders(const char *folders, const char *name)
{
    struct stat status;
    while (folders && *folders) {
        size_t length = strcspn(folders, ":");
        char *path = formatted("%.*s/%s", (int)length, folders, name);
        if (length && access(path, X_OK) == 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode))
            return path;
        free(path);
        folders += length + (folders[length] == ':');
    }
    return NULL;
}

char *find_program(const char *name)
{
    struct stat status;
    bool is_here = strchr(name, '/') || (stat(name, &status) == 0 && !S_ISDIR(status.st_mode));
    char *path = is_here ? NULL : search_folders(getenv("PATH"), name);
    return path ? path : formatted("%s", name);
}
