/* `warpsight explain`: what a CUDA error usually means. */
#include <ctype.h>

#include "core/base/text.h"
#include "core/commands/json.h"
#include "core/explain/api_errors.h"
#include "tui/options.h"
#include "tui/subcommands.h"

/* Letters and digits, in lower case, after any `cudaError` or `CUDA_ERROR_`. */
static char *essence(const char *name)
{
    char *letters = allocate(strlen(name) + 1, 1), *end = letters;
    for (; *name; name++)
        if (isalnum((unsigned char)*name))
            *end++ = (char)tolower((unsigned char)*name);
    size_t prefix = starts_with(letters, "cudaerror") ? strlen("cudaerror")
                    : starts_with(letters, "cuda")    ? strlen("cuda")
                                                      : 0;
    return memmove(letters, letters + prefix, (size_t)(end - letters) - prefix + 1);
}

/* Leaves the nearest name, and how far off it is. */
static const ApiErrorKind *find_by_name(const char *typed, const char **nearest, size_t *least)
{
    const ApiErrorKind *best = NULL;
    char *wanted = essence(typed);
    for (const ApiErrorKind *kind = api_error_kinds; kind->meaning; kind++) {
        const char *names[] = {kind->runtime_name, kind->driver_name};
        for (size_t i = 0; i < COUNT(names); i++) {
            char *name = essence(names[i] ? names[i] : "");
            if (names[i] && text_distance(wanted, name) < *least) {
                *least = text_distance(wanted, name);
                *nearest = names[i];
                best = kind;
            }
            free(name);
        }
    }
    free(wanted);
    return best;
}

static const ApiErrorKind *find_kind(const char *typed, Error *error)
{
    const char *rest = typed, *nearest = NULL;
    uint64_t code;
    size_t distance = 4;
    const ApiErrorKind *kind = take_number(&rest, &code) && !*rest
                                   ? (code <= INT32_MAX ? api_error_kind((int)code) : NULL)
                                   : find_by_name(typed, &nearest, &distance);
    if (kind && (!nearest || !distance))
        return kind;
    if (api_error_in_message(typed))
        return api_error_in_message(typed);
    if (nearest)
        (void)fail(error, "no CUDA error is called %.200s; did you mean %s?", typed, nearest);
    else
        (void)fail(error,
                   "no CUDA error is known as %.200s: give a number such as 700, or a name such as "
                   "cudaErrorIllegalAddress",
                   typed);
    return NULL;
}

static void print_kind(const ApiErrorKind *kind, bool as_json)
{
    enum { FIRST_FAULT = 700, LAST_FAULT = 721 };
    if (as_json) {
        json_t *json = json_pack("{sssbsiss*ss*sssb}", "command", "explain", "ok", true, "code", kind->code,
                                 "name", kind->runtime_name, "driver_name", kind->driver_name, "meaning",
                                 kind->meaning, "sticky", kind->sticky);
        print_json_line(json);
        json_decref(json);
        return;
    }
    printf("%d: %s%s%s\n%s\n", kind->code, kind->runtime_name ? kind->runtime_name : "",
           kind->runtime_name && kind->driver_name ? ", " : "", kind->driver_name ? kind->driver_name : "",
           kind->meaning);
    if (kind->sticky)
        puts("It is sticky: every later call fails with it too, so the call that reports it is seldom to "
             "blame.");
    if (kind->sticky && kind->code >= FIRST_FAULT && kind->code <= LAST_FAULT)
        puts("`warpsight report PROGRAM` names the kernel, the line and the thread.");
}

int explain_main(int count, char **arguments)
{
    Buffer typed = {0};
    Error error;
    bool as_json = false;
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0)
            usage_help();
        else if (strcmp(arguments[i], "--json") == 0)
            as_json = true;
        else
            buffer_print(&typed, "%s%s", typed.count ? " " : "", arguments[i]);
    }
    if (!typed.count)
        usage_error("give a CUDA error's number or name, as in `warpsight explain 700`");
    const ApiErrorKind *kind = find_kind(buffer_text(&typed), &error);
    if (kind)
        print_kind(kind, as_json);
    else
        complain(error.text);
    if (!kind && as_json)
        print_json_failure("explain", error.text);
    list_free(&typed);
    return kind ? EXIT_SUCCESS : EXIT_FAILURE;
}
