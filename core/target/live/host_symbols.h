/* Names and lines for the engine's host stacks. Host code is gdb's job, so binutils' addr2line does the work;
 * without it a frame has only its module. */
#pragma once

#include "core/base/bytes.h"
#include "core/base/table.h"
#include "core/target/host.h"

/* A zeroed one is empty. */
typedef struct {
    const char *host; /* that has the files */
    Table places;
    LIST(struct HostPlace *) unread;
} HostSymbols;

/* Each takes one stack off the reader. Those that were previewed are looked up together. */
void host_symbols_preview(HostSymbols *symbols, Reader *in);
void host_symbols_read(HostSymbols *symbols, Reader *in, HostStack *stack);
void host_symbols_free(HostSymbols *symbols);
