#include "core/commands/json.h"

#include <inttypes.h>

#include "core/base/text.h"

static json_t *safe_string(const char *text)
{
    Buffer safe = {0};
    text_add_safe(&safe, text, strlen(text));
    json_t *string = json_string(buffer_text(&safe));
    list_free(&safe);
    return string;
}

void put_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, safe_string(text));
}

void put_number(json_t *object, const char *key, uint64_t number)
{
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

void put_address(json_t *object, const char *key, uint64_t address)
{
    json_object_set_new(object, key, json_sprintf("0x%" PRIx64, address));
}

void put_flag(json_t *object, const char *key, bool flag)
{
    json_object_set_new(object, key, json_boolean(flag));
}

json_t *dim3_json(Dim3 value)
{
    return json_pack("[III]", (json_int_t)value.x, (json_int_t)value.y, (json_int_t)value.z);
}

void put_dim3(json_t *object, const char *key, Dim3 value)
{
    json_object_set_new(object, key, dim3_json(value));
}

json_t *put_object(json_t *object, const char *key)
{
    json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

json_t *put_array(json_t *object, const char *key)
{
    json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

json_t *append_object(json_t *array)
{
    json_array_append_new(array, json_object());
    return json_array_get(array, json_array_size(array) - 1);
}

void put_line(json_t *object, Line line)
{
    if (!line.file)
        return;
    put_text(object, "file", line.file);
    put_number(object, "line", line.number);
}

void put_thread(json_t *object, const Grid *grid, ThreadId thread)
{
    put_dim3(object, "block", dim3_unflatten(thread.block, grid->blocks));
    put_dim3(object, "thread", dim3_unflatten(thread.thread, grid->threads));
}

void append_text(json_t *array, const char *text)
{
    json_array_append_new(array, safe_string(text));
}

void print_json_line(const json_t *object)
{
    json_dumpf(object, stdout, 0);
    putchar('\n');
    fflush(stdout);
}

void print_json_failure(const char *command, const char *error)
{
    json_t *object = json_object();
    put_text(object, "command", command);
    put_flag(object, "ok", false);
    put_text(object, "error", error);
    print_json_line(object);
    json_decref(object);
}
