/* The process that owns the CUDA debugger API. A driver call can block for good, so they are all made here,
 * where they can be killed. */
#pragma once

/* Serves requests on standard input until it closes. */
int engine_main(void);
