#include "core/symbols/sass.h"

/* The low nine bits name the operation; the three above them say which kinds of operand it takes. */
enum {
    OP_MOV = 0x002,
    OP_CS2R = 0x005,
    OP_CS2UR = 0x0cb,
    OP_BAR = 0x11d,
    OP_BSYNC = 0x141,
    OP_CALL_ABSOLUTE = 0x143,
    OP_CALL_RELATIVE = 0x144,
    OP_BRA = 0x147,
    OP_WARPSYNC = 0x148,
    OP_BRX = 0x149,
    OP_JMP = 0x14a,
    OP_JMX = 0x14c,
    OP_EXIT = 0x14d,
    OP_RET = 0x150,
    OP_BRXU = 0x158,
    OP_NANOSLEEP = 0x15d,
    OP_LD = 0x180,
    OP_LDG = 0x181,
    OP_ATOM = 0x18a,
    OP_ATOM_CAS = 0x18b,
    OP_ATOMS = 0x18c,
    OP_ATOMS_CAS = 0x18d,
    OP_SYNCS = 0x1a7,
    OP_ATOMG = 0x1a8,
    OP_ATOMG_CAS = 0x1a9,
    OP_CLUSTER_BARRIER = 0x1c7,
    FORM_REGISTER = 1,
    FORM_IMMEDIATE = 4,
    ALWAYS = 7,
    ATOMIC_EXCHANGE = 8,
};

typedef enum {
    WRITES_UNKNOWN,
    WRITES_NONE,
    WRITES_ONE,
    WRITES_TWO,
    WRITES_FOUR,
    WRITES_LOADED,
    WRITES_ONE_OR_PAIR
} Writes;

/* clang-format off */
static const uint8_t writes_by_operation[512] = {
    /* MOV, SEL, IMNMX and IADD have 64-bit forms from sm_100 on. */
    [0x002] = WRITES_ONE_OR_PAIR, [0x007] = WRITES_ONE_OR_PAIR, [0x017] = WRITES_ONE_OR_PAIR,
    [0x035] = WRITES_ONE_OR_PAIR,
    /* P2R, VOTE FSEL FMNMX IADD3 LEA LOP3 IABS PRMT SHF SGXT */
    [0x003] = WRITES_ONE,
    [0x006] = WRITES_ONE, [0x008] = WRITES_ONE, [0x009] = WRITES_ONE, [0x010] = WRITES_ONE, [0x011] = WRITES_ONE,
    [0x012] = WRITES_ONE, [0x013] = WRITES_ONE, [0x016] = WRITES_ONE, [0x019] = WRITES_ONE, [0x01a] = WRITES_ONE,
    /* FMUL FADD FFMA IMAD IMAD.HI HADD2 HFMA2 HMUL2 VIADD I2FP VIADDMNMX VIMNMX */
    [0x020] = WRITES_ONE, [0x021] = WRITES_ONE, [0x023] = WRITES_ONE, [0x024] = WRITES_ONE, [0x027] = WRITES_ONE,
    [0x030] = WRITES_ONE, [0x031] = WRITES_ONE, [0x032] = WRITES_ONE, [0x036] = WRITES_ONE, [0x045] = WRITES_ONE,
    [0x046] = WRITES_ONE, [0x048] = WRITES_ONE,
    /* FLO BREV F2I I2F MUFU POPC S2R B2R BMOV SHFL MATCH QSPC */
    [0x100] = WRITES_ONE, [0x101] = WRITES_ONE, [0x105] = WRITES_ONE, [0x106] = WRITES_ONE, [0x108] = WRITES_ONE,
    [0x109] = WRITES_ONE, [0x119] = WRITES_ONE, [0x11c] = WRITES_ONE, [0x155] = WRITES_ONE, [0x189] = WRITES_ONE,
    [0x1a1] = WRITES_ONE, [0x1aa] = WRITES_ONE,
    /* CS2R IMAD.WIDE DMUL DADD DFMA, the 64-bit F2F F2I I2F, LEPC */
    [0x005] = WRITES_TWO, [0x025] = WRITES_TWO, [0x028] = WRITES_TWO, [0x029] = WRITES_TWO, [0x02b] = WRITES_TWO,
    [0x110] = WRITES_TWO, [0x111] = WRITES_TWO, [0x112] = WRITES_TWO, [0x14e] = WRITES_TWO,
    /* LD LDG LDC LDL LDS, and the atomics */
    [0x180 ... 0x184] = WRITES_LOADED,
    [0x18a ... 0x18d] = WRITES_FOUR, [0x1a8] = WRITES_FOUR, [0x1a9] = WRITES_FOUR,
    /* FSETP ISETP PLOP3 DSETP FCHK, the uniform datapath, R2UR S2UR LDCU */
    [0x00b] = WRITES_NONE, [0x00c] = WRITES_NONE, [0x01c] = WRITES_NONE, [0x02a] = WRITES_NONE,
    [0x102] = WRITES_NONE, [0x080 ... 0x0cb] = WRITES_NONE, [0x1c2] = WRITES_NONE, [0x1c3] = WRITES_NONE,
    [0x1ac] = WRITES_NONE,
    /* NOP ENDCOLLECTIVE BAR BSYNC BREAK BSSY YIELD BRA WARPSYNC BRX EXIT RET BMOV BPT NANOSLEEP */
    [0x118] = WRITES_NONE, [0x11b] = WRITES_NONE, [0x11d] = WRITES_NONE, [0x141] = WRITES_NONE,
    [0x142] = WRITES_NONE, [0x145 ... 0x149] = WRITES_NONE, [0x14d] = WRITES_NONE, [0x150] = WRITES_NONE,
    [0x156] = WRITES_NONE, [0x15c] = WRITES_NONE, [0x15d] = WRITES_NONE,
    /* ST STG STL STS CCTL MEMBAR ERRBAR FENCE UCGABAR */
    [0x185 ... 0x188] = WRITES_NONE, [0x18f] = WRITES_NONE, [0x192] = WRITES_NONE, [0x1ab] = WRITES_NONE,
    [0x1c6] = WRITES_NONE, [0x1c7] = WRITES_NONE,
};
/* clang-format on */

uint64_t sass_bits(Code code, unsigned first, unsigned count)
{
    unsigned __int128 word = 0;
    if (code.offset < code.function->size)
        memcpy(&word, code.function->code + (code.offset & ~(INSTRUCTION_BYTES - 1u)), sizeof word);
    return (uint64_t)(word >> first) & (UINT64_MAX >> (64 - count));
}

static unsigned architecture(Code code)
{
    return code.function->image->architecture;
}

static uint32_t relative_target(Code code)
{
    uint64_t words = sass_bits(code, 34, 48);
    if (architecture(code) >= 90)
        words = words << 8 | sass_bits(code, 16, 8);
    return code.offset + INSTRUCTION_BYTES + (uint32_t)(4 * words);
}

static bool is_plain_move(Code code)
{
    return sass_bits(code, 0, 9) == OP_MOV && sass_bits(code, 64, 27) == 0xf00;
}

static void decode_writes(Code code, Instruction *instruction)
{
    static const uint8_t loaded_by_size[8] = {1, 1, 1, 1, 1, 2, 4, 4};
    Writes writes = writes_by_operation[sass_bits(code, 0, 9)];
    instruction->destination = (uint8_t)sass_bits(code, 16, 8);
    switch (writes) {
    case WRITES_NONE: instruction->width = 0; break;
    case WRITES_ONE: instruction->width = 1; break;
    case WRITES_TWO: instruction->width = 2; break;
    case WRITES_ONE_OR_PAIR:
        instruction->width = architecture(code) >= 100 && !is_plain_move(code) ? 2 : 1;
        break;
    case WRITES_LOADED: instruction->width = loaded_by_size[sass_bits(code, 73, 3)]; break;
    default: instruction->width = 4;
    }
    if (instruction->destination % 2) /* pairs are aligned */
        instruction->width = MIN(instruction->width, 1);
    instruction->writes_unknown = writes == WRITES_UNKNOWN;
    instruction->is_copy =
        is_plain_move(code) && sass_bits(code, 9, 3) == FORM_REGISTER && !instruction->conditional;
    instruction->source = (uint8_t)sass_bits(code, 32, 8);
    bool is_immediate =
        is_plain_move(code) && sass_bits(code, 9, 3) == FORM_IMMEDIATE && !instruction->conditional;
    instruction->literal = is_immediate ? (uint32_t)sass_bits(code, 32, 32) : 0;
    /* An immediate 0 may be an address that the driver fills in. */
    instruction->is_literal =
        instruction->literal || (instruction->is_copy && instruction->source == REGISTER_ZERO);
}

/* A volatile or acquiring load. */
static bool is_strong_load(Code code)
{
    return architecture(code) < 80 ? sass_bits(code, 79, 2) >= 2 : sass_bits(code, 77, 4) > 4;
}

/* The special registers from 0x50 to 0x53 are the halves of the clock and of the global timer. */
static bool reads_clock(Code code)
{
    return sass_bits(code, 74, 6) == 0x50 >> 2;
}

static void decode_call(Code code, Instruction *instruction)
{
    instruction->kind = sass_bits(code, 9, 3) == FORM_IMMEDIATE ? SASS_CALL : SASS_INDIRECT_CALL;
    if (instruction->kind == SASS_INDIRECT_CALL)
        return;
    if (sass_bits(code, 0, 9) == OP_CALL_RELATIVE) {
        instruction->callee = (Code){code.function, relative_target(code)};
        return;
    }
    EACH (call, &code.function->calls) {
        if (call->offset == code.offset) {
            instruction->callee.function = call->callee;
            return;
        }
    }
    instruction->kind = SASS_INDIRECT_CALL;
}

static SassKind poll_if(bool polls)
{
    return polls ? SASS_POLL : SASS_PLAIN;
}

Instruction sass_decode(Code code)
{
    Instruction instruction = {.conditional = sass_bits(code, 12, 4) != ALWAYS};
    decode_writes(code, &instruction);
    bool second_condition = sass_bits(code, 87, 4) != ALWAYS;
    switch (sass_bits(code, 0, 9)) {
    case OP_BRA:
        instruction.kind = SASS_BRANCH;
        instruction.target = relative_target(code);
        instruction.conditional |=
            second_condition || sass_bits(code, 32, 2) || sass_bits(code, 9, 3) != FORM_IMMEDIATE;
        break;
    case OP_BRX:
    case OP_BRXU:
    case OP_JMP:
    case OP_JMX:
        instruction.kind = SASS_TABLE_BRANCH;
        instruction.conditional |= second_condition;
        break;
    case OP_RET:
    case OP_EXIT:
        instruction.kind = sass_bits(code, 0, 9) == OP_RET ? SASS_RETURN : SASS_EXIT;
        instruction.conditional |= second_condition;
        break;
    case OP_CALL_ABSOLUTE:
    case OP_CALL_RELATIVE: decode_call(code, &instruction); break;
    case OP_BAR:
    case OP_CLUSTER_BARRIER: instruction.kind = SASS_BARRIER; break;
    case OP_BSYNC:
    case OP_WARPSYNC: instruction.kind = SASS_REJOIN; break;
    case OP_LD:
    case OP_LDG: instruction.kind = poll_if(is_strong_load(code)); break;
    case OP_ATOM:
    case OP_ATOMG:
    case OP_ATOMS: instruction.kind = poll_if(sass_bits(code, 87, 4) == ATOMIC_EXCHANGE); break;
    case OP_CS2R:
    case OP_CS2UR: instruction.kind = poll_if(reads_clock(code)); break;
    case OP_ATOM_CAS:
    case OP_ATOMG_CAS:
    case OP_ATOMS_CAS:
    case OP_NANOSLEEP:
    case OP_SYNCS: instruction.kind = SASS_POLL; break;
    default: break;
    }
    return instruction;
}
