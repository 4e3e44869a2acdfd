/* Requests that read a stopped GPU. */
#include "core/base/draft.h"
#include "core/engine/driver.h"

#include "core/symbols/elf_header.h"
#include "core/target/target.h"

ReplyKind serve_image(Engine *engine)
{
    const Request *r = &engine->request;
    if (r->number > LARGEST_BODY)
        return engine_result(engine, "getElfImageByHandle", CUDBG_ERROR_INVALID_ARGS);
    return CALL(engine, getElfImageByHandle, r->device, r->address, CUDBG_ELF_IMAGE_TYPE_RELOCATED,
                buffer_extend(&engine->reply, r->number), r->number);
}

static uint32_t *reply_words(Engine *engine, uint32_t *count)
{
    *count = MIN(*count, MOST_REGISTERS);
    buffer_cut(&engine->reply, 0);
    return buffer_extend(&engine->reply, *count * sizeof(uint32_t));
}

static ReplyKind read_general(Engine *engine)
{
    enum { RESERVED = 2 }; /* a warp's allotment ends with registers that the hardware keeps for itself */
    const Request *r = &engine->request;
    CUDBGWarpResources resources;
    if (!engine->register_count) {
        MUST(engine, readWarpResources, r->device, r->sm, r->slot, &resources);
        engine->register_count = resources.numRegisters;
    }
    uint32_t count = MAX(engine->register_count, RESERVED) - RESERVED, *words = reply_words(engine, &count);
    return CALL(engine, READ_REGISTER_RANGE, r->device, r->sm, r->slot, r->lane, 0, count, words);
}

ReplyKind serve_registers(Engine *engine)
{
    const Request *r = &engine->request;
    uint32_t count = 0, *words;
    switch (r->which) {
    case BANK_PREDICATE:
        MUST(engine, getNumPredicates, r->device, &count);
        words = reply_words(engine, &count);
        return CALL(engine, readPredicates, r->device, r->sm, r->slot, r->lane, count, words);
    case BANK_UNIFORM:
        MUST(engine, getNumUniformRegisters, r->device, &count);
        words = reply_words(engine, &count);
        /* The header calls the size one of bytes, but it counts registers. */
        return CALL(engine, readUniformRegisterRange, r->device, r->sm, r->slot, 0, count, words);
    case BANK_UNIFORM_PREDICATE:
        MUST(engine, getNumUniformPredicates, r->device, &count);
        words = reply_words(engine, &count);
        return CALL(engine, readUniformPredicates, r->device, r->sm, r->slot, count, words);
    default: return read_general(engine);
    }
}

ReplyKind serve_returns(Engine *engine)
{
    const Request *r = &engine->request;
    uint32_t room, depth = 0, ignored;
    MUST(engine, readCallDepth, r->device, r->sm, r->slot, r->lane, &room);
    uint64_t *addresses = buffer_extend(&engine->reply, room * sizeof *addresses);
    if (room)
        MUST(engine, readAllVirtualReturnAddresses, r->device, r->sm, r->slot, r->lane, addresses, room,
             &depth, &ignored);
    buffer_cut(&engine->reply, MIN(depth, room) * sizeof *addresses);
    return REPLY_DONE;
}

ReplyKind serve_waits(Engine *engine)
{
    const Request *r = &engine->request;
    CUDBGCbuWarpState state;
    MUST(engine, getCbuWarpState, r->device, r->sm, 1ull << r->slot, &state, 1);
    buffer_add(&engine->reply, state.threadState, sizeof state.threadState);
    return REPLY_DONE;
}

static ReplyKind read_parameter(Engine *engine, void *bytes, uint32_t size)
{
    const Request *r = &engine->request;
    EACH (known, &engine->grids)
        if (known->grid.id == r->grid && known->grid.device == r->device &&
            r->address < known->parameter_bytes && size <= known->parameter_bytes - r->address)
            return CALL(engine, readGlobalMemory, known->parameters + r->address, bytes, size);
    return engine_result(engine, "getConstBankAddress", CUDBG_ERROR_INVALID_MEMORY_ACCESS);
}

ReplyKind serve_read(Engine *engine)
{
    const Request *r = &engine->request;
    if (r->number > LARGEST_READ)
        return engine_result(engine, "readGenericMemory", CUDBG_ERROR_INVALID_ARGS);
    uint32_t size = (uint32_t)r->number;
    void *bytes = buffer_extend(&engine->reply, size);
    switch (r->which) {
    case SPACE_GLOBAL: return CALL(engine, readGlobalMemory, r->address, bytes, size);
    case SPACE_SHARED:
        return CALL(engine, readSharedMemory, r->device, r->sm, r->slot, r->address, bytes, size);
    case SPACE_LOCAL:
        return CALL(engine, readLocalMemory, r->device, r->sm, r->slot, r->lane, r->address, bytes, size);
    case SPACE_PARAMETER: return read_parameter(engine, bytes, size);
    default:
        return CALL(engine, readGenericMemory, r->device, r->sm, r->slot, r->lane, r->address, bytes, size);
    }
}

/* The driver cannot dump the global memory of a program that uses the device's heap, or launches from the
 * device. */
static ReplyKind dump_to(Engine *engine, const char *path)
{
    if (engine->api->generateCoredump(path, CUDBG_COREDUMP_DEFAULT_FLAGS) == CUDBG_SUCCESS)
        return REPLY_DONE;
    return CALL(engine, generateCoredump, path, CUDBG_COREDUMP_SKIP_GLOBAL_MEMORY) == REPLY_DONE
               ? REPLY_REFUSED
               : REPLY_FAILED;
}

/* The driver's header promises no error for a disk that fills up. A dump ends with its table of sections. */
static bool dump_is_whole(const char *path)
{
    Reader file;
    if (!map_file(path, &file))
        return false;
    Elf64_Ehdr header = elf_header(file);
    bool whole = header.e_shoff && elf_section_table(file, &header).fits;
    unmap_file(file);
    return whole;
}

static ReplyKind dump_failed(Engine *engine, const Error *error)
{
    buffer_add_text(&engine->reply, error->text);
    return REPLY_FAILED;
}

ReplyKind serve_dump(Engine *engine)
{
    const char *path = buffer_text(&engine->body);
    Draft draft;
    Error error;
    if (!draft_open(&draft, path, &error))
        return dump_failed(engine, &error);
    ReplyKind reply = dump_to(engine, draft.name);
    if (reply != REPLY_FAILED && (draft.kind == DRAFT_STREAM || dump_is_whole(draft.name)))
        return draft_commit(&draft, &error) ? reply : dump_failed(engine, &error);
    draft_discard(&draft);
    if (reply != REPLY_FAILED)
        buffer_print(&engine->reply, "cannot write %s: the dump was cut short, as by a full disk", path);
    return REPLY_FAILED;
}
