/* `warpsight report`: the whole diagnosis at once, for a batch job or a bug report. */
#pragma once

int report_main(int count, char **arguments);
