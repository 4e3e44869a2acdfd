#include "views/highlight.h"

#include <ctype.h>

#include "core/base/text.h"

/* Text that may run over several lines. */
typedef struct {
    const char *begin, *end;
    Ink ink;
} Passage;

struct Language {
    const char *line_comment;
    char directive;                     /* begins a word of the preprocessor, or a decorator */
    const char *keywords, *types, *gpu; /* each word has a space on both sides */
    Passage passages[2];
};

static const Language cuda = {
    "//",
    '#',
    " if else for while do switch case default break continue return goto struct class union enum namespace "
    "template typename typedef using const constexpr static extern volatile inline sizeof new delete this "
    "true "
    "false nullptr public private protected virtual operator asm static_cast reinterpret_cast const_cast ",
    " void bool char short int long float double signed unsigned auto size_t dim3 uint3 half float2 float3 "
    "float4 int2 int3 int4 double2 uchar4 int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t ",
    " threadIdx blockIdx blockDim gridDim warpSize ",
    {{"/*", "*/", INK_COMMENT}, {"R\"(", ")\"", INK_STRING}},
};

static const Language python = {
    "#",
    '@',
    " if elif else for while in is not and or def class return yield lambda import from as with try except "
    "finally raise assert break continue pass del global nonlocal async await None True False ",
    " bool int float complex str range len int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 "
    "bfloat16 "
    "float32 float64 constexpr ",
    " cuda tl threadIdx blockIdx blockDim gridDim syncthreads program_id ",
    {{"\"\"\"", "\"\"\"", INK_STRING}, {"'''", "'''", INK_STRING}},
};

const Language *language_of(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && strcasecmp(suffix, ".py") == 0 ? &python : &cuda;
}

static bool is_among(const char *words, const char *word, size_t length)
{
    for (const char *at = words; at[1]; at = strchr(at + 1, ' '))
        if (strncmp(at + 1, word, length) == 0 && at[length + 1] == ' ')
            return true;
    return false;
}

static Ink word_ink(const Language *language, const char *word, size_t length)
{
    if (isdigit((unsigned char)*word))
        return INK_NUMBER;
    if (*word == language->directive || is_among(language->keywords, word, length))
        return INK_KEYWORD;
    if ((language == &cuda && starts_with(word, "__")) || starts_with(word, "atomic") ||
        is_among(language->gpu, word, length))
        return INK_CUDA;
    return is_among(language->types, word, length) ? INK_TYPE : INK_PLAIN;
}

static size_t token_length(const char *at, bool is_number)
{
    size_t length = 1;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' ||
           (is_number && (at[length] == '.' || at[length] == '\'')))
        length++;
    return length;
}

static size_t quoted_length(const char *at)
{
    size_t length = 1;
    while (at[length] && at[length] != *at)
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] != '\0');
}

/* 1 + its index, or 0. */
static uint8_t passage_at(const Language *language, const char *at)
{
    for (size_t i = 0; i < COUNT(language->passages); i++)
        if (*at == *language->passages[i].begin && starts_with(at, language->passages[i].begin))
            return (uint8_t)(i + 1);
    return 0;
}

uint8_t highlight(const Language *language, const char *line, uint8_t open, uint8_t *inks)
{
    for (const char *at = line; *at;) {
        size_t length = 1;
        Ink ink = INK_PLAIN;
        bool continues = open;
        if (continues || (open = passage_at(language, at))) {
            const Passage *passage = &language->passages[open - 1];
            const char *end = strstr(at + (continues ? 0 : strlen(passage->begin)), passage->end);
            length = end ? (size_t)(end - at) + strlen(passage->end) : strlen(at);
            ink = passage->ink;
            open = end ? 0 : open;
        } else if (starts_with(at, language->line_comment)) {
            length = strlen(at);
            ink = INK_COMMENT;
        } else if (*at == '"' || *at == '\'') {
            length = quoted_length(at);
            ink = INK_STRING;
        } else if (isalnum((unsigned char)*at) || *at == '_' || *at == language->directive) {
            length = token_length(at, isdigit((unsigned char)*at));
            ink = inks ? word_ink(language, at, length) : INK_PLAIN;
        }
        if (inks)
            memset(inks + (at - line), (int)ink, length);
        at += length;
    }
    return open;
}
