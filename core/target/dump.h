/* The back end for NVIDIA GPU core dumps. It needs no GPU and no driver, and cannot move. */
#pragma once

#include "core/target/target.h"

/* Takes over the mapping, on failure too. */
Target *dump_open(Reader file, const char *path, Error *error);
