#include "core/symbols/disassembly.h"

#include <errno.h>

#include "core/base/child.h"

#include "core/base/search_path.h"
#include "core/base/text.h"
#include "core/symbols/names.h"
#include "core/symbols/sass.h"

enum { LONGEST_RUN_MS = 60000 };

struct Disassembly {
    const char **instructions;
    bool understood;
};

char *nvdisasm_find(void)
{
    char *path = search_folders(getenv("PATH"), "nvdisasm");
    return path ? path : search_folders("/usr/local/cuda/bin", "nvdisasm");
}

/* It is given bare code, since it refuses a relocated image, and a library's would take it minutes. The `a`
 * targets have every instruction of the plain ones. */
static bool run_tool(const char *tool, const Function *function, Buffer *output)
{
    FILE *code = tmpfile();
    if (!code)
        return false;
    unsigned architecture = function->image->architecture;
    char target[16], path[32];
    snprintf(target, sizeof target, "SM%u%s", architecture, architecture >= 90 ? "a" : "");
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(code));
    bool ran =
        fwrite(function->code, 1, function->size, code) == function->size && fseek(code, 0, SEEK_SET) == 0 &&
        child_output((const char *[]){tool, "--binary", target, path, NULL}, LONGEST_RUN_MS, output) >= 0;
    int cause = errno;
    fclose(code);
    errno = cause;
    return ran;
}

/* An instruction's line is its offset in a comment, then its text up to a semicolon. */
static void read_output(Function *function, const char *output)
{
    Arena *arena = &function->image->arena;
    struct Disassembly *disassembly = function->disassembly = ARENA_NEW(arena, struct Disassembly);
    disassembly->instructions = arena_allocate(arena, function->size / INSTRUCTION_BYTES, sizeof(char *));
    for (const char *line = output; *(line = skip_space(line)); line += strcspn(line, "\n")) {
        char *end;
        unsigned long offset = starts_with(line, "/*") ? strtoul(line + 2, &end, 16) : function->size;
        if (offset >= function->size || !starts_with(end, "*/"))
            continue;
        char *instruction = trimmed(end + 2, strcspn(end + 2, ";\n"));
        disassembly->instructions[offset / INSTRUCTION_BYTES] = arena_format(arena, "%s", instruction);
        disassembly->understood = true;
        free(instruction);
    }
}

/* An image's bytes do not hold the addresses that the driver puts in, so the symbol stands for the number. */
static void name_operand(Function *function, const Reference *reference)
{
    const char **text = &function->disassembly->instructions[reference->offset / INSTRUCTION_BYTES];
    const char *number = NULL;
    for (const char *at = *text; at && (at = strstr(at, "0x")); at++)
        number = at;
    if (!number)
        return;
    Buffer named = {0};
    buffer_add(&named, *text, (size_t)(number - *text) - (number > *text && number[-1] == '-'));
    buffer_print(&named, "%s(%s", reference->part, name_shortened(name_for_display(reference->symbol)));
    if (reference->addend)
        buffer_print(&named, "+0x%x", reference->addend);
    buffer_print(&named, ")%s", number + 2 + strspn(number + 2, "0123456789abcdef"));
    *text = buffer_finish(&named, &function->image->arena);
}

static void name_callee(Code call)
{
    const char **text = &call.function->disassembly->instructions[call.offset / INSTRUCTION_BYTES];
    Code callee = sass_decode(call).callee;
    if (*text && callee.function && callee.offset)
        *text = arena_format(
            &call.function->image->arena, "%s (%s)", *text,
            name_shortened(name_for_display(function_symbol_at(callee.function, callee.offset))));
}

static void name_operands(Function *function)
{
    References references = function_references(function);
    EACH (reference, &references)
        name_operand(function, reference);
    list_free(&references);
    for (Code code = {function, 0}; code.offset < function->size; code.offset += INSTRUCTION_BYTES)
        name_callee(code);
}

static bool make_disassembly(Function *function, Error *error)
{
    char *tool = nvdisasm_find();
    if (!tool)
        return fail(error, "machine code is shown through nvdisasm, which is not here: " INSTALL_NVDISASM);
    Buffer output = {0};
    bool ran = run_tool(tool, function, &output) || fail(error, "cannot run %s: %s", tool, strerror(errno));
    if (ran) {
        read_output(function, buffer_text(&output));
        name_operands(function);
    }
    list_free(&output);
    free(tool);
    return ran;
}

bool disassemble(Function *function, Error *error)
{
    if (!function->disassembly && !make_disassembly(function, error))
        return false;
    return function->disassembly->understood ||
           fail(error, "nvdisasm cannot read this sm_%u code: use that of a toolkit that builds for it",
                function->image->architecture);
}

const char *instruction_text(Code code)
{
    const char *text = code.function->disassembly->instructions[code.offset / INSTRUCTION_BYTES];
    return text ? text : "?";
}
