#include "core/commands/thread_json.h"

#include "core/commands/json.h"

json_t *append_thread(json_t *array, Coordinates *known, ThreadId id)
{
    if (!known->block || known->block_index != id.block) {
        json_decref(known->block);
        known->block = dim3_json(dim3_unflatten(known->block_index = id.block, known->grid->blocks));
    }
    if (!known->threads[id.thread])
        known->threads[id.thread] = dim3_json(dim3_unflatten(id.thread, known->grid->threads));
    json_t *object = append_object(array);
    json_object_set(object, "block", known->block);
    json_object_set(object, "thread", known->threads[id.thread]);
    return object;
}

void coordinates_free(Coordinates *known)
{
    json_decref(known->block);
    for (size_t i = 0; i < MOST_BLOCK_THREADS; i++)
        json_decref(known->threads[i]);
}

void put_sample(json_t *object, const Sample *sample)
{
    put_text(object, sample->absent ? "unavailable" : "value", sample->text);
}
