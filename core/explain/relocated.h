/* The addresses that the driver writes into code and constant banks. An image's bytes lack them, but its
 * relocations and symbols tell. */
#pragma once

#include "core/symbols/sites.h"

/* The instruction's 32-bit immediate, as it runs. */
uint32_t relocated_immediate(Code code);
/* False unless the word at this offset is half of a symbol's address. */
bool relocated_constant(Image *image, unsigned bank, uint32_t offset, uint32_t *word);
