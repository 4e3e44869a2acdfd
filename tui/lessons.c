#include "tui/lessons.h"

#include <dirent.h>

#include "core/base/text.h"
#include "tui/user_files.h"

static int is_recording(const struct dirent *entry)
{
    const char *suffix = strrchr(entry->d_name, '.');
    return suffix && strcmp(suffix, ".rec") == 0;
}

/* Returns their folder. */
static char *list_lessons(Texts *names)
{
    static const char *const places[] = {WARPSIGHT_LESSONS, "../demos"};
    char *folder = NULL;
    for (size_t i = 0; i < COUNT(places) && !names->count; i++) {
        struct dirent **entries = NULL;
        free(folder);
        folder = installed_path(places[i]);
        for (int j = 0, count = folder ? scandir(folder, &entries, is_recording, alphasort) : 0; j < count;
             j++) {
            list_push(names, trimmed(entries[j]->d_name, strlen(entries[j]->d_name) - strlen(".rec")));
            free(entries[j]);
        }
        free(entries);
    }
    return folder;
}

Texts lesson_names(void)
{
    Texts names = {0};
    free(list_lessons(&names));
    return names;
}

char *lesson_find(const char *name, Error *error)
{
    Texts names = {0};
    Buffer all = {0};
    char *folder = list_lessons(&names), *path = NULL;
    EACH (known, &names) {
        buffer_print(&all, "%s%s", all.count ? ", " : "", *known);
        if (!path && strcasecmp(*known, name) == 0)
            path = formatted("%s/%s", folder, *known);
    }
    if (!names.count)
        (void)fail(error, "no lessons are installed: they belong in " WARPSIGHT_LESSONS
                          ", from the program's folder");
    else if (!path)
        (void)fail(error, "name one of the lessons: %s", buffer_text(&all));
    free(folder);
    list_free(&all);
    texts_free(&names);
    return path;
}
