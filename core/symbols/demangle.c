#include "core/symbols/demangle.h"

#include <setjmp.h>

#include "core/base/bytes.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the runtime's names, in no C header
#ifdef __APPLE__
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

char *demangle(const char *symbol)
{
    return __cxa_demangle(symbol, NULL, NULL, NULL);
}
#else
/* It allocates nothing, so it can be left at any moment. */
int __gcclibcxx_demangle_callback(const char *symbol, void (*add)(const char *, size_t, void *), void *owner);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

typedef struct {
    Buffer name;
    jmp_buf too_long;
} Demangling;

static void add_piece(const char *text, size_t size, void *owner)
{
    enum { LONGEST_NAME = 1 << 18 };
    Demangling *demangling = owner;
    if (demangling->name.count > LONGEST_NAME)
        longjmp(demangling->too_long, 1);
    buffer_add(&demangling->name, text, size);
}

static bool run(const char *symbol, Demangling *demangling)
{
    if (setjmp(demangling->too_long))
        return false;
    return __gcclibcxx_demangle_callback(symbol, add_piece, demangling) == 0;
}

char *demangle(const char *symbol)
{
    Demangling demangling = {0};
    if (!run(symbol, &demangling))
        list_free(&demangling.name);
    return demangling.name.at;
}
#endif
