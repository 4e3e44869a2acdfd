#include "core/target/trap.h"

#include "core/symbols/sass.h"

enum { OP_BPT = 0x15c, BPT_TRAP = 3, ALWAYS = 7 };

/* Whether the lane's predicates let the instruction run. */
static bool passes_guard(Target *target, Thread thread, Code code)
{
    Registers predicates;
    uint64_t number = sass_bits(code, 12, 3);
    if (number != ALWAYS && (target->ops->read_registers(target, thread, BANK_PREDICATE, &predicates) ||
                             number >= predicates.count))
        return false;
    return (number == ALWAYS || predicates.at[number]) != sass_bits(code, 15, 1);
}

void warp_note_trap(Target *target, Warp *warp)
{
    Code here = warp->broken && !warp->exception ? target_code(target, warp_pc(warp)) : (Code){0};
    if (!here.function || here.offset < INSTRUCTION_BYTES)
        return;
    Code trap = {here.function, here.offset - INSTRUCTION_BYTES},
         before = {here.function, trap.offset - INSTRUCTION_BYTES};
    if (sass_bits(trap, 0, 9) != OP_BPT || sass_bits(trap, 84, 3) != BPT_TRAP)
        return;
    bool has_bypass = sass_decode(before).kind == SASS_BRANCH && sass_decode(before).target == here.offset;
    EACH_LANE (lane, warp->active)
        if (passes_guard(target, (Thread){warp, lane}, trap) &&
            !(has_bypass && passes_guard(target, (Thread){warp, lane}, before)))
            warp->faulted |= 1u << lane;
    warp->exception = warp->faulted ? EXCEPTION_TRAP : 0;
    warp->error_pc = warp->faulted ? code_address(trap) : 0;
}
