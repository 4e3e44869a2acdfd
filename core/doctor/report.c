#include <stdarg.h>

#include "core/doctor/doctor.h"

void report_add(Report *report, Verdict verdict, const char *topic, const char *fix, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    list_push(&report->checks, {verdict, topic, arena_format(&report->arena, "%s", text),
                                fix ? arena_format(&report->arena, "%s", fix) : NULL});
}

void report_free(Report *report)
{
    list_free(&report->checks);
    list_free(&report->architectures);
    list_free(&report->kernels);
    arena_free(&report->arena);
}
