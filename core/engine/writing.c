/* Requests that change a stopped GPU. */
#include "core/engine/driver.h"

#include "core/target/target.h"

ReplyKind serve_write(Engine *engine)
{
    const Request *r = &engine->request;
    const void *bytes = engine->body.at;
    uint32_t size = (uint32_t)engine->body.count;
    switch (r->which) {
    case SPACE_GLOBAL: return CALL(engine, writeGlobalMemory, r->address, bytes, size);
    case SPACE_SHARED:
        return CALL(engine, writeSharedMemory, r->device, r->sm, r->slot, r->address, bytes, size);
    case SPACE_LOCAL:
        return CALL(engine, writeLocalMemory, r->device, r->sm, r->slot, r->lane, r->address, bytes, size);
    case SPACE_PARAMETER:
        return CALL(engine, writeParamMemory, r->device, r->sm, r->slot, r->address, bytes, size);
    default:
        return CALL(engine, writeGenericMemory, r->device, r->sm, r->slot, r->lane, r->address, bytes, size);
    }
}

/* Predicates are written all at once. */
static ReplyKind write_predicate(Engine *engine)
{
    const Request *r = &engine->request;
    if (serve_registers(engine) != REPLY_DONE)
        return REPLY_FAILED;
    uint32_t count = (uint32_t)(engine->reply.count / sizeof(uint32_t)),
             *predicates = (uint32_t *)(void *)engine->reply.at;
    if (r->address >= count)
        return engine_result(engine, "writePredicates", CUDBG_ERROR_INVALID_ARGS);
    predicates[r->address] = r->number != 0;
    if (r->which == BANK_PREDICATE)
        return CALL(engine, writePredicates, r->device, r->sm, r->slot, r->lane, count, predicates);
    return CALL(engine, writeUniformPredicates, r->device, r->sm, r->slot, count, predicates);
}

ReplyKind serve_write_register(Engine *engine)
{
    const Request *r = &engine->request;
    if (r->which == BANK_GENERAL)
        return CALL(engine, writeRegister, r->device, r->sm, r->slot, r->lane, (uint32_t)r->address,
                    (uint32_t)r->number);
    if (r->which == BANK_UNIFORM)
        return CALL(engine, writeUniformRegister, r->device, r->sm, r->slot, (uint32_t)r->address,
                    (uint32_t)r->number);
    return write_predicate(engine);
}
