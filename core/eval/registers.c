#include "core/eval/registers.h"

#include "core/eval/lookup.h"
#include "core/symbols/holders.h"

static const char *variable_in(const Context *context, const Variables *variables, Place place)
{
    Code code = stack_code(context->stack, &context->frame);
    EACH (variable, variables) {
        if (variable_location(*variable, code.offset).kind != LOCATION_REGISTER)
            continue;
        for (uint32_t word = 0; word < (type_size((*variable)->type) > 4 ? 2 : 1); word++)
            if (place_whole(holders_at(*variable, code, word).at[0]) == place)
                return (*variable)->name;
    }
    return NULL;
}

RegisterRows registers_list(const Context *context, bool uniform, Arena *arena)
{
    RegisterRows rows = {0};
    Variables variables = lookup_variables(&context->frame);
    list_push(&rows, {.name = "pc", .value = lookup_pc(context)});
    for (Bank bank = 0; bank < (uniform ? BANK_COUNT : BANK_UNIFORM); bank++) {
        const Registers *registers;
        if (stack_bank(context->stack, bank, &registers))
            continue;
        for (uint32_t number = 0; number < registers->count; number++) {
            Place place = place_of(register_banks[bank].class, number);
            uint32_t word = 0;
            Absence absent = stack_read_place(context->stack, &context->frame, place, &word);
            const char *holds = variable_in(context, &variables, place);
            list_push(&rows, {.name = arena_format(arena, "%s%u", register_banks[bank].prefix, number),
                              .value = word,
                              .absent = absent ? intern(absent) : NULL,
                              .is_predicate = bank == BANK_PREDICATE || bank == BANK_UNIFORM_PREDICATE,
                              .holds = holds ? intern(holds) : NULL});
        }
    }
    list_free(&variables);
    return rows;
}
