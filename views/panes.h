/* Every pane, in the order that Tab takes them. */
#pragma once

#include <stdint.h>

#define EACH_PANE(ROW)                                                                                       \
    ROW(PANE_SOURCE, source_view)                                                                            \
    ROW(PANE_RANKS, ranks_view)                                                                              \
    ROW(PANE_GRID, grid_view)                                                                                \
    ROW(PANE_BLOCK, block_view)                                                                              \
    ROW(PANE_VARIABLES, variables_view)                                                                      \
    ROW(PANE_STACK, stack_view)                                                                              \
    ROW(PANE_TABLE, table_view)                                                                              \
    ROW(PANE_MEMORY, memory_view)                                                                            \
    ROW(PANE_ACCESS, access_view)                                                                            \
    ROW(PANE_FINDINGS, findings_view)                                                                        \
    ROW(PANE_SASS, sass_view)                                                                                \
    ROW(PANE_REGISTERS, registers_view)                                                                      \
    ROW(PANE_TIMELINE, timeline_view)                                                                        \
    ROW(PANE_CONSOLE, console_view)                                                                          \
    ROW(PANE_OUTPUT, output_view)

#define PANE_NAME(pane, view) pane,
typedef enum { EACH_PANE(PANE_NAME) PANE_COUNT } Pane;

/* A set of them. */
typedef uint32_t Panes;
#define ONLY(pane) ((Panes)1 << (pane))
_Static_assert(PANE_COUNT < 32, "a bit for each");
