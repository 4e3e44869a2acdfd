/* Commands that show the focus thread's values. */

#include "core/commands/answer.h"
#include "core/commands/query.h"
#include "core/eval/lookup.h"

static bool print(Session *session, const char *arguments, Answer *answer)
{
    char letter;
    Query query;
    if (!take_format(&arguments, &letter, answer) || !query_open(&query, session, arguments, answer))
        return false;
    put_text(answer->json, "type", type_name(&query.stack.arena, query.value.type));
    say(answer, "%s = ", arguments);
    put_value(answer->json, &answer->text, &query.context, query.value, letter);
    say(answer, "\n");
    query_close(&query);
    return true;
}

static bool show_type(Session *session, const char *arguments, const char *(*spell)(Arena *, const Type *),
                      Answer *answer)
{
    Query query;
    TypeName name;
    if (!session_context(session, &query.stack, &query.context, &answer->error))
        return false;
    bool is_name = type_name_parse(&query.stack.arena, arguments, strlen(arguments), &name);
    const Type *type = is_name && (name.stars || !lookup_value(&query.context, name.name, &query.value))
                           ? lookup_type(&query.context, name)
                           : NULL;
    if (!type) {
        query_close(&query);
        if (!query_open(&query, session, arguments, answer))
            return false;
        type = query.value.type;
    }
    const char *text = spell(&query.stack.arena, type);
    put_text(answer->json, "type", text);
    say(answer, "type = %s\n", text);
    query_close(&query);
    return true;
}

static bool ptype(Session *session, const char *arguments, Answer *answer)
{
    return show_type(session, arguments, type_definition, answer);
}

static bool whatis(Session *session, const char *arguments, Answer *answer)
{
    return show_type(session, arguments, type_name, answer);
}

static bool list_variables(Session *session, bool parameters, Answer *answer)
{
    Stack stack;
    Context context;
    if (!session_context(session, &stack, &context, &answer->error))
        return false;
    Variables variables = lookup_variables(&context.frame);
    json_t *array = put_array(answer->json, "variables");
    EACH (each, &variables) {
        Variable *variable = *each;
        if (variable->is_parameter != parameters)
            continue;
        json_t *object = append_object(array);
        put_text(object, "name", variable->name);
        put_text(object, "type", type_name(&stack.arena, variable->type));
        say(answer, "%s = ", variable->name);
        put_value(object, &answer->text, &context, value_of_variable(&context, variable), 0);
        say(answer, "\n");
    }
    bool known =
        frame_scope(&context.frame) ||
        refuse(answer, "%s has no debug information for variables: %s", frame_function(&context.frame),
               code_remedy(context.frame.code, "rebuild with nvcc -G"));
    if (known && !json_array_size(array))
        say(answer, "no %s\n", parameters ? "arguments" : "locals");
    list_free(&variables);
    stack_close(&stack);
    return known;
}

static bool info_locals(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    return list_variables(session, false, answer);
}

static bool info_args(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    return list_variables(session, true, answer);
}

const Command value_commands[] = {
    {"print", "p", "[/FORMAT] EXPR", "show a C expression's value; formats are x, d, u, o, t, c, f, a and z",
     print, false},
    {"info locals", "", "", "show the frame's local variables", info_locals, false},
    {"info args", "", "", "show the frame's parameters", info_args, false},
    {"ptype", "", "EXPR|TYPE", "show a type with its members", ptype, false},
    {"whatis", "", "EXPR|TYPE", "show a type's name", whatis, false},
    {0},
};
