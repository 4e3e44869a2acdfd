/* Commands about machine code, and the names in it. */
#include "core/commands/code_commands.h"

#include <inttypes.h>

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/query.h"
#include "core/eval/assembly.h"
#include "core/symbols/names.h"

/* The selected frame's instruction; none while no thread is in focus. */
static Code current_code(Session *session, Error *error)
{
    Stack stack;
    Context context;
    if (!session_context(session, &stack, &context, error))
        return (Code){0};
    stack_close(&stack);
    if (!context.frame.code.function)
        (void)fail(error, "the code at 0x%" PRIx64 " is in no image that can be read", context.frame.pc);
    return context.frame.code;
}

static void answer_row(const AssemblyRow *row, Code code, bool is_current, Answer *answer)
{
    enum { TEXT_COLUMNS = 44 };
    json_t *object = append_object(json_object_get(answer->json, "instructions"));
    char address[24] = "";
    if (code_address(code)) {
        snprintf(address, sizeof address, "0x%" PRIx64, code_address(code));
        put_text(object, "address", address);
    }
    put_number(object, "offset", row->offset);
    put_text(object, "text", row->text);
    put_line(object, row->line);
    if (site_at(code)->inlined)
        put_text(object, "inlined", name_for_display(site_at(code)->inlined->symbol));
    put_flag(object, "current", is_current);
    put_number(object, "threads", row->threads);
    json_t *lanes = put_array(object, "lanes");
    EACH_LANE (lane, row->lanes)
        json_array_append_new(lanes, json_integer(lane));

    if (row->source)
        say(answer, "%s:%u  %s\n", base_name(row->line.file), row->line.number, row->source);
    say(answer, "%s %s +%04x  %-*s", is_current ? "=>" : "  ", address, row->offset,
        row->threads ? TEXT_COLUMNS : 0, row->text);
    if (row->threads)
        say(answer, "  %" PRIu64 " thread%s", row->threads, plural(row->threads));
    if (row->lanes) {
        say(answer, ", lane%s ", plural((uint64_t)__builtin_popcount(row->lanes)));
        describe_lanes(&answer->text, row->lanes);
    }
    say(answer, "\n");
}

static bool answer_assembly(Session *session, Code first, uint64_t end, Answer *answer)
{
    Arena arena = {0};
    Assembly assembly;
    Error ignored;
    Code current = current_code(session, &ignored);
    bool read = assembly_read(session->target, &session->sources, session->focus, first, end, &assembly,
                              &arena, &answer->error);
    if (read) {
        const char *name = name_for_display(function_symbol_at(first.function, first.offset));
        put_text(answer->json, "function", name);
        put_array(answer->json, "instructions");
        say(answer, "%s, sm_%u\n", name_shortened(name), first.function->image->architecture);
        EACH (row, &assembly)
            answer_row(row, (Code){first.function, row->offset},
                       current.function == first.function && current.offset == row->offset, answer);
    }
    arena_free(&arena);
    return read;
}

static bool code_at(Session *session, uint64_t address, Code *code, Answer *answer)
{
    *code = target_code(session->target, address & ~(uint64_t)(INSTRUCTION_BYTES - 1));
    return code->function || refuse(answer, "no device code is loaded at 0x%" PRIx64, address);
}

bool examine_instructions(Session *session, uint64_t address, uint64_t count, Answer *answer)
{
    Code code;
    return code_at(session, address, &code, answer) &&
           answer_assembly(session, code, code.offset + count * INSTRUCTION_BYTES, answer);
}

static bool evaluate_address(Session *session, const char *text, uint64_t *address, Answer *answer)
{
    Query query;
    if (!query_open(&query, session, text, answer))
        return false;
    Value value = value_load(&query.context, query.value);
    bool valid =
        !value.absent && (type_plain(value.type)->kind == TYPE_POINTER || type_is_integral(value.type));
    if (valid)
        *address = (uint64_t)value_integer(value);
    query_close(&query);
    return valid || refuse(answer, "`%s` is not an address", text);
}

static bool disassemble_range(Session *session, const char *arguments, const char *comma, Answer *answer)
{
    char *text = trimmed(arguments, (size_t)(comma - arguments));
    const char *second = skip_space(comma + 1);
    uint64_t start = 0, end = 0;
    Code code;
    bool valid = evaluate_address(session, text, &start, answer) &&
                 evaluate_address(session, second + (*second == '+'), &end, answer) &&
                 code_at(session, start, &code, answer);
    free(text);
    if (!valid)
        return false;
    if (*second != '+' && end < start)
        return refuse(answer, "the range ends before it begins: write START,END or START,+LENGTH");
    return answer_assembly(session, code, code.offset + MIN(*second == '+' ? end : end - start, UINT32_MAX),
                           answer);
}

static bool find_code(Session *session, const char *text, Code *code, Answer *answer)
{
    uint64_t address = 0;
    Spec spec;
    if (*text == '$' || starts_with(text, "0x"))
        return evaluate_address(session, text, &address, answer) && code_at(session, address, code, answer);
    if (!spec_parse(&spec, text, session_line(session), &answer->error))
        return false;
    Matches matches = {0};
    Modules *modules = &session->target->modules;
    EACH (module, &modules->all)
        if (!matches.count && !(*module)->is_drivers && module_image(modules, *module))
            spec_resolve(&spec, (*module)->image, &matches);
    *code = spec.kind == SPEC_ADDRESS ? target_code(session->target, spec.number) : (Code){0};
    EACH (match, &matches)
        if (!code->function || (!code_address(*code) && code_address(match->code)))
            *code = match->code;
    list_free(&matches);
    spec_free(&spec);
    return code->function || refuse(answer, "no device code is known for `%s`%s", text,
                                    session->target->started ? "" : " until the program runs: use `start`");
}

/* gdb's /s and /m ask for the source, which is always shown. */
static bool disassemble(Session *session, const char *arguments, Answer *answer)
{
    if (*arguments == '/' && !take_word(&arguments, "/s") && !take_word(&arguments, "/m") &&
        !strchr(arguments, ':'))
        return refuse(answer, "the modifiers are /s and /m, and the source is shown without them too");
    const char *comma = strrchr(arguments, ',');
    if (comma && (*arguments == '$' || starts_with(arguments, "0x")))
        return disassemble_range(session, arguments, comma, answer);
    Code code = *arguments ? (Code){0} : current_code(session, &answer->error);
    if (*arguments ? !find_code(session, arguments, &code, answer) : !code.function)
        return false;
    Subroutine part = function_part_at(code.function, code.offset);
    return answer_assembly(session, (Code){code.function, part.offset}, (uint64_t)part.offset + part.size,
                           answer);
}

static bool toggle_pane(Session *session, const char *arguments, Answer *answer)
{
    Inspection *inspection = &session->inspection;
    if (!inspection->on_screen)
        return disassemble(session, arguments, answer);
    inspection_open_panel(inspection, inspection->panel == PANEL_SASS ? PANEL_NONE : PANEL_SASS);
    return true;
}

static bool set_full_names(Session *session, const char *arguments, Answer *answer)
{
    (void)session;
    bool on = !*arguments ? !names_are_full() : strcasecmp(arguments, "on") == 0;
    if (*arguments && !on && strcasecmp(arguments, "off") != 0)
        return refuse(answer, "write `set print full-names on` or `off`");
    names_set_full(on);
    put_flag(answer->json, "full_names", on);
    say(answer, "long template names are %s\n", on ? "shown in full" : "shortened");
    return true;
}

const Command code_commands[] = {
    {"disassemble", "disas", "[LOCATION | START,END | START,+LENGTH]",
     "show a function's SASS, its source, and the threads on each instruction", disassemble, false},
    {"layout asm", "sass", "", "open or close the SASS pane", toggle_pane, false},
    {"set print full-names", "", "[on|off]", "whether long template names are shown whole", set_full_names,
     false},
    {0},
};
