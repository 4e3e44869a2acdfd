#include "core/control/foreign_files.h"

#include <fnmatch.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/symbols/elf_header.h"
#include "core/symbols/image.h"

/* By their first bytes. */
static const struct {
    const char *magic, *objection;
} foreign_files[] = {
    {"\3757zXZ", "is compressed: unpack it with `xz -dk` first"},
    {"\037\213", "is compressed: unpack it with `gunzip` first"},
    {"\050\265\057\375", "is compressed: unpack it with `zstd -d` first"},
    {"BZh", "is compressed: unpack it with `bunzip2` first"},
    {"\004\042\115\030", "is compressed: unpack it with `lz4 -d` first"},
    {"PK\003\004", "is an archive: unpack it with `unzip` first"},
    {"7z\274\257", "is an archive: unpack it with `7z x` first"},
    {"\120\355\125\272", "is a fat binary, which cannot run by itself: give the program that loads it"},
    {"version https://git-lfs", "is only a pointer of Git LFS: fetch the file with `git lfs pull`"},
    {"\211warpsight\n", "is a recording whose line ends were converted: copy it again, as a binary file"},
    {"\211warpsight\r\r", "is a recording whose line ends were converted: copy it again, as a binary file"},
    {"\211warp", "is a recording that is cut short or damaged: copy it again"},
};

static bool is_tar_archive(Reader file)
{
    enum { MAGIC_OFFSET = 257 };
    read_bytes(&file, MAGIC_OFFSET);
    return reader_starts_with(file, "ustar");
}

bool is_named_like_data(const char *path)
{
    static const char *const patterns[] = {"*.core", "*.nvcudmp", "*.cudacore", "*.rec", "core[._][0-9]*"};
    for (size_t i = 0; i < COUNT(patterns); i++)
        if (fnmatch(patterns[i], base_name(path), FNM_CASEFOLD) == 0)
            return true;
    return false;
}

const char *file_objection(Reader file, const char *path)
{
    const Elf64_Ehdr header = elf_header(file), *elf = &header;
    const char *suffix = strrchr(path, '.');
    if (!reader_left(&file))
        return "is empty: give a CUDA program, a GPU core dump or a recording";
    for (size_t i = 0; i < COUNT(foreign_files); i++)
        if (reader_starts_with(file, foreign_files[i].magic))
            return foreign_files[i].objection;
    if (is_tar_archive(file))
        return "is an archive: unpack it with `tar xf` first";
    if (reader_starts_with(file, ELFMAG) && reader_left(&file) < sizeof *elf)
        return "is cut short: copy or make it again";
    if (elf->e_type == ET_CORE)
        return "is a core dump of the CPU, not of a GPU: open it with gdb, or make a GPU dump with "
               "CUDA_ENABLE_COREDUMP_ON_EXCEPTION=1";
    if (elf->e_machine == CUBIN_MACHINE)
        return "is a cubin, which cannot run by itself: give the program that loads it";
    if (elf->e_type == ET_EXEC || elf->e_type == ET_DYN || reader_starts_with(file, "#!"))
        return is_named_like_data(path)  ? "is named like a dump or a recording, but is a program, so it was "
                                           "not run: rename it to debug it"
               : access(path, X_OK) == 0 ? NULL
                                         : "is not executable: use chmod +x";
    if (suffix && strcmp(suffix, ".cu") == 0)
        return "is source code: build it with `nvcc -g -G`, and give the program";
    return "is not a program, a GPU core dump or a recording: give one of those";
}
