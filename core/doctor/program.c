/* Whether warpsight can get into a program, and where its device code is. */
#include <errno.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/child.h"
#include "core/base/search_path.h"
#include "core/base/text.h"
#include "core/doctor/fatbin.h"
#include "core/doctor/kernels.h"
#include "core/symbols/elf_header.h"

typedef enum { LINKED_STATICALLY, LINKED_DYNAMICALLY, LINKED_WITH_AUDITOR } Linking;

static bool names_auditor(Reader contents, const GElf_Phdr *dynamic)
{
    read_bytes(&contents, dynamic->p_offset);
    for (uint64_t tag; (tag = read_fixed(&contents, 8)) != DT_NULL; read_bytes(&contents, 8))
        if (tag == DT_AUDIT || tag == DT_DEPAUDIT)
            return true;
    return false;
}

static bool is_program(Reader contents, Linking *linking)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)contents.at, reader_left(&contents));
    GElf_Ehdr header = {0};
    GElf_Phdr segment;
    bool is_dynamic = false, is_audited = false;
    for (int i = 0; gelf_getehdr(elf, &header) && gelf_getphdr(elf, i, &segment); i++) {
        is_dynamic |= segment.p_type == PT_INTERP;
        is_audited |= segment.p_type == PT_DYNAMIC && names_auditor(contents, &segment);
    }
    elf_end(elf);
    *linking = !is_dynamic ? LINKED_STATICALLY : is_audited ? LINKED_WITH_AUDITOR : LINKED_DYNAMICALLY;
    return header.e_machine != CUBIN_MACHINE && (header.e_type == ET_EXEC || is_dynamic);
}

/* They are huge, and have no debug information. */
static bool is_vendors(const char *name)
{
    static const char *const prefixes[] = {"libcuda.",     "libcudart",  "libcublas",   "libcudnn",
                                           "libcufft",     "libcurand",  "libcusolver", "libcusparse",
                                           "libcutensor",  "libnccl",    "libnpp",      "libnvrtc",
                                           "libnvJitLink", "libnvshmem", "libtorch",    NULL};
    return starts_with_any(name, prefixes);
}

static void survey_library(Survey *survey, const char *name, const char *path)
{
    Reader contents;
    if (strcmp(path, "not found") == 0 && strcmp(name, "libcuda.so.1") != 0)
        checkup_add(survey->checkup, GRADE_FAILURE, "program", "add its folder to LD_LIBRARY_PATH",
                    "the library %s is not found, so the program cannot start", name);
    if (is_vendors(name) || !map_file(path, &contents))
        return;
    survey_file(survey, path, contents);
    unmap_file(contents);
}

/* Each of ldd's lines is `NAME => PATH (ADDRESS)`, `NAME => not found`, or `PATH (ADDRESS)` for a library
 * that was linked by its path. */
static void survey_libraries(Survey *survey, const char *path)
{
    Buffer output = {0};
    child_output((const char *[]){"ldd", "--", path, NULL}, 10000, &output);
    for (char *rest = output.at, *line; (line = strsep(&rest, "\n"));) {
        char *arrow = strstr(line, " => "), *address = strstr(line, " (0x");
        if (address)
            *address = '\0';
        if (arrow)
            *arrow = '\0';
        const char *name = skip_space(line);
        if (arrow || strchr(name, '/'))
            survey_library(survey, base_name(name), arrow ? arrow + strlen(" => ") : name);
    }
    list_free(&output);
}

static void check_start(Survey *survey, const char *path, Linking linking)
{
    Checkup *checkup = survey->checkup;
    struct stat status = {0};
    stat(path, &status);
    if (access(path, X_OK) != 0)
        checkup_add(checkup, GRADE_FAILURE, "program", "use chmod +x", "%s is not executable", path);
    else if (linking == LINKED_STATICALLY)
        checkup_add(checkup, GRADE_FAILURE, "program", "link it without -static",
                    "%s is linked statically, so warpsight cannot preload its agent", path);
    else if (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
             ((status.st_mode & S_ISGID) && status.st_gid != getgid()))
        checkup_add(checkup, GRADE_FAILURE, "program", "debug a copy without that bit",
                    "%s is setuid or setgid, so warpsight cannot preload its agent", path);
    if (linking == LINKED_WITH_AUDITOR)
        checkup_add(
            checkup, GRADE_WARNING, "program", "give the doctor each library that has kernels, by name",
            "%s names an audit library, which ldd would run, so its libraries were not looked at", path);
    else if (linking == LINKED_DYNAMICALLY)
        survey_libraries(survey, path);
}

static void advise_python(Checkup *checkup)
{
    checkup_add(
        checkup, GRADE_OK, "program", NULL,
        "Python makes its kernels as it runs, so they cannot be checked here. Numba needs "
        "@cuda.jit(debug=True, opt=False); Triton has lines by itself; CuPy needs options=('-G',); a "
        "PyTorch extension needs -G among nvcc's flags, and `warpsight doctor EXTENSION.so` checks it");
    const char *triton = getenv("TRITON_DISABLE_LINE_INFO");
    if (triton && *triton && strcmp(triton, "0") != 0)
        checkup_add(checkup, GRADE_WARNING, "debug info", "unset it",
                    "TRITON_DISABLE_LINE_INFO leaves Triton's kernels without lines");
    static const char *const simulators[] = {"TRITON_INTERPRET", "NUMBA_ENABLE_CUDASIM"};
    for (size_t i = 0; i < COUNT(simulators); i++) {
        const char *value = getenv(simulators[i]);
        if (value && strcmp(value, "1") == 0)
            checkup_add(checkup, GRADE_FAILURE, "program", "unset it", "%s=1 runs the kernels on the CPU",
                        simulators[i]);
    }
}

static bool is_python(const char *path, Reader contents)
{
    const char *suffix = strrchr(path, '.');
    const uint8_t *end = memchr(contents.at, '\n', reader_left(&contents));
    return starts_with(base_name(path), "python") || strcmp(base_name(path), "torchrun") == 0 ||
           (suffix && strcmp(suffix, ".py") == 0) ||
           (end && *contents.at == '#' && memmem(contents.at, (size_t)(end - contents.at), "python", 6));
}

/* Returns whether it had anything to say. */
static bool check_file(Survey *survey, const char *path, Reader contents)
{
    Linking linking;
    if (reader_left(&contents) && is_python(path, contents)) {
        advise_python(survey->checkup);
        return true;
    }
    if (elf_header(contents).e_type == ET_CORE) {
        checkup_add(survey->checkup, GRADE_FAILURE, "program",
                    "give the program that left it; `warpsight FILE` opens a GPU's dump", "%s is a core dump",
                    path);
        return true;
    }
    sources_set_origin(survey->sources, path);
    if (reader_starts_with(contents, ELFMAG) || is_fatbin(contents))
        survey_file(survey, path, contents);
    if (reader_starts_with(contents, ELFMAG) && is_program(contents, &linking))
        check_start(survey, path, linking);
    return survey->builds.count;
}

/* A launcher such as mpirun has no kernels, so its arguments are tried in turn. */
void check_program(Checkup *checkup, Sources *sources, char *const arguments[])
{
    Survey survey = {.checkup = checkup, .sources = sources};
    bool done = false, is_code = false;
    for (size_t i = 0; arguments[i] && !done; i++) {
        char *path = find_program(arguments[i]);
        Reader contents;
        if (map_file(path, &contents)) {
            is_code |= reader_starts_with(contents, ELFMAG) || reader_starts_with(contents, "#!") ||
                       is_fatbin(contents);
            done = check_file(&survey, path, contents);
            unmap_file(contents);
        } else if (i == 0) {
            checkup_add(checkup, GRADE_FAILURE, "program",
                        "give the path of the program that you would debug", "cannot open %s: %s", path,
                        errno == ESPIPE ? "not a regular file" : strerror(errno));
            done = true;
        }
        free(path);
    }
    if (!done && !is_code)
        checkup_add(checkup, GRADE_FAILURE, "program",
                    "give a program, a library or a cubin; source code is built with `nvcc -g -G`",
                    "%s is not a program", arguments[0]);
    else if (!done)
        checkup_add(
            checkup, GRADE_WARNING, "program",
            "if it starts another program or loads a library, run the doctor on that; kernels made by NVRTC "
            "need its option -G",
            "%s holds no kernel, nor does a library that it is linked with, NVIDIA's aside", arguments[0]);
    survey_finish(&survey);
}
