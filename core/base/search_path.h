/* Finds a program by its name. */
#pragma once

/* As gdb looks: in the current folder, then on the PATH. The name itself if it is in neither. Free it. */
char *find_program(const char *name);
/* The first executable of this name in a list of folders such as PATH, or NULL. Free it. */
char *search_folders(const char *folders, const char *name);
