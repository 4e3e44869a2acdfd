/* `warpsight check`: the debugger, with `check` as its first command. */
#include <unistd.h>

#include "core/base/search_path.h"
#include "core/base/text.h"
#include "core/control/checker.h"
#include "tui/front.h"
#include "tui/subcommands.h"

static bool is_misspelled_tool(const char *word)
{
    char *path = find_program(word);
    bool is_near = false;
    for (const char *const *tool = checker_tools; *tool; tool++)
        is_near |= text_distance(word, *tool) <= 3 && access(path, F_OK) != 0;
    free(path);
    return is_near;
}

static bool takes_value(const char *option)
{
    option += strspn(option, "-");
    return strcmp(option, "ex") == 0 || strcmp(option, "x") == 0 || strcmp(option, "d") == 0 ||
           strcmp(option, "host") == 0;
}

int check_main(int count, char **arguments)
{
    const char *tool = "", *from = "";
    LIST(char *) words = {0};
    list_push(&words, arguments[0]);
    if (!isatty(STDOUT_FILENO))
        list_push(&words, "--batch");
    int next = 1;
    for (; next + 1 < count && strcmp(arguments[next], "--") != 0 &&
           (*arguments[next] == '-' || checker_tool_named(arguments[next]));
         next++) {
        if (checker_tool_named(arguments[next])) {
            tool = checker_tool_named(arguments[next]);
        } else if (starts_with(arguments[next], "--from=")) {
            from = arguments[next] + strlen("--from=");
        } else if (strcmp(arguments[next], "--from") == 0) {
            from = arguments[++next];
        } else if (starts_with(arguments[next], "--tool")) { /* as the sanitizer spells it */
            const char *joined = strchr(arguments[next], '=');
            tool = checker_tool_named(joined ? joined + 1 : arguments[++next]);
            if (!tool)
                usage_error(CHECKER_TOOLS_ARE);
        } else {
            list_push(&words, arguments[next]);
            if (takes_value(arguments[next]))
                list_push(&words, arguments[++next]);
        }
    }
    if (next >= count || (next + 1 == count && checker_tool_named(arguments[next])))
        usage_error("name the CUDA program to check, or just a saved report");
    if (next + 1 == count && strcmp(arguments[next], "--from") == 0)
        usage_error("--from needs an argument");
    if (next + 1 < count && is_misspelled_tool(arguments[next]))
        usage_error(CHECKER_TOOLS_ARE);
    while (next <= count)
        list_push(&words, arguments[next++]);
    Options options = options_parse((int)words.count - 1, words.at);
    char *command = *from                                     ? formatted("check from %s", from)
                    : checker_recognises(options.operands[0]) ? formatted("info findings")
                                                              : formatted("check %s", tool);
    list_push(&options.scripts, {0});
    memmove(options.scripts.at + 1, options.scripts.at, (options.scripts.count - 1) * sizeof(Script));
    options.scripts.at[0] = (Script){command, false};
    int status = front_run(&options);
    options_free(&options);
    list_free(&words);
    free(command);
    return status;
}
