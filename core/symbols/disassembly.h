/* A function's instructions as text. NVIDIA's nvdisasm makes it, once for each function that is asked for. */
#pragma once

#include "core/symbols/sites.h"

#define INSTALL_NVDISASM "install the CUDA toolkit's nvdisasm, and put its folder on the PATH"

/* The tool's path, on the PATH or in the toolkit's usual place; NULL when there is none. Free it. */
char *nvdisasm_find(void);
/* Takes about half a second the first time. */
bool disassemble(Function *function, Error *error);
/* Of a function that has been disassembled. It lasts as long as the image. */
const char *instruction_text(Code code);
