/* The hardware's exceptions, by their CUDBGException_t, in plain words. */
#pragma once

#include <stdint.h>

const char *exception_name(uint32_t exception);
