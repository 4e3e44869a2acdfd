/* Several core dumps as the ranks of one job. */
#pragma once

#include "core/target/target.h"

/* Also in a build that cannot open one. */
bool dump_recognises(Reader file);
/* The ranks are numbered in the order of the paths. */
Target *dump_set_open(const Texts *paths, Error *error);
