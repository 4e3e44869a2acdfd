#include "core/eval/syntax.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>

#include "core/base/text.h"

enum { LONGEST_EXPRESSION = 4096, DEEPEST_NESTING = 200 };

typedef struct {
    Expression *expression;
    const char *at;
    Error *error;
    int depth;
} Parser;

bool expression_fail(Error *error, const char *text, size_t column, const char *format, ...)
{
    enum { SHOWN = 60 };
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    size_t first = column > SHOWN ? column - SHOWN : 0;
    return fail(error, "%s\n  %.*s\n  %*s^", message, 2 * SHOWN, text + first, (int)(column - first), "");
}

static size_t column_of(const Parser *parser)
{
    return (size_t)(parser->at - parser->expression->text);
}

static Node *complain(Parser *parser, const char *message)
{
    expression_fail(parser->error, parser->expression->text, column_of(parser), "%s", message);
    return NULL;
}

static Node *new_node(Parser *parser, NodeKind kind, size_t column, const Node *left)
{
    Node node = {.kind = kind, .column = column, .left = left};
    return arena_copy(&parser->expression->arena, &node, sizeof node);
}

static bool accept(Parser *parser, const char *token)
{
    if (!starts_with(parser->at, token))
        return false;
    parser->at = skip_space(parser->at + strlen(token));
    return true;
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

/* With its namespaces. */
static size_t name_length(const char *text)
{
    size_t length = 0;
    while (!isdigit((unsigned char)*text) &&
           (is_word_character(text[length]) || starts_with(text + length, "::")))
        length += text[length] == ':' ? 2 : 1;
    return length;
}

static const char *take_name(Parser *parser)
{
    size_t length = name_length(parser->at);
    const char *name = arena_format(&parser->expression->arena, "%.*s", (int)length, parser->at);
    parser->at = skip_space(parser->at + length);
    return length ? name : NULL;
}

/* Just past the bracket that closes the one at the start; NULL if none does. */
static const char *past_closing(const char *text, char open, char close)
{
    for (int depth = 0; *text; text++) {
        depth += (*text == open) - (*text == close);
        if (!depth)
            return text + 1;
    }
    return NULL;
}

static bool take_qualifier(const char **at, TypeName *name)
{
    static const struct {
        const char *word;
        Space space;
    } spaces[] = {{"@global", SPACE_GLOBAL}, {"@constant", SPACE_GLOBAL},     {"@shared", SPACE_SHARED},
                  {"@local", SPACE_LOCAL},   {"@parameter", SPACE_PARAMETER}, {"@generic", SPACE_GENERIC}};
    for (size_t i = 0; i < COUNT(spaces); i++) {
        if (take_word(at, spaces[i].word)) {
            name->space = spaces[i].space;
            return true;
        }
    }
    return take_word(at, "const") || take_word(at, "volatile") || take_word(at, "struct") ||
           take_word(at, "class") || take_word(at, "union") || take_word(at, "enum");
}

/* `long unsigned int` and its many other spellings, as type_builtin() knows them. */
static const char *take_integer_words(Arena *arena, const char **at, TypeName *name)
{
    const char *start = *at, *sign = "", *core = NULL;
    for (int longs = 0;;) {
        if (take_word(at, "unsigned"))
            sign = "unsigned ";
        else if (take_word(at, "long"))
            core = longs++ ? "long long" : "long";
        else if (take_word(at, "short"))
            core = "short";
        else if (take_word(at, "char"))
            core = "char";
        else if (take_word(at, "__int128"))
            core = "__int128";
        else if (!take_word(at, "int") && !take_word(at, "signed") &&
                 !(*at != start && take_qualifier(at, name)))
            break;
    }
    return *at == start ? NULL : arena_format(arena, "%s%s", sign, core ? core : "int");
}

bool type_name_parse(Arena *arena, const char *text, size_t length, TypeName *name)
{
    const char *at = skip_space(arena_format(arena, "%.*s", (int)length, text));
    *name = (TypeName){0};
    while (take_qualifier(&at, name))
        ;
    name->name = take_integer_words(arena, &at, name);
    if (!name->name) {
        const char *end = at + name_length(at);
        if (end > at && *end == '<')
            end = past_closing(end, '<', '>');
        if (!end || end == at)
            return false;
        name->name = arena_format(arena, "%.*s", (int)(end - at), at);
        at = skip_space(end);
    }
    while (*at == '*' || take_qualifier(&at, name)) {
        if (*at == '*') {
            name->stars++;
            at = skip_space(at + 1);
        }
    }
    return !*at;
}

static const Type *integer_type(uint64_t number, bool decimal, const char *suffix, size_t length)
{
    bool is_unsigned = memchr(suffix, 'u', length) || memchr(suffix, 'U', length);
    bool is_long = length > (size_t)is_unsigned;
    if (!is_long && number <= INT32_MAX && !is_unsigned)
        return &type_int;
    if (!is_long && number <= UINT32_MAX && (is_unsigned || !decimal))
        return &type_unsigned;
    return is_unsigned || number > INT64_MAX ? &type_unsigned_long : &type_long;
}

/* A copy in which the first number lacks the marks of `1'000'000`. */
static const char *without_separators(Arena *arena, const char *text)
{
    char *copy = arena_format(arena, "%s", text);
    for (char *at = copy; is_word_character(*at) || *at == '.'; at++)
        if (at[1] == '\'' && isxdigit((unsigned char)*at) && isxdigit((unsigned char)at[2]))
            memmove(at + 1, at + 2, strlen(at + 1));
    return copy;
}

static Node *parse_number(Parser *parser)
{
    Node *node = new_node(parser, NODE_NUMBER, column_of(parser), NULL);
    const char *start = without_separators(&parser->expression->arena, parser->at);
    bool binary = start[0] == '0' && tolower((unsigned char)start[1]) == 'b';
    char *end, *real_end;
    node->real = strtod(start, &real_end);
    errno = 0;
    node->integer = strtoull(start + (binary ? 2 : 0), &end, binary ? 2 : 0);
    if (real_end > end && strcspn(start, ".eEpP") < (size_t)(real_end - start)) {
        node->type = tolower((unsigned char)*real_end) == 'f' ? &type_float : &type_double;
        node->real = node->type == &type_float ? strtof(start, NULL) : node->real;
        end = real_end + (node->type == &type_float);
    } else if (errno) {
        return complain(parser, "this number is too large");
    } else {
        node->type = integer_type(node->integer, *start != '0', end, strspn(end, "uUlL"));
        end += strspn(end, "uUlL");
    }
    if (is_word_character(*end) || *end == '.')
        return complain(parser, "this is not a number");
    parser->at = skip_space(parser->at + strlen(parser->at) - strlen(end));
    return node;
}

static Node *parse_character(Parser *parser)
{
    static const char names[] = "abfnrtv\\'\"";
    Node *node = new_node(parser, NODE_NUMBER, column_of(parser), NULL);
    char *at = (char *)parser->at + 1;
    node->type = &type_char;
    if (*at != '\\')
        node->integer = *at ? (uint8_t)*at++ : 0;
    else if (*++at && strchr(names, *at))
        node->integer = (uint8_t) "\a\b\f\n\r\t\v\\'\""[strchr(names, *at++) - names];
    else
        node->integer = *at == 'x' ? strtoul(at + 1, &at, 16) : strtoul(at, &at, 8);
    if (*at != '\'')
        return complain(parser, "a character is written like 'a' or '\\n'");
    parser->at = skip_space(at + 1);
    return node;
}

static Node *parse_choice(Parser *parser);
static Node *parse_unary(Parser *parser);

static Node *expect(Parser *parser, Node *node, const char *token)
{
    if (node && !accept(parser, token))
        return complain(parser, arena_format(&parser->expression->arena, "expected `%s`", token));
    return node;
}

static Node *parse_call(Parser *parser, Node *node)
{
    node->kind = NODE_CALL;
    node->left = parse_choice(parser);
    if (node->left && accept(parser, ",") && !(node->right = parse_choice(parser)))
        return NULL;
    return expect(parser, node->left ? node : NULL, ")");
}

static Node *parse_primary(Parser *parser)
{
    if (isdigit((unsigned char)parser->at[0]) ||
        (parser->at[0] == '.' && isdigit((unsigned char)parser->at[1])))
        return parse_number(parser);
    if (*parser->at == '\'')
        return parse_character(parser);
    if (accept(parser, "("))
        return expect(parser, parse_choice(parser), ")");
    Node *node = new_node(parser, *parser->at == '$' ? NODE_REGISTER : NODE_NAME, column_of(parser), NULL);
    parser->at += node->kind == NODE_REGISTER;
    if (!(node->name = take_name(parser)))
        return complain(parser,
                        *parser->at ? "expected a name, a number or `(`" : "the expression ends too early");
    return node->kind == NODE_NAME && accept(parser, "(") ? parse_call(parser, node) : node;
}

/* Python's `a[y, x]` is `a[y][x]`, with a comma as the later index's operation. */
static Node *parse_indices(Parser *parser, size_t column, Node *node)
{
    for (int operation = 0; !operation || accept(parser, ","); operation = ',') {
        node = new_node(parser, NODE_INDEX, column, node);
        node->operation = operation;
        if (!(node->right = parse_choice(parser)))
            return NULL;
    }
    return expect(parser, node, "]");
}

static Node *parse_postfix(Parser *parser)
{
    Node *node = parse_primary(parser);
    while (node) {
        size_t column = column_of(parser);
        if (accept(parser, "[")) {
            node = parse_indices(parser, column, node);
        } else if (accept(parser, ".") || accept(parser, "->")) {
            node = new_node(parser, NODE_MEMBER, column_of(parser), node);
            node =
                (node->name = take_name(parser)) ? node : complain(parser, "expected the name of a member");
        } else {
            break;
        }
    }
    return node;
}

/* Returns what follows `(TYPE)`, if that could be what is here. */
static const char *peek_type(Parser *parser, TypeName *name)
{
    const char *end = *parser->at == '(' ? past_closing(parser->at, '(', ')') : NULL;
    if (end &&
        type_name_parse(&parser->expression->arena, parser->at + 1, (size_t)(end - parser->at) - 2, name))
        return skip_space(end);
    *name = (TypeName){0};
    return NULL;
}

/* `(a) - b` subtracts unless `a` is surely a type; `(a) b` can only be a cast. */
static bool is_cast(TypeName name, const char *after)
{
    bool operand_follows = is_word_character(*after) || (*after && strchr("($~'", *after)) ||
                           (after[0] == '!' && after[1] != '=');
    return operand_follows || name.stars || type_builtin(name.name);
}

static Node *parse_prefixed(Parser *parser)
{
    Node *node = new_node(parser, NODE_UNARY, column_of(parser), NULL);
    const char *after;
    if (starts_with(parser->at, "sizeof") && take_word(&parser->at, "sizeof")) {
        node->kind = NODE_SIZEOF;
        after = peek_type(parser, &node->type_name);
        if (after) { /* a lone name may yet prove to be a variable */
            parser->at = after;
            return node;
        }
    } else if (*parser->at && strchr("-+!~*&", *parser->at)) {
        node->operation = (uint8_t)*parser->at;
        parser->at = skip_space(parser->at + 1);
    } else if ((after = peek_type(parser, &node->type_name)) && is_cast(node->type_name, after)) {
        node->kind = NODE_CAST;
        parser->at = after;
    } else {
        return parse_postfix(parser);
    }
    return (node->left = parse_unary(parser)) ? node : NULL;
}

static Node *parse_unary(Parser *parser)
{
    Node *node = ++parser->depth > DEEPEST_NESTING ? complain(parser, "the expression is nested too deeply")
                                                   : parse_prefixed(parser);
    parser->depth--;
    return node;
}

/* Longer tokens come before their prefixes. `@` binds as it does in gdb. */
static const struct {
    const char *token;
    int precedence;
} operators[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7}, {"<<", 8},
                 {">>", 8}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},  {">", 7},  {"@", 9},
                 {"+", 10}, {"-", 10}, {"*", 11}, {"/", 11}, {"%", 11}};

static Node *parse_binary(Parser *parser, int weakest)
{
    Node *node = parse_unary(parser);
    while (node) {
        size_t i = 0;
        while (i < COUNT(operators) && !starts_with(parser->at, operators[i].token))
            i++;
        if (i == COUNT(operators) || operators[i].precedence < weakest)
            break;
        node = new_node(parser, NODE_BINARY, column_of(parser), node);
        node->operation = OPERATOR(operators[i].token[0], operators[i].token[1]);
        accept(parser, operators[i].token);
        if (!(node->right = parse_binary(parser, operators[i].precedence + 1)))
            return NULL;
    }
    return node;
}

static Node *parse_choice(Parser *parser)
{
    Node *node = parse_binary(parser, 1);
    size_t column = column_of(parser);
    if (!node || !accept(parser, "?"))
        return node;
    node = new_node(parser, NODE_CHOICE, column, node);
    bool whole =
        (node->right = expect(parser, parse_choice(parser), ":")) && (node->third = parse_choice(parser));
    return whole ? node : NULL;
}

Expression *expression_parse(const char *text, Error *error)
{
    if (strlen(text) > LONGEST_EXPRESSION) {
        (void)fail(error, "an expression may have at most %d characters", LONGEST_EXPRESSION);
        return NULL;
    }
    Expression *expression = NEW(Expression);
    expression->text = arena_format(&expression->arena, "%s", skip_space(text));
    Parser parser = {expression, expression->text, error, 0};
    expression->root = parse_choice(&parser);
    if (expression->root && *parser.at)
        expression->root = complain(&parser, *parser.at == '=' ? "`==` compares; to assign, use `set var`"
                                                               : "expected an operator");
    if (expression->root)
        return expression;
    expression_free(expression);
    return NULL;
}

void expression_free(Expression *expression)
{
    if (expression)
        arena_free(&expression->arena);
    free(expression);
}
