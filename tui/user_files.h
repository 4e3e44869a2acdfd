/* The user's own files, in the folders that the XDG specification names. */
#pragma once

#include "core/base/bytes.h"
#include "core/base/error.h"

/* Each returns a malloc'ed path, or NULL for a user with no home. */
char *config_path(const char *name);
char *state_path(const char *name);
/* Likewise, from the folder that warpsight itself is in, so that an installation can be moved. */
char *installed_path(const char *relative);

/* Calls back with each line that is neither blank nor a comment, less any comment at its end, which is passed
 * apart. What it rejects is added to the complaints with the file's name and the line's number. */
typedef bool LineTaker(void *owner, const char *line, const char *comment, Error *error);
void take_each_line(Reader contents, const char *name, LineTaker *take, void *owner, Texts *complaints);
/* False if there is no such file, which is no complaint. */
bool take_user_file(const char *path, LineTaker *take, void *owner, Texts *complaints);

/* Makes the file's folder, and has other warpsights wait until it is unlocked, if the file system can. */
int lock_user_file(const char *path);
void unlock_user_file(int lock);
/* All or nothing, readable by the user alone. For a file that is locked. */
bool write_user_file(const char *path, const char *text, Error *error);
