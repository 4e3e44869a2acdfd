#include "views/highlight.h"

#include <ctype.h>

#include "core/base/text.h"

static const struct {
    Ink ink;
    const char *words;
} vocabulary[] = {
    {INK_KEYWORD, " if else for while do switch case default break continue return goto struct class union "
                  "enum namespace template typename typedef using "
                  "const constexpr static extern volatile inline sizeof new delete this true false nullptr "
                  "public private protected virtual operator asm "
                  "static_cast reinterpret_cast const_cast "},
    {INK_TYPE, " void bool char short int long float double signed unsigned auto size_t dim3 uint3 half "
               "float2 float3 float4 int2 int3 int4 double2 uchar4 "
               "int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t "},
    {INK_CUDA, " threadIdx blockIdx blockDim gridDim warpSize "},
};

static Ink word_ink(const char *word, size_t length)
{
    if (starts_with(word, "__") || starts_with(word, "atomic"))
        return INK_CUDA;
    for (size_t i = 0; i < COUNT(vocabulary); i++)
        for (const char *at = vocabulary[i].words; at[1]; at = strchr(at + 1, ' '))
            if (strncmp(at + 1, word, length) == 0 && at[length + 1] == ' ')
                return vocabulary[i].ink;
    return INK_PLAIN;
}

static size_t word_length(const char *at, bool is_number)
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

bool highlight(const char *line, bool in_comment, uint8_t *inks)
{
    for (const char *at = line; *at;) {
        size_t length = 1;
        Ink ink = INK_COMMENT;
        if (in_comment || starts_with(at, "/*")) {
            const char *end = strstr(at + (in_comment ? 0 : 2), "*/");
            length = end ? (size_t)(end - at) + 2 : strlen(at);
            in_comment = !end;
        } else if (starts_with(at, "//")) {
            length = strlen(at);
        } else if (*at == '"' || *at == '\'') {
            length = quoted_length(at);
            ink = INK_STRING;
        } else if (isalnum((unsigned char)*at) || *at == '_' || *at == '#') {
            length = word_length(at, isdigit((unsigned char)*at));
            ink = isdigit((unsigned char)*at) ? INK_NUMBER
                  : *at == '#'                ? INK_KEYWORD
                  : inks                      ? word_ink(at, length)
                                              : INK_PLAIN;
        } else {
            ink = INK_PLAIN;
        }
        if (inks)
            memset(inks + (at - line), (int)ink, length);
        at += length;
    }
    return in_comment;
}
