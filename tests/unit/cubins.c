#include "tests/unit/unit.h"

#include "core/base/text.h"
#include "core/symbols/names.h"
#include "tests/unit/cubins.h"

bool next_architecture(unsigned *sm)
{
    static const unsigned architectures[] = {75, 86, 89, 90, 100, 120};
    for (size_t i = 0; i < COUNT(architectures); i++) {
        if (architectures[i] > *sm) {
            *sm = architectures[i];
            return true;
        }
    }
    return false;
}

static Reader contents_of(char *path)
{
    Reader contents;
    check(map_file(path, &contents), "%s can be read", path);
    free(path);
    return contents;
}

Reader built_file(const char *build, unsigned sm, const char *suffix)
{
    return contents_of(formatted(CUBIN_FOLDER "/%s-%u.%s", build, sm, suffix));
}

Image *cubin_open(const char *build, unsigned sm)
{
    Error error;
    Reader file = built_file(build, sm, "cubin");
    Image *image = image_open(duplicate(file.at, reader_left(&file)), reader_left(&file), &error);
    unmap_file(file);
    check(image, "%s", error.text);
    EACH (function, &image->functions)
        function->address = 0x7f0000000000 + ((uint64_t)function->section << 20);
    return image;
}

Function *function_named(Image *image, const char *name)
{
    Function *found = NULL;
    EACH (function, &image->functions)
        if (strcmp(name_for_display(function->symbol), name) == 0)
            found = function;
    check(found, "function %s on sm_%u", name, image->architecture);
    return found;
}

uint32_t marked_line(const char *program, const char *mark)
{
    static const char *latest;
    static Texts lines;
    if (latest != intern(program)) {
        Reader file = contents_of(formatted("tests/programs/%s.cu", program));
        texts_free(&lines);
        lines = text_lines(file);
        latest = intern(program);
        unmap_file(file);
    }
    uint32_t found = 0;
    EACH (line, &lines) {
        const char *at = strstr(*line, "// @");
        if (at && strcmp(at + strlen("// @"), mark) == 0)
            found = (uint32_t)(line - lines.at) + 1;
    }
    check(found, "@%s in %s.cu", mark, program);
    return found;
}

Code code_on_line(Function *function, uint32_t line)
{
    Code code = {function, 0};
    while (code.offset < function->size && site_at(code)->line.number != line)
        code.offset += INSTRUCTION_BYTES;
    check(code.offset < function->size, "line %u in %s", line, function->symbol);
    return code;
}
