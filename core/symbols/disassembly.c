#include "core/symbols/disassembly.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/symbols/names.h"
#include "core/symbols/sass.h"

struct Disassembly {
    const char **instructions;
    const char *refusal; /* nvdisasm's own words, when it gave no instructions */
};

char *nvdisasm_find(void)
{
    char *folders = formatted("%s:/usr/local/cuda/bin", getenv("PATH") ? getenv("PATH") : ""), *found = NULL;
    for (char *rest = folders, *folder; !found && (folder = strsep(&rest, ":"));) {
        char *path = formatted("%s/nvdisasm", folder);
        if (*folder && access(path, X_OK) == 0)
            found = path;
        else
            free(path);
    }
    free(folders);
    return found;
}

/* It is given bare code, since it refuses a relocated image, and a library's would take it minutes. The `a`
 * targets have every instruction of the plain ones. */
static bool run_tool(const char *tool, const Function *function, FILE *input, FILE *output)
{
    extern char **environ; /* NOLINT(readability-redundant-declaration): macOS declares it nowhere */
    unsigned architecture = function->image->architecture;
    char target[16];
    snprintf(target, sizeof target, "SM%u%s", architecture, architecture >= 90 ? "a" : "");
    if (fwrite(function->code, 1, function->size, input) != function->size || fseek(input, 0, SEEK_SET) != 0)
        return false;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(output), STDERR_FILENO);
    pid_t pid;
    errno = posix_spawn(&pid, tool, &files, NULL,
                        (char *[]){"nvdisasm", "--binary", target, "/dev/stdin", NULL}, environ);
    posix_spawn_file_actions_destroy(&files);
    if (errno)
        return false;
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    return fseek(output, 0, SEEK_SET) == 0;
}

/* An instruction's line is its offset in a comment, then its text up to a semicolon. */
static void read_output(Function *function, FILE *output)
{
    Arena *arena = &function->image->arena;
    struct Disassembly *disassembly = function->disassembly = ARENA_NEW(arena, struct Disassembly);
    disassembly->instructions = arena_allocate(arena, function->size / INSTRUCTION_BYTES, sizeof(char *));
    disassembly->refusal = "it printed nothing";
    bool any = false;
    char *line = NULL, *end;
    for (size_t room = 0; getline(&line, &room, output) > 0;) {
        const char *text = skip_space(line);
        if (starts_with(text, "nvdisasm"))
            disassembly->refusal = first_line(text, arena);
        if (!starts_with(text, "/*"))
            continue;
        unsigned long offset = strtoul(text + 2, &end, 16);
        if (!starts_with(end, "*/") || offset >= function->size)
            continue;
        char *instruction = trimmed(end + 2, strcspn(end + 2, ";"));
        disassembly->instructions[offset / INSTRUCTION_BYTES] = arena_format(arena, "%s", instruction);
        free(instruction);
        any = true;
    }
    if (any)
        disassembly->refusal = NULL;
    free(line);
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
        *text = arena_format(&call.function->image->arena, "%s (%s)", *text,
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
    FILE *input = tmpfile(), *output = tmpfile();
    bool ran = (input && output && run_tool(tool, function, input, output)) ||
               fail(error, "cannot run %s: %s", tool, strerror(errno));
    if (ran) {
        read_output(function, output);
        name_operands(function);
    }
    if (input)
        fclose(input);
    if (output)
        fclose(output);
    free(tool);
    return ran;
}

bool disassemble(Function *function, Error *error)
{
    if (!function->disassembly && !make_disassembly(function, error))
        return false;
    return !function->disassembly->refusal ||
           fail(error, "nvdisasm cannot read this sm_%u code (%.300s): use that of a toolkit that builds for it",
                function->image->architecture, function->disassembly->refusal);
}

const char *instruction_text(Code code)
{
    const char *text = code.function->disassembly->instructions[code.offset / INSTRUCTION_BYTES];
    return text ? text : "?";
}
