/* The cubins that the build makes of tests/programs, opened as if the driver had loaded them. */
#pragma once

#include "core/symbols/sites.h"

/* Steps from 0 through each that they are built for: 75 for sm_75. False after the last. */
bool next_architecture(unsigned *sm);

/* `build` is "frames-debug" or the like, and `suffix` "cubin" or "sass". Unmap it afterwards. */
Reader built_file(const char *build, unsigned sm, const char *suffix);
/* Every function has an address. */
NEVER_NULL Image *cubin_open(const char *build, unsigned sm);
NEVER_NULL Function *function_named(Image *image, const char *name);
/* The line of tests/programs/PROGRAM.cu that ends in `// @MARK`. */
uint32_t marked_line(const char *program, const char *mark);
/* The function's first instruction on the line. */
Code code_on_line(Function *function, uint32_t line);
