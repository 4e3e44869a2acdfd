/* One cubin and the functions in it.
 *
 * The driver loads functions lazily, so an image's debug information is read at addresses of our own, which
 * never change: see link_address(). Everything else in core/symbols speaks of a function and an offset in it.
 */
#pragma once

#include <libelf.h>

#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/base/table.h"

/* Every GPU since Volta. */
enum { INSTRUCTION_BYTES = 16 };

/* In the ELF header of a cubin or a core dump. */
enum { CUBIN_MACHINE = 190 };

/* Of a cubin in a file. The driver's own are as large as they are. */
enum { LARGEST_IMAGE = 512 << 20 };

typedef struct Image Image;
typedef struct Function Function;

typedef struct {
    uint32_t offset;
    Function *callee; /* NULL: a function of the driver's, such as vprintf */
} CallSite;

typedef struct {
    uint32_t offset, size;
    const char *symbol;
} Subroutine;

/* One code section. An optimised build may put a kernel's callees in it too, as subroutines. */
struct Function {
    Image *image;
    const char *symbol;
    const uint8_t *code;
    uint32_t section, size;
    uint64_t address;     /* 0 until the driver loads it */
    uint64_t symbol_base; /* the address that it had when the image was fetched */
    bool is_kernel;
    LIST(CallSite) calls;
    LIST(Subroutine) subroutines;
    Reader attributes; /* its .nv.info section */

    /* Each is filled on first use by the module that defines it. */
    LIST(struct LineRow) rows;
    struct Site *sites;
    struct Scope *scope;
    uint64_t debug_entry;
    uint64_t followed; /* its instructions, times the words of variables that holders.c has followed */
    struct Flow *flow;
    struct Disassembly *disassembly;
    struct RegisterMap *register_map;
    Reader register_records, common_frame, frame;
};

struct Image {
    uint8_t *bytes;
    size_t size;
    Elf *elf;
    unsigned architecture; /* 90 for sm_90 */
    LIST(Function) functions;
    Table by_section;
    Arena arena;

    bool lines_read, registers_read, frames_read, debug_info_read;
    Table line_files;  /* see lines_file() */
    Table file_stamps; /* see lines_stamp() */
    struct DebugInfo *debug_info;
    Table copies;       /* of debug sections, relocated */
    const char *damage; /* the first that a reader has met, as a clause; else NULL */
};

/* Takes the malloc'ed bytes, on failure too. */
Image *image_open(uint8_t *bytes, size_t size, Error *error);
void image_close(Image *image);
/* For a reader that has to leave something out. The text must last. Returns false. */
bool image_damaged(Image *image, const char *how);

/* Empty when the image has no such section. */
Reader image_section(Image *image, const char *name);
/* The same, with every address of code replaced by its link address. */
Reader image_debug_section(Image *image, const char *name);

static inline uint64_t link_address(const Function *function, uint32_t offset)
{
    return (uint64_t)function->section << 32 | offset;
}

/* The function that a link address lies in or just past; the offset is the low half. */
Function *image_function_at(const Image *image, uint64_t link);
/* The symbol that covers the offset. */
const char *function_symbol_at(const Function *function, uint32_t offset);
/* The subroutine at the offset, or else all of the function that comes before its subroutines. */
Subroutine function_part_at(const Function *function, uint32_t offset);

/* Takes one off the front of a function's `attributes`. False when there is none. */
bool attribute_next(Reader *attributes, unsigned *attribute, Reader *body);

/* An operand that is a symbol's address, which the driver fills in. */
typedef struct {
    uint32_t offset, addend;
    const char *symbol;
    const char *part; /* `32@lo`, `32@hi` or nothing, as nvdisasm has it */
} Reference;

typedef LIST(Reference) References;

/* Free the list. */
References function_references(const Function *function);
