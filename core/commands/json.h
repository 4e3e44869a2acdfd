/* The JSON of answers. Text is made safe to show, which also makes it valid UTF-8. */
#pragma once

#include <jansson.h>

#include "core/symbols/lines.h"
#include "core/target/snapshot.h"

void put_text(json_t *object, const char *key, const char *text);
void put_number(json_t *object, const char *key, uint64_t number);
void put_address(json_t *object, const char *key, uint64_t address);
void put_flag(json_t *object, const char *key, bool flag);
void put_dim3(json_t *object, const char *key, Dim3 value);
/* Each returns what it added. */
json_t *put_array(json_t *object, const char *key);
json_t *put_object(json_t *object, const char *key);
json_t *append_object(json_t *array);
void append_text(json_t *array, const char *text);
json_t *dim3_json(Dim3 value);

/* `file` and `line`, if there is one. */
void put_line(json_t *object, Line line);
/* `block` and `thread`. */
void put_thread(json_t *object, const Grid *grid, ThreadId thread);

/* Each writes one line of standard output, at once. */
void print_json_line(const json_t *object);
void print_json_failure(const char *command, const char *error);
