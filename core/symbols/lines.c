#include "core/symbols/lines.h"

#include <dwarf.h>
#include <limits.h>

#include "core/symbols/sites.h"

enum { MOST_ROWS = 8 << 20, MOST_FILES = 1 << 17 };

enum { LINE_INLINED_CALL = 0x90, LINE_FUNCTION_NAME = 0x91 };

typedef struct {
    Image *image;
    size_t *rows_made; /* in all tables */
    Reader names;      /* .debug_str, from the table's base */
    uint64_t table;
    unsigned step, line_range, opcode_base;
    int line_base;
    Reader operand_counts;
} Header;

typedef struct {
    uint64_t address, file, line, context, name;
    LIST(LineRow) rows;
    Table inlined;
} Sequence;

static uint64_t file_key(uint64_t table, uint64_t number)
{
    return table << 24 | (number & 0xffffff);
}

const char *lines_file(Image *image, uint64_t table, uint64_t number)
{
    lines_read(image);
    return table_get(&image->line_files, file_key(table, number));
}

const Stamp *lines_stamp(Image *image, const char *file)
{
    lines_read(image);
    return table_get(&image->file_stamps, (uintptr_t)file);
}

/* Empty at the end of the list, and for what is too long to be a path. */
static const char *read_path(Reader *in, size_t count)
{
    const char *path = read_text(in);
    in->overrun |= strlen(path) >= PATH_MAX || count >= MOST_FILES;
    return in->overrun ? "" : path;
}

static void read_files(const Header *header, Reader *in)
{
    LIST(const char *) folders = {0};
    for (const char *folder; *(folder = read_path(in, folders.count));)
        list_push(&folders, folder);
    uint64_t number = 0;
    for (const char *name; *(name = read_path(in, header->image->line_files.used));) {
        uint64_t folder = read_uleb(in) - 1;
        Stamp stamp = {.time = read_uleb(in)};
        stamp.size = read_uleb(in);
        bool whole = name[0] == '/' || folder >= folders.count;
        char *path = whole ? formatted("%s", name) : formatted("%s/%s", folders.at[folder], name);
        table_put(&header->image->line_files, file_key(header->table, ++number), (void *)intern(path));
        if (stamp.time)
            table_put(&header->image->file_stamps, (uintptr_t)intern(path),
                      arena_copy(&header->image->arena, &stamp, sizeof stamp));
        free(path);
    }
    list_free(&folders);
}

/* Leaves `unit` at the line program. */
static bool read_header(Header *header, Reader *unit)
{
    uint64_t version = read_fixed(unit, 2);
    Reader in = read_part(unit, read_fixed(unit, 4));
    header->step = (unsigned)read_fixed(&in, 1);
    read_bytes(&in, version >= 4 ? 2 : 1); /* operations in an instruction, default is_stmt */
    header->line_base = (int)(read_fixed(&in, 1) ^ 0x80) - 0x80;
    header->line_range = (unsigned)read_fixed(&in, 1);
    header->opcode_base = (unsigned)read_fixed(&in, 1);
    header->operand_counts = read_part(&in, header->opcode_base - 1);
    if (version < 2 || version > 4 || !header->line_range || in.overrun)
        return false;
    read_files(header, &in);
    if (in.overrun)
        return false;
    read_bytes(&header->names, read_fixed(&in, 4));
    return true;
}

/* The context is the number of the row that is the call site. */
static const Inlined *current_inlined(const Header *header, Sequence *sequence)
{
    if (!sequence->context || sequence->context > sequence->rows.count)
        return NULL;
    const LineRow *call = &sequence->rows.at[sequence->context - 1];
    if (inlined_depth(call->inlined) >= DEEPEST_NESTING) {
        *header->rows_made = MOST_ROWS;
        image_damaged(header->image, "its calls are inlined over 500 deep");
        return NULL;
    }
    Reader names = header->names;
    read_bytes(&names, sequence->name);
    Inlined wanted = {.symbol = read_text(&names), .call = call->line, .caller = call->inlined};
    /* Optimised code enters one call many times, each with a new context. They are one frame. */
    uint64_t key = (uintptr_t)wanted.caller + (sequence->name << 20) + wanted.call.number;
    const Inlined *known;
    for (; (known = table_get(&sequence->inlined, key)); key++)
        if (known->symbol == wanted.symbol && known->caller == wanted.caller &&
            same_line(known->call, wanted.call))
            return known;
    Inlined *inlined = arena_copy(&header->image->arena, &wanted, sizeof wanted);
    table_put(&sequence->inlined, key, inlined);
    return inlined;
}

static void add_row(const Header *header, Sequence *sequence)
{
    ++*header->rows_made;
    const char *file = table_get(&header->image->line_files, file_key(header->table, sequence->file));
    LineRow row = {.offset = (uint32_t)sequence->address,
                   .line = {sequence->line ? file : NULL, (uint32_t)sequence->line},
                   .inlined = current_inlined(header, sequence)};
    list_push(&sequence->rows, row);
    Function *function = image_function_at(header->image, sequence->address);
    if (function && row.offset < function->size)
        list_push(&function->rows, row);
}

/* A last row without a line keeps the one before it from covering the rest of the function. */
static void end_sequence(const Header *header, Sequence *sequence)
{
    sequence->line = sequence->context = 0;
    add_row(header, sequence);
    list_free(&sequence->rows);
    table_free(&sequence->inlined);
    *sequence = (Sequence){.file = 1, .line = 1};
}

static void run_extended(const Header *header, Sequence *sequence, Reader operands)
{
    switch (read_fixed(&operands, 1)) {
    case DW_LNE_end_sequence: end_sequence(header, sequence); break;
    case DW_LNE_set_address: sequence->address = read_fixed(&operands, reader_left(&operands)); break;
    case LINE_INLINED_CALL:
        sequence->context = read_uleb(&operands);
        sequence->name = read_uleb(&operands);
        break;
    case LINE_FUNCTION_NAME: sequence->name = read_uleb(&operands); break;
    default: break;
    }
}

static void run_program(const Header *header, Reader in)
{
    Sequence sequence = {.file = 1, .line = 1};
    while (reader_left(&in) && *header->rows_made < MOST_ROWS) {
        unsigned opcode = (unsigned)read_fixed(&in, 1);
        if (opcode >= header->opcode_base) {
            opcode -= header->opcode_base;
            sequence.address += (uint64_t)header->step * (opcode / header->line_range);
            sequence.line += (uint64_t)(header->line_base + (int)(opcode % header->line_range));
            add_row(header, &sequence);
            continue;
        }
        switch (opcode) {
        case 0: run_extended(header, &sequence, read_part(&in, read_uleb(&in))); break;
        case DW_LNS_copy: add_row(header, &sequence); break;
        case DW_LNS_advance_pc: sequence.address += header->step * read_uleb(&in); break;
        case DW_LNS_advance_line: sequence.line += (uint64_t)read_sleb(&in); break;
        case DW_LNS_set_file: sequence.file = read_uleb(&in); break;
        case DW_LNS_const_add_pc:
            sequence.address += (uint64_t)header->step * ((255 - header->opcode_base) / header->line_range);
            break;
        case DW_LNS_fixed_advance_pc: sequence.address += read_fixed(&in, 2); break;
        default:
            for (unsigned operands = header->operand_counts.at[opcode - 1]; operands; operands--)
                read_uleb(&in);
        }
    }
    if (*header->rows_made >= MOST_ROWS)
        image_damaged(header->image, "its line tables have over 8 million rows");
    if (sequence.rows.count) {
        image_damaged(header->image, "a line table is cut short");
        end_sequence(header, &sequence);
    }
}

void lines_read(Image *image)
{
    if (image->lines_read)
        return;
    image->lines_read = true;
    const Reader section = image_debug_section(image, ".debug_line"),
                 names = image_section(image, ".debug_str");
    size_t rows_made = 0;
    for (Reader in = section; reader_left(&in);) {
        Header header = {image, &rows_made, names, .table = (uint64_t)(in.at - section.at)};
        Reader unit = read_part(&in, read_fixed(&in, 4));
        if (!reader_left(&unit) && !in.overrun) /* a linker's padding */
            continue;
        if (read_header(&header, &unit))
            run_program(&header, unit);
        else
            image_damaged(image, "a line table is cut short, or of an unknown version");
    }
}
