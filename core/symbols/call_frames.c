#include "core/symbols/call_frames.h"

#include <dwarf.h>

#include "core/symbols/register_map.h"

/* Each function has a common entry of its own, just before its frame entry. */
static void split_section(Image *image)
{
    Reader common = {0};
    for (Reader in = image_debug_section(image, ".debug_frame"); reader_left(&in);) {
        uint64_t length = read_fixed(&in, 4);
        size_t word = length == UINT32_MAX ? 8 : 4;
        Reader entry = read_part(&in, word == 8 ? read_fixed(&in, 8) : length);
        if (in.overrun)
            image_damaged(image, "its unwind information is cut short");
        if (read_fixed(&entry, word) == (word == 8 ? UINT64_MAX : UINT32_MAX)) {
            common = entry;
            continue;
        }
        uint64_t start = read_fixed(&entry, 8);
        Function *function = image_function_at(image, start);
        if (function && (uint32_t)start == 0 && !entry.overrun) {
            function->common_frame = common;
            function->frame = entry;
        }
    }
    image->frames_read = true;
}

typedef struct {
    uint64_t code_factor, at;
    int64_t data_factor;
    FrameRules initial;
} Machine;

static void set_rule(FrameRules *rules, uint64_t place, Rule rule)
{
    uint32_t number = place_number((Place)place);
    if (number >= MOST_REGISTERS)
        return;
    if (place_class((Place)place) == PLACE_REGISTER)
        rules->general[number] = rule;
    else if (place_class((Place)place) == PLACE_UNIFORM)
        rules->uniform_kept[number] = rule.kind == RULE_SAME;
}

static Rule initial_rule(const Machine *machine, uint64_t place)
{
    uint32_t number = place_number((Place)place) % MOST_REGISTERS;
    if (place_class((Place)place) == PLACE_UNIFORM)
        return (Rule){machine->initial.uniform_kept[number] ? RULE_SAME : RULE_LOST, 0};
    return machine->initial.general[number];
}

/* False at an opcode that we do not know: the rules would be wrong from there on. */
static bool run(Machine *machine, Reader in, uint32_t until, FrameRules *rules)
{
    while (reader_left(&in) && machine->at <= until) {
        unsigned opcode = (unsigned)read_fixed(&in, 1);
        uint64_t place;
        switch (opcode) {
        case DW_CFA_nop: break;
        case DW_CFA_advance_loc1: machine->at += machine->code_factor * read_fixed(&in, 1); break;
        case DW_CFA_advance_loc2: machine->at += machine->code_factor * read_fixed(&in, 2); break;
        case DW_CFA_advance_loc4: machine->at += machine->code_factor * read_fixed(&in, 4); break;
        case DW_CFA_def_cfa:
            rules->cfa_register = place_number((Place)read_uleb(&in));
            rules->cfa_offset = (int32_t)read_uleb(&in);
            break;
        case DW_CFA_def_cfa_register: rules->cfa_register = place_number((Place)read_uleb(&in)); break;
        case DW_CFA_def_cfa_offset: rules->cfa_offset = (int32_t)read_uleb(&in); break;
        case DW_CFA_same_value: set_rule(rules, read_uleb(&in), (Rule){RULE_SAME, 0}); break;
        case DW_CFA_undefined: set_rule(rules, read_uleb(&in), (Rule){RULE_LOST, 0}); break;
        case DW_CFA_register:
            set_rule(rules, read_uleb(&in), (Rule){RULE_LOST, 0});
            read_uleb(&in);
            break;
        case DW_CFA_offset_extended:
            place = read_uleb(&in);
            set_rule(rules, place,
                     (Rule){RULE_SAVED, (int32_t)((uint64_t)machine->data_factor * read_uleb(&in))});
            break;
        case DW_CFA_restore_extended:
            place = read_uleb(&in);
            set_rule(rules, place, initial_rule(machine, place));
            break;
        default:
            if ((opcode & 0xc0) != DW_CFA_advance_loc)
                return false;
            machine->at += machine->code_factor * (opcode & 0x3f);
        }
    }
    return !in.overrun;
}

bool frame_rules_at(Code code, FrameRules *rules)
{
    if (!code.function)
        return false;
    if (!code.function->image->frames_read)
        split_section(code.function->image);
    Reader common = code.function->common_frame, frame = code.function->frame;
    uint64_t covered = read_fixed(&frame, 8);
    uint64_t version = read_fixed(&common, 1);
    if (code.offset >= covered || version != 3 || *read_text(&common))
        return false;
    Machine machine = {.code_factor = read_uleb(&common)};
    machine.data_factor = read_sleb(&common);
    read_uleb(&common); /* the return register: the target lists return addresses itself */
    if (!run(&machine, common, 0, &machine.initial))
        return false;
    *rules = machine.initial;
    return run(&machine, frame, code.offset, rules) && rules->cfa_register < MOST_REGISTERS;
}
