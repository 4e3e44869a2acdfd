/* The program's calls of the runtime and the driver that failed, whether or not it looked. */
#pragma once

#include "core/base/bytes.h"
#include "core/target/host.h"

typedef struct {
    ApiError error; /* with its own detail and stack */
    HostFrame caller;
    uint64_t times;
    uint64_t order; /* of its latest time, among all */
} LoggedError;

/* A zeroed one is empty. */
typedef struct {
    LIST(LoggedError) errors; /* one for each call site and code */
    uint64_t counted, dropped;
    bool catching;
} ApiLog;

/* NULL for a result that a correct program gets too, and once the log is full. */
const LoggedError *api_log_add(ApiLog *log, const ApiError *error);
void api_log_clear(ApiLog *log);

/* `calls.cu:38`, or failing that the function or the module. */
void describe_host_frame(const HostFrame *frame, Buffer *out);
/* `cudaMalloc failed at calls.cu:38 with cudaErrorMemoryAllocation (2): out of memory` */
void describe_api_error(const LoggedError *logged, Buffer *out);
/* Whether it only repeats a kernel's fault. */
bool api_error_is_echo(const ApiError *error);
/* The driver's own words and what it usually means, each on an indented line of its own. */
void explain_api_error(const ApiError *error, Buffer *out);
