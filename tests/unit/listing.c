#include "tests/unit/unit.h"

#include <regex.h>

#include "core/base/text.h"
#include "tests/unit/cubins.h"
#include "tests/unit/listing.h"

static const char *piece(Listing *listing, const char *text, const char *ends)
{
    return arena_format(&listing->arena, "%.*s", (int)strcspn(text, ends), text);
}

static Function *function_of_section(Image *image, const char *symbol)
{
    EACH (function, &image->functions)
        if (strcmp(function->symbol, symbol) == 0)
            return function;
    return NULL;
}

static void add_instruction(Listing *listing, Listed *next, const char *text)
{
    char *end;
    next->code.offset = (uint32_t)strtoul(text, &end, 16);
    next->text = text = piece(listing, skip_space(end + strlen("*/")), ";");
    next->guarded = *text == '@';
    if (next->guarded)
        text = skip_space(text + strcspn(text, " "));
    next->operation = piece(listing, text, " ");
    next->operands = skip_space(text + strlen(next->operation));
    list_push(&listing->instructions, *next);
    next->code.offset += INSTRUCTION_BYTES;
}

Listing listing_open(const char *build, unsigned sm)
{
    Listing listing = {.image = cubin_open(build, sm)};
    Reader file = built_file(build, sm, "sass");
    Texts lines = text_lines(file);
    Listed next = {0};
    EACH (line, &lines) {
        const char *text = skip_space(*line), *section = ".section\t.text.", *source = "//## File \"";
        if (starts_with(text, section)) {
            const char *symbol = piece(&listing, text + strlen(section), ",");
            next = (Listed){.code = {function_of_section(listing.image, symbol), 0}};
            check(next.code.function, "function %s", symbol);
        } else if (starts_with(text, source)) {
            next.line.file = intern(piece(&listing, text + strlen(source), "\""));
            next.line.number = (uint32_t)strtoul(strstr(text, ", line ") + strlen(", line "), NULL, 10);
        } else if (starts_with(text, "/*")) {
            add_instruction(&listing, &next, text + strlen("/*"));
        } else if (*text && text[strlen(text) - 1] == ':') {
            table_put(&listing.labels, (uintptr_t)intern(piece(&listing, text, ":")),
                      arena_copy(&listing.arena, &next.code, sizeof next.code));
        }
    }
    texts_free(&lines);
    unmap_file(file);
    return listing;
}

void listing_close(Listing *listing)
{
    image_close(listing->image);
    list_free(&listing->instructions);
    table_free(&listing->labels);
    arena_free(&listing->arena);
}

Code listing_label(const Listing *listing, const char *text)
{
    char *name = trimmed(text, strcspn(text, ",)\""));
    const Code *code = table_get(&listing->labels, (uintptr_t)intern(name));
    free(name);
    return code ? *code : (Code){0};
}

bool text_matches(const char *text, const char *pattern)
{
    static Table compiled;
    regex_t *expression = table_get(&compiled, (uintptr_t)intern(pattern));
    if (!expression) {
        expression = NEW(regex_t);
        assert_int_equal(regcomp(expression, pattern, REG_EXTENDED | REG_NOSUB), 0);
        table_put(&compiled, (uintptr_t)intern(pattern), expression);
    }
    return regexec(expression, text, 0, NULL, 0) == 0;
}
