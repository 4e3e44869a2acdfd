#include "core/control/spec.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>

#include "core/base/text.h"
#include "core/symbols/copies.h"
#include "core/symbols/names.h"
#include "core/symbols/sources.h"

/* The colon of FILE:REST, which is not half of a `::`. */
static const char *find_colon(const char *text)
{
    for (const char *at = text; (at = strchr(at, ':')); at += 2)
        if (at[1] != ':')
            return at;
    return NULL;
}

static char *unquoted(const char *text, size_t length)
{
    char *name = trimmed(text, length), *last = name + strlen(name) - 1;
    if (last > name && (*name == '"' || *name == '\'') && *last == *name) {
        *last = '\0';
        memmove(name, name + 1, (size_t)(last - name));
    }
    return name;
}

static bool parse_relative(Spec *spec, const char *text, Line current, Error *error)
{
    const char *digits = text + (*text != '\0');
    uint64_t distance = 0;
    if (*text && (!take_number(&digits, &distance) || *digits))
        return fail(error, "`%s` is no location: write NAME, FILE:LINE or LINE", text);
    if (!current.file)
        return fail(error, "there is no current line: give a kernel's name, or FILE:LINE");
    *spec = (Spec){.kind = SPEC_LINE,
                   .file = formatted("%s", current.file),
                   .number = current.number + (*text == '-' ? -distance : distance)};
    return true;
}

bool spec_parse(Spec *spec, const char *text, Line current, Error *error)
{
    *spec = (Spec){0};
    char *end;
    if (!*text || *text == '+' || *text == '-')
        return parse_relative(spec, text, current, error);
    if (*text == '*') {
        *spec = (Spec){.kind = SPEC_ADDRESS, .number = strtoull(text + 1, &end, 0)};
        return (!*end && spec->number && spec->number % INSTRUCTION_BYTES == 0) ||
               fail(error, "`%s` is not the address of an instruction", text + 1);
    }
    char *whole = unquoted(text, strlen(text));
    const char *colon = find_colon(whole), *rest = skip_space(colon ? colon + 1 : whole), *after = rest;
    bool is_line = take_number(&after, &spec->number);
    bool valid = *rest && (is_line ? !*after && spec->number && spec->number <= UINT32_MAX
                                   : !isdigit((unsigned char)*rest));
    if (valid) {
        spec->kind = is_line ? SPEC_LINE : SPEC_FUNCTION;
        spec->function = is_line ? NULL : unquoted(rest, strlen(rest));
        if (colon)
            spec->file = unquoted(whole, (size_t)(colon - whole));
        else if (is_line && current.file)
            spec->file = formatted("%s", current.file);
    }
    free(whole);
    return valid || fail(error, "`%s` is no location: write NAME, FILE:LINE or LINE", text);
}

void spec_free(Spec *spec)
{
    free(spec->file);
    free(spec->function);
}

static bool in_file(const Spec *spec, const char *file)
{
    return file && (spec->file ? path_matches(file, spec->file) : !path_is_toolkit(file));
}

static void add_entry(const Spec *spec, Code code, Matches *matches)
{
    Line line;
    const Site *site = site_at(code);
    const Inlined *frame = site->inlined;
    while (frame && !(spec->function && name_matches(frame->symbol, spec->function)))
        frame = frame->caller;
    site_line_in(site, frame, &line);
    if (!spec->file || in_file(spec, line.file))
        list_push(matches, {code, line});
}

static bool is_new(Numbers *seen, const void *instance)
{
    return numbers_add(seen, (uintptr_t)instance);
}

static void add_inlined(const Spec *spec, Code first, const Inlined *call, Matches *matches)
{
    Numbers ways = ways_into(first.function, call, (Line){0});
    numbers_add(&ways, first.offset);
    EACH (way, &ways)
        add_entry(spec, (Code){first.function, (uint32_t)*way}, matches);
    list_free(&ways);
}

static void match_inlined(const Spec *spec, Function *function, Matches *matches)
{
    Numbers seen = {0};
    for (Code code = {function, 0}; code.offset < function->size; code.offset += INSTRUCTION_BYTES)
        for (const Inlined *call = site_at(code)->inlined; call && is_new(&seen, call); call = call->caller)
            if (name_matches(call->symbol, spec->function))
                add_inlined(spec, code, call, matches);
    list_free(&seen);
}

/* The unqualified name, which a mangled one holds as it is. Testing for it saves demangling everything. */
static char *last_word(const char *name)
{
    size_t end = strcspn(name, "<("), start = end;
    while (start && !strchr(": ", name[start - 1]))
        start--;
    return strstr(name, "operator") || name[start] == '~' ? formatted("%s", "")
                                                          : trimmed(name + start, end - start);
}

static bool section_mentions(Image *image, const char *section, const char *word)
{
    Reader bytes = image_section(image, section);
    return memmem(bytes.at, reader_left(&bytes), word, strlen(word));
}

static bool may_be_inlined(Image *image, const char *word)
{
    return section_mentions(image, ".debug_info", word) || section_mentions(image, ".debug_str", word);
}

static bool is_named(const Spec *spec, const char *word, const char *symbol)
{
    return strstr(symbol, word) && name_matches(symbol, spec->function);
}

static void match_function(const Spec *spec, Image *image, Matches *matches)
{
    char *word = last_word(spec->function);
    EACH (function, &image->functions) {
        if (is_named(spec, word, function->symbol))
            add_entry(spec, (Code){function, function_body(function)}, matches);
        EACH (subroutine, &function->subroutines)
            if (is_named(spec, word, subroutine->symbol))
                add_entry(spec, (Code){function, subroutine->offset}, matches);
    }
    if (may_be_inlined(image, word))
        EACH (function, &image->functions)
            if (function_has_lines(function))
                match_inlined(spec, function, matches);
    free(word);
}

/* The first line with code from the wanted one on, unless the wanted one is outside the function. */
static uint64_t line_with_code(const Spec *spec, Function *function)
{
    uint64_t best = UINT64_MAX;
    const Inlined *best_frame = NULL;
    const LineRow *row = function->rows.at, *end = row + function->rows.count;
    while (row < end && !in_file(spec, row->line.file))
        row++;
    for (int pass = 0; row < end && pass < 2; pass++) {
        for (Code code = {function, 0}; code.offset < function->size; code.offset += INSTRUCTION_BYTES) {
            const Site *site = site_at(code);
            Line line = site->line;
            for (const Inlined *frame = site->inlined; site->begins_line;
                 line = frame->call, frame = frame->caller) {
                if (in_file(spec, line.file) && pass == 0 && line.number >= spec->number &&
                    line.number < best) {
                    best = line.number;
                    best_frame = frame;
                }
                if (in_file(spec, line.file) && pass == 1 && frame == best_frame &&
                    line.number <= spec->number)
                    return best;
                if (!frame)
                    break;
            }
        }
    }
    return UINT64_MAX;
}

/* Its first instruction in the function, and in each inlined copy. A function's own first line means its
 * body. */
static void match_line_in(const Spec *spec, Function *function, uint64_t number, Matches *matches)
{
    Numbers seen = {0};
    uint32_t body = function_body(function);
    for (Code code = {function, 0}; code.offset < function->size; code.offset += INSTRUCTION_BYTES) {
        const Site *site = site_at(code);
        Line line = site->line;
        for (const Inlined *frame = site->inlined; site->begins_line;
             line = frame->call, frame = frame->caller) {
            if (line.number == number && in_file(spec, line.file) && is_new(&seen, frame)) {
                Code at = {function, MAX(code.offset, body)};
                Numbers ways = ways_into(function, frame, line);
                site_line_in(site_at(at), frame, &line);
                list_push(matches, {at, line});
                EACH (way, &ways)
                    if (*way > at.offset)
                        list_push(matches, {{function, (uint32_t)*way}, line});
                list_free(&ways);
            }
            if (!frame)
                break;
        }
    }
    list_free(&seen);
}

static void match_line(const Spec *spec, Image *image, Matches *matches)
{
    uint64_t best = UINT64_MAX;
    EACH (function, &image->functions) {
        uint64_t number = function_has_lines(function) ? line_with_code(spec, function) : UINT64_MAX;
        best = MIN(best, number);
    }
    EACH (function, &image->functions)
        if (best != UINT64_MAX && function->rows.count && line_with_code(spec, function) == best)
            match_line_in(spec, function, best, matches);
}

static void match_instruction(const Spec *spec, Image *image, Matches *matches)
{
    char *word = last_word(spec->function);
    bool may_inline = may_be_inlined(image, word);
    EACH (function, &image->functions) {
        Code code = {function, (uint32_t)spec->number};
        const Inlined *inlined = may_inline && spec->number < function->size ? site_at(code)->inlined : NULL;
        if (spec->number < function->size &&
            (is_named(spec, word, function->symbol) || (inlined && is_named(spec, word, inlined->symbol))))
            list_push(matches, {code, site_at(code)->line});
        EACH (subroutine, &function->subroutines) {
            Code inner = {function, subroutine->offset + code.offset};
            if (spec->number < subroutine->size && is_named(spec, word, subroutine->symbol))
                list_push(matches, {inner, site_at(inner)->line});
        }
    }
    free(word);
}

/* A pattern without wildcards may be any part of the name. */
static void match_launch(const Spec *spec, Image *image, Matches *matches)
{
    const char *pattern = spec->function ? spec->function : "";
    EACH (function, &image->functions) {
        const char *name = !function->is_kernel ? NULL : *pattern ? name_for_display(function->symbol) : "";
        if (name && (strstr(name, pattern) || fnmatch(pattern, name, 0) == 0 ||
                     strcmp(function->symbol, pattern) == 0))
            add_entry(&(Spec){0}, (Code){function, function_body(function)}, matches);
    }
}

void spec_resolve(const Spec *spec, Image *image, Matches *matches)
{
    if (spec->kind == SPEC_LAUNCH)
        match_launch(spec, image, matches);
    else if (spec->kind == SPEC_FUNCTION)
        match_function(spec, image, matches);
    else if (spec->kind == SPEC_LINE)
        match_line(spec, image, matches);
    else if (spec->kind == SPEC_INSTRUCTION)
        match_instruction(spec, image, matches);
    else if (spec->kind == SPEC_ANY_KERNEL)
        EACH (function, &image->functions)
            if (function->is_kernel && function_has_lines(function))
                add_entry(spec, (Code){function, function_body(function)}, matches);
}

static void consider(const char *typed, const char *name, Clues *clues)
{
    size_t distance = text_distance(typed, name);
    if (distance <= strlen(typed) / 3 + 1 &&
        (!clues->nearest || distance < text_distance(typed, clues->nearest)))
        clues->nearest = intern(name);
}

void spec_gather_clues(const Spec *spec, Image *image, Clues *clues)
{
    enum { MOST_NAMES = 2000 }; /* more is a library's, and slow to demangle */
    EACH (function, &image->functions) {
        clues->has_kernels |= function->is_kernel;
        clues->has_lines |= function_has_lines(function);
        if (spec->function && image->functions.count < MOST_NAMES)
            consider(spec->function, name_for_display(function->symbol), clues);
        const char *latest = NULL;
        EACH (row, &function->rows) {
            if (spec->kind != SPEC_LINE || !row->line.file || row->line.file == latest)
                continue;
            latest = row->line.file;
            clues->has_file |= in_file(spec, latest);
            if (spec->file)
                consider(base_name(spec->file), base_name(latest), clues);
        }
    }
}

char *spec_explain(const Spec *spec, const Clues *clues, const char *program)
{
    if (!clues->has_kernels)
        return formatted("%s has loaded no kernel", program);
    if (spec->kind == SPEC_ADDRESS)
        return formatted("no device code is loaded at 0x%" PRIx64, spec->number);
    if (spec->kind == SPEC_LAUNCH)
        return formatted("no kernel that matches has been loaded");
    if (spec->kind != SPEC_FUNCTION && !clues->has_lines)
        return formatted("no line information in %s: " REBUILD_FOR_LINES, program);
    if (spec->kind == SPEC_LINE && (clues->has_file || !spec->file))
        return formatted("line %" PRIu64 " has no device code; host code is gdb's job", spec->number);
    char *suggestion = clues->nearest ? formatted("; did you mean %s?", clues->nearest)
                                      : formatted("%s", spec->function ? "; host code is gdb's job" : "");
    char *why =
        spec->function
            ? formatted("no kernel or device function %s has been loaded%s", spec->function, suggestion)
            : formatted("no device code from %s has been loaded%s", spec->file, suggestion);
    free(suggestion);
    return why;
}
