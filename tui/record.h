/* `warpsight record`. */
#pragma once

/* The arguments begin with the word `record`. Returns the exit status. */
int record_main(int count, char **arguments);
