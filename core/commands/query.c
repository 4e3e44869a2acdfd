#include "core/commands/query.h"

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/eval/evaluate.h"
#include "core/eval/format.h"

bool query_open(Query *query, Session *session, const char *text, Answer *answer)
{
    if (!*text)
        return refuse(answer, "give an expression, such as a variable's name");
    Expression *expression = expression_parse(text, &answer->error);
    bool opened = expression && session_context(session, &query->stack, &query->context, &answer->error);
    bool evaluated = opened && evaluate(&query->context, expression, &query->value, &answer->error);
    if (opened && !evaluated)
        query_close(query);
    expression_free(expression);
    return evaluated;
}

void query_close(Query *query)
{
    stack_close(&query->stack);
}

Texts split_at_commas(const char *text)
{
    Texts parts = {0};
    int depth = 0;
    for (const char *at = text;; at++) {
        if (at[0] == '\'' && at[1] && at[2] == '\'')
            at += 2;
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (*at && (*at != ',' || depth))
            continue;
        list_push(&parts, trimmed(text, (size_t)(at - text)));
        if (!*at)
            return parts;
        text = at + 1;
    }
}

bool take_format(const char **arguments, char *letter, Answer *answer)
{
    *letter = 0;
    if (**arguments != '/')
        return true;
    size_t length = strcspn(*arguments, " \t");
    if (length != 2 || !is_format_letter((*arguments)[1]))
        return refuse(answer, "no format `%.*s`: there are /x, /d, /u, /o, /t, /c, /f, /a and /z",
                      (int)length, *arguments);
    *letter = (*arguments)[1];
    *arguments = skip_space(*arguments + length);
    return true;
}
