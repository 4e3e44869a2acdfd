/* Stands in for libFuzzer in a build without it: runs each file that is named, once. */
#include "tests/fuzz/harness.h"

bool __real_map_file(const char *path, Reader *contents); // NOLINT: the linker's name

int main(int count, char **arguments)
{
    LLVMFuzzerInitialize(&count, &arguments);
    for (int i = 1; i < count; i++) {
        Reader input;
        fprintf(stderr, "Running: %s\n", arguments[i]);
        if (!__real_map_file(arguments[i], &input))
            return 1;
        LLVMFuzzerTestOneInput(input.at, reader_left(&input));
    }
    return 0;
}
