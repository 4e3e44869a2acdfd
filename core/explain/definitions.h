/* Where each register's value comes from, at two instructions of a function. Copies share a definition. */
#pragma once

#include "core/explain/memory_op.h"

/* General registers, then uniform ones, then predicates. */
enum { SLOT_UNIFORM = 256, SLOT_PREDICATE = 512, SLOTS = 520 };

enum { MOST_BRANCHES = 8 };

typedef struct {
    uint32_t of[SLOTS]; /* each slot's index among the definitions */
    /* The predicates of the branches on every way here, outermost first, and what each must have been. */
    struct Branch {
        uint32_t predicate;
        bool value;
    } branches[MOST_BRANCHES];
    unsigned branch_count;
} Holdings;

/* The inputs of an instruction: three operands, the high word of the third, and two predicates. An access has
 * its base and its uniform register, with their high words, in the first four. */
enum { INPUT_A, INPUT_B, INPUT_C, INPUT_C_HIGH, INPUT_P, INPUT_Q, INPUTS };
enum { INPUT_BASE, INPUT_BASE_HIGH, INPUT_UNIFORM, INPUT_UNIFORM_HIGH };

typedef enum {
    DEFINED_UNKNOWN,
    DEFINED_CONSTANT,       /* `number` */
    DEFINED_IMMEDIATE,      /* of the instruction at offset `number` */
    DEFINED_IN_BANK,        /* at offset `number` of constant bank `part` */
    DEFINED_ON_ENTRY,       /* what the caller left in register `number` */
    DEFINED_EITHER,         /* input A if input P is `number`, else input B */
    DEFINED_BY_INSTRUCTION, /* at offset `number`; `part` is which word of its result, or PART_PREDICATE */
} Origin;

enum { PART_PREDICATE = 4 };

typedef struct {
    Origin origin;
    uint32_t number, part;
    uint32_t inputs[INPUTS];
} Definition;

typedef struct {
    LIST(Definition) all;
    Holdings before, after; /* just before the access, and at the later instruction */
    bool reached;           /* the later one follows the access; otherwise `after` means nothing */
    bool straight;          /* and nothing branches, joins, exits or writes who knows what in between */
} Definitions;

/* `later` is an offset in the same function. */
void definitions_follow(Definitions *definitions, Code access, uint32_t later);
/* The inputs of a memory instruction, where registers hold these. */
void definitions_of_access(const Holdings *holdings, MemoryOp op, uint32_t inputs[INPUTS]);

/* Operations by their low nine bits. Those of the uniform datapath are OP_UNIFORM more. */
enum {
    OP_MOV = 0x002,
    OP_SEL = 0x007,
    OP_ISETP = 0x00c,
    OP_IADD3 = 0x010,
    OP_LEA = 0x011,
    OP_LOP3 = 0x012,
    OP_SHF = 0x019,
    OP_PLOP3 = 0x01c,
    OP_IMAD = 0x024,
    OP_IMAD_WIDE = 0x025,
    OP_VIADD = 0x036,
    OP_UNIFORM = 0x080,
    OP_ULDC = 0x0b9,
    OP_S2R = 0x119,
    OP_LDC = 0x182,
    OP_S2UR = 0x1c3,
};

/* A uniform operation as its general twin. */
unsigned general_operation(Code code);
