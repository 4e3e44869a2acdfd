#include <stdarg.h>

#include "core/doctor/doctor.h"

void checkup_add(Checkup *checkup, Grade verdict, const char *topic, const char *fix, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    list_push(&checkup->checks, {verdict, topic, arena_format(&checkup->arena, "%s", text),
                                 fix ? arena_format(&checkup->arena, "%s", fix) : NULL});
}

void checkup_free(Checkup *checkup)
{
    list_free(&checkup->checks);
    list_free(&checkup->architectures);
    list_free(&checkup->kernels);
    arena_free(&checkup->arena);
}
