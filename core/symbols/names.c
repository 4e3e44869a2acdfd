#include "core/symbols/names.h"

#include <ctype.h>
#include <stdatomic.h>

#include "core/base/text.h"
#include "core/symbols/demangle.h"

/* nvcc wraps whatever has internal linkage in a namespace named after the file and a hash. */
static void drop_internal_namespaces(char *name)
{
    for (char *at; (at = strstr(name, "_INTERNAL_"));) {
        const char *end = at;
        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
        if (!starts_with(end, "::"))
            return;
        memmove(at, end + 2, strlen(end + 2) + 1);
    }
}

/* Numba tags each function with a version and its options: `blend[abi:v1][abi:cw51cXTL]`. */
static void drop_tags(char *name)
{
    for (char *at, *end; (at = strstr(name, "[abi:")) && (end = strchr(at, ']'));)
        memmove(at, end + 1, strlen(end + 1) + 1);
}

/* The demangler refuses a symbol of over 1,024 characters, and some lambdas: Thrust and CUTLASS have both.
 * This is as much of its name as comes before the first template arguments. Interned. */
static const char *leading_name(const char *symbol)
{
    Buffer name = {0};
    const char *at = symbol + strlen("_Z");
    bool is_local = *at == 'Z';
    at += strspn(at, "Z");
    bool is_nested = *at == 'N';
    at += is_nested + strspn(at + is_nested, "KVL");
    while (isdigit((unsigned char)*at) && (is_nested || !name.count)) {
        char *word;
        size_t length = strtoul(at, &word, 10);
        at = word + strnlen(word, length);
        buffer_print(&name, "%s%.*s", name.count ? "::" : "", (int)(at - word), word);
    }
    if (name.count && *at == 'I')
        buffer_add_text(&name, "<…>");
    /* Numba names a kernel's helpers by a suffix to its symbol. */
    for (const char *end = symbol + strlen(symbol) - 2, *suffix = at;
         name.count && starts_with(end, "__") && suffix < end; suffix++) {
        if (starts_with(suffix, "__")) {
            buffer_add_text(&name, suffix);
            break;
        }
    }
    if (name.count && is_local)
        buffer_add_text(&name, strstr(at, "Ul") ? "::{lambda}" : "::…");
    if (name.count)
        drop_internal_namespaces(name.at);
    const char *interned = intern(name.count ? name.at : symbol);
    list_free(&name);
    return interned;
}

const char *name_in_full(const char *symbol)
{
    /* A subroutine is `$kernel$callee`; with separate compilation a static function has a prefix too. */
    const char *dollar = strrchr(symbol, '$');
    if (symbol[0] == '$' && dollar[1])
        symbol = dollar + 1;
    if (starts_with(symbol, "__nv_static_") && strstr(symbol, "_Z"))
        symbol = strstr(symbol, "_Z");
    char *demangled = starts_with(symbol, "_Z") ? demangle(symbol) : NULL;
    if (!demangled)
        return intern(symbol);
    drop_internal_namespaces(demangled);
    drop_tags(demangled);
    const char *name = intern(demangled);
    free(demangled);
    return name;
}

/* Where the bracketed part that ends at `end` begins; `end` when there is none. */
static size_t before_brackets(const char *name, size_t end, char open, char close)
{
    if (!end || name[end - 1] != close)
        return end;
    int depth = 0;
    for (size_t at = end; at--;) {
        depth += (name[at] == close) - (name[at] == open);
        if (!depth)
            return at;
    }
    return end;
}

/* A template's return type ends at the last space outside any brackets. */
static size_t after_return_type(const char *name, size_t end)
{
    size_t start = 0;
    int depth = 0;
    for (size_t at = 0; at < end && !(depth == 0 && starts_with(name + at, "operator")); at++) {
        depth += !!strchr("<({", name[at]) - !!strchr(">)}", name[at]);
        if (depth == 0 && name[at] == ' ' && !starts_with(name + at, " const::") && at &&
            name[at - 1] != ':' && !strchr("<: ", name[at + 1]) && at + 1 < end)
            start = at + 1;
    }
    return start;
}

static bool ends_with(const char *text, size_t length, const char *suffix)
{
    return length >= strlen(suffix) && starts_with(text + length - strlen(suffix), suffix);
}

static size_t before_parameters(const char *name)
{
    const char *last = strrchr(name, ')');
    if (!last || strpbrk(last, ":>}") || ends_with(name, strlen(name), "operator()"))
        return strlen(name);
    return before_brackets(name, (size_t)(last - name) + 1, '(', ')');
}

const char *name_for_display(const char *symbol)
{
    const char *full = name_in_full(symbol);
    size_t end = before_parameters(full);
    if (!full[end])
        return full;
    size_t start = after_return_type(full, end);
    char *name = trimmed(full + start, end - start);
    const char *interned = intern(name);
    free(name);
    return interned;
}

static bool opens_arguments(const char *name, size_t at)
{
    return name[at] == '<' && !ends_with(name, at, "operator") && !ends_with(name, at, "operator<");
}

/* Like the table of interned names, this belongs to the process: it has one user. */
static atomic_bool full_names;

void names_set_full(bool full)
{
    full_names = full;
}

bool names_are_full(void)
{
    return full_names;
}

/* Leaves out what lies in more than `kept` brackets. */
static void abridge(Buffer *out, const char *name, int kept)
{
    int depth = 0;
    buffer_cut(out, 0);
    for (size_t at = 0; name[at]; at++) {
        bool opens = opens_arguments(name, at) || (name[at] == '(' && name[at + 1] != ')' &&
                                                   !starts_with(name + at, "(anonymous namespace)"));
        bool closes =
            depth &&
            ((name[at] == '>' && name[at - 1] != '-') ||
             (name[at] == ')' && name[at - 1] != '(' && !ends_with(name, at, "(anonymous namespace")));
        depth -= closes;
        if (depth <= kept)
            buffer_add(out, name + at, 1);
        depth += opens;
        if (opens && depth == kept + 1)
            buffer_add_text(out, "…");
    }
}

/* Thrust and CUB put everything in an inline namespace that spells out their version and the targets. */
static void drop_version_namespaces(char *name)
{
    for (char *at = name; (at = strstr(at, "::"));) {
        size_t length = strspn(at + 2, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
        const char *numbered = strstr(at + 2, "_SM_");
        if (numbered && numbered < at + 2 + length && starts_with(at + 2 + length, "::"))
            memmove(at, at + 2 + length, strlen(at + 2 + length) + 1);
        else
            at += 2;
    }
}

const char *name_shortened(const char *name)
{
    enum { LONGEST_WHOLE = 48 };
    if (full_names || strlen(name) <= LONGEST_WHOLE)
        return intern(name);
    char *plain = formatted("%s", starts_with(name, "_Z") ? leading_name(name) : name);
    Buffer shortened = {0};
    drop_version_namespaces(plain);
    for (int kept = 2; kept >= 0 && (!shortened.count || shortened.count > LONGEST_WHOLE); kept--)
        abridge(&shortened, plain, kept);
    const char *interned = intern(buffer_text(&shortened));
    list_free(&shortened);
    free(plain);
    return interned;
}

/* The demangler writes `float const*` for what people write `const float *`. Takes text without spaces. */
static void move_const_back(char *text)
{
    const size_t length = strlen("const");
    for (char *at = text; (at = strstr(at, "const")); at++) {
        if (at == text || !strchr("(<,", at[-1]))
            continue;
        char *type = at + length, *end = type;
        for (int depth = 0; *end && (depth || !strchr("*&,)>", *end)); end++)
            depth += (*end == '<') - (*end == '>');
        memmove(at, type, (size_t)(end - type));
        for (size_t i = 0; i < length; i++)
            (end - length)[i] = "const"[i];
    }
}

/* Without spaces, the suffixes of integer literals (`2u`) and, unless they are kept, template arguments. */
static char *canonical(const char *name, size_t length, bool keep_arguments)
{
    char *out = allocate(length + 1, 1), *to = out;
    bool in_number = false;
    int depth = 0;
    for (size_t at = 0; at < length; at++) {
        unsigned char c = (unsigned char)name[at];
        bool begins_word = at == 0 || (!isalnum((unsigned char)name[at - 1]) && name[at - 1] != '_');
        in_number = isalnum(c) && (begins_word ? isdigit(c) : in_number);
        depth += opens_arguments(name, at);
        if (c != ' ' && !(in_number && isalpha(c)) && (keep_arguments || !depth))
            *to++ = (char)c;
        depth -= c == '>' && depth;
    }
    move_const_back(out);
    return out;
}

bool name_matches(const char *symbol, const char *typed)
{
    if (strcmp(symbol, typed) == 0)
        return true;
    const char *full = name_in_full(symbol);
    if (starts_with(full, "_Z"))
        full = leading_name(full);
    size_t parameters = before_parameters(full), start = after_return_type(full, parameters);
    typed += after_return_type(typed, before_parameters(typed));
    size_t typed_parameters = before_parameters(typed);
    bool rooted = starts_with(typed, "::"), with_arguments = memchr(typed, '<', typed_parameters);
    char *name = canonical(full + start, parameters - start, with_arguments);
    char *wanted = canonical(typed + (rooted ? 2 : 0), typed_parameters - (rooted ? 2 : 0), true);
    size_t length = strlen(name), tail = strlen(wanted);
    bool matches = tail && tail <= length && strcmp(name + length - tail, wanted) == 0 &&
                   (tail == length || (!rooted && name[length - tail - 1] == ':'));
    free(name);
    free(wanted);
    if (matches && typed[typed_parameters]) {
        name = canonical(full + parameters, strlen(full + parameters), true);
        wanted = canonical(typed + typed_parameters, strlen(typed + typed_parameters), true);
        matches = starts_with(name, wanted);
        free(name);
        free(wanted);
    }
    return matches;
}
