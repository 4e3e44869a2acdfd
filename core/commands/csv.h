/* A table of threads as CSV. */
#pragma once

#include "core/eval/inspection.h"

/* An absent value is an empty field. The caller checks the file for errors. */
void csv_write(FILE *file, const Columns *columns, TableRows rows);
