#include "core/control/coordinates.h"

#include "core/base/text.h"

bool take_dim3(const char **text, Dim3 *value)
{
    uint64_t parts[3] = {0};
    bool bracketed = **text == '(';
    const char *at = skip_space(*text + bracketed);
    for (size_t i = 0;; at = skip_space(at + 1)) {
        if (!take_number(&at, &parts[i]) || parts[i] > UINT32_MAX)
            return false;
        if (++i == 3 || *at != ',')
            break;
    }
    *value = (Dim3){(uint32_t)parts[0], (uint32_t)parts[1], (uint32_t)parts[2]};
    if (bracketed && *at != ')')
        return false;
    *text = skip_space(at + bracketed);
    return true;
}
