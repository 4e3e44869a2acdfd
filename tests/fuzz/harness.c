#include "tests/fuzz/harness.h"

static const Harness *chosen;

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    static const Harness *const tables[] = {file_harnesses, section_harnesses, typed_harnesses,
                                            reply_harnesses, request_harnesses};
    const char *name = getenv("WARPSIGHT_HARNESS");
    for (size_t i = 0; name && i < COUNT(tables); i++)
        for (const Harness *harness = tables[i]; harness->name; harness++)
            if (strcmp(harness->name, name) == 0)
                chosen = harness;
    if (!chosen) {
        fputs("WARPSIGHT_HARNESS names no harness: use tests/fuzz/run\n", stderr);
        exit(2);
    }
    sandbox_enter();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    chosen->run(reader_of(bytes, size));
    return 0;
}
