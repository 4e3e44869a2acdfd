/* Several core dumps as the ranks of one job. */
#pragma once

#include "core/target/target.h"

/* The ranks are numbered in the order of the paths. */
Target *dump_set_open(const Texts *paths, Error *error);
