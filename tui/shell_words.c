#include "tui/shell_words.h"

#include "core/base/text.h"
#include "tui/completion.h"
#include "tui/lessons.h"
#include "tui/options.h"
#include "tui/subcommands.h"

static void offer(const char *typed, const char *word, const char *meaning)
{
    if (starts_with(word, typed))
        printf("%s\t%s\n", word, meaning);
}

/* Takes the words. */
static void offer_all(const char *typed, Texts *words)
{
    EACH (word, words)
        offer(typed, *word, "");
    texts_free(words);
}

/* What the option takes, in capitals, from the table or the subcommand's summary of arguments. Empty for
 * nothing. */
static char *argument_of(const char *option, const OptionRow *rows, const Subcommand *subcommand)
{
    for (const OptionRow *row = rows; row && row->name; row++)
        if (strcmp(row->name, option) == 0)
            return formatted("%s", row->argument);
    const char *at = subcommand ? strstr(subcommand->arguments, option) : NULL;
    at = at && at[strlen(option)] == ' ' ? at + strlen(option) + 1 : "";
    return trimmed(at, strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
}

static void complete_value(const char *typed, const char *argument)
{
    Texts words = strcmp(argument, "LESSON") == 0 ? lesson_names() : (Texts){0};
    add_literal_words(&words, argument);
    if (!strstr(argument, "SETTING"))
        add_named_words(&words, argument);
    for (Setting setting = 0; strstr(argument, "SETTING") && setting < SETTING_COUNT; setting++)
        list_push(&words, formatted("%s=", setting_rows[setting].name));
    puts(strstr(argument, "FILE") ? "files" : strstr(argument, "DIR") ? "folders" : "nothing");
    offer_all(typed, &words);
}

static void complete_option(const char *typed, const OptionRow *rows, const Subcommand *subcommand)
{
    Texts words = {0};
    puts("nothing");
    for (const OptionRow *row = rows; row && row->name; row++)
        if (row->summary)
            offer(typed, row->name, row->summary);
    if (subcommand && !rows)
        add_literal_words(&words, subcommand->arguments);
    offer_all(typed, &words);
}

static void complete_operand(const char *typed, bool is_first, const Subcommand *subcommand)
{
    Texts words = {0};
    puts(!subcommand || strstr(subcommand->arguments, "PROGRAM") ? "programs"
         : strstr(subcommand->arguments, "PID")                  ? "processes"
         : strstr(subcommand->arguments, "FILE")                 ? "files"
                                                                 : "nothing");
    for (const Subcommand *row = subcommands; is_first && row->name; row++)
        offer(typed, row->name, row->summary);
    if (subcommand)
        add_literal_words(&words, subcommand->arguments);
    EACH (word, &words)
        if (**word != '-')
            offer(typed, *word, "");
    texts_free(&words);
}

void print_shell_words(int count, char **words)
{
    const char *typed = count ? words[count - 1] : "";
    const Subcommand *subcommand = count > 1 ? subcommand_named(words[0]) : NULL;
    const OptionRow *rows = subcommand ? subcommand->options : main_options;
    for (int i = subcommand != NULL; i < count - 1; i++) {
        if (*words[i] != '-' && !(subcommand && strstr(subcommand->arguments, words[i]))) {
            puts("files"); /* the program's own arguments */
            return;
        }
        char *argument = argument_of(words[i], rows, subcommand);
        bool is_value = *argument && ++i == count - 1;
        if (is_value && strcmp(words[i - 1], "--host") == 0)
            puts("hosts");
        else if (is_value)
            complete_value(typed, argument);
        free(argument);
        if (is_value)
            return;
    }
    if (*typed == '-')
        complete_option(typed, rows, subcommand);
    else
        complete_operand(typed, count <= 1, subcommand);
}
