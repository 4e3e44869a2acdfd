#include "core/eval/assembly.h"

#include "core/base/text.h"
#include "core/symbols/disassembly.h"

/* After a function's last instruction come a jump to itself and padding. */
static uint32_t code_end(Function *function)
{
    uint32_t end = function->size;
    while (end > INSTRUCTION_BYTES &&
           strcmp(instruction_text((Code){function, end - INSTRUCTION_BYTES}), "NOP") == 0)
        end -= INSTRUCTION_BYTES;
    return end;
}

static const char *source_text(Sources *sources, Line line, Arena *arena)
{
    const Source *source = sources_get(sources, line.file);
    return line.number - 1 < source->lines.count
               ? arena_format(arena, "%s", skip_space(source->lines.at[line.number - 1]))
               : "";
}

static void count_threads(Target *target, ThreadId focus, uint64_t start, const Assembly *assembly)
{
    Warps warps = snapshot_grid_warps(target->snapshot, focus);
    const Warp *own = snapshot_warp(target->snapshot, focus);
    EACH (warp, &warps) {
        EACH_LANE (lane, warp->valid) {
            uint64_t index = (target_shown_pc(target, (Thread){warp, lane}) - start) / INSTRUCTION_BYTES;
            if (index >= assembly->count)
                continue;
            assembly->at[index].threads++;
            if (warp == own) {
                assembly->at[index].lanes |= 1u << lane;
                assembly->at[index].running |= warp->active >> lane & 1;
            }
        }
    }
}

bool assembly_read(Target *target, Sources *sources, ThreadId focus, Code first, uint64_t end,
                   Assembly *assembly, Arena *arena, Error *error)
{
    if (!disassemble(first.function, error))
        return false;
    end = MAX(MIN(end, code_end(first.function)), first.offset);
    assembly->count = (end - first.offset + INSTRUCTION_BYTES - 1) / INSTRUCTION_BYTES;
    assembly->at = arena_allocate(arena, assembly->count, sizeof *assembly->at);
    Code code = first;
    EACH (row, assembly) {
        *row = (AssemblyRow){.offset = code.offset,
                             .text = arena_format(arena, "%s", instruction_text(code)),
                             .line = site_at(code)->line};
        if (row->line.file && (row == assembly->at || !same_line(row->line, row[-1].line)))
            row->source = source_text(sources, row->line, arena);
        code.offset += INSTRUCTION_BYTES;
    }
    if (target->snapshot && code_address(first))
        count_threads(target, focus, code_address(first), assembly);
    return true;
}

void describe_lanes(Buffer *out, uint32_t lanes)
{
    for (const char *comma = ""; lanes; comma = ",") {
        unsigned first = (unsigned)__builtin_ctz(lanes), last = first, count = 1;
        uint32_t rest = lanes & (lanes - 1);
        unsigned stride = rest ? (unsigned)__builtin_ctz(rest) - first : 0;
        for (; rest && (unsigned)__builtin_ctz(rest) == last + stride; rest &= rest - 1, count++)
            last += stride;
        bool is_run = stride == 1 || count >= 4;
        if (!is_run)
            buffer_print(out, "%s%u", comma, first);
        else if (stride == 1)
            buffer_print(out, "%s%u-%u", comma, first, last);
        else
            buffer_print(out, "%s%u,%u…%u", comma, first, first + stride, last);
        lanes = is_run ? rest : lanes & (lanes - 1);
    }
}
