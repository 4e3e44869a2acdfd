/* Commands that move the program. */
#include <wordexp.h>

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/outcome.h"
#include "core/eval/arithmetic.h"

/* Quotes, variables and patterns work as in a shell, but no shell runs. */
static bool split_words(const char *text, Texts *words, Answer *answer)
{
    wordexp_t expansion;
    if (wordexp(text, &expansion, WRDE_NOCMD) != 0)
        return refuse(
            answer, "cannot read the arguments `%s`: check the quotes, and quote any of | & ; < > ( ) { } `",
            text);
    for (size_t i = 0; i < expansion.we_wordc; i++)
        list_push(words, formatted("%s", expansion.we_wordv[i]));
    wordfree(&expansion);
    return true;
}

static size_t before_redirection(const char *text)
{
    size_t at = 0;
    for (char quote = 0; text[at] && (quote || text[at] != '<'); at++) {
        if (text[at] == '\\' && text[at + 1] && quote != '\'')
            at++;
        else if (quote ? text[at] == quote : text[at] == '"' || text[at] == '\'')
            quote = (char)(quote ? 0 : text[at]);
    }
    return at;
}

static bool set_arguments(Session *session, const char *arguments, Answer *answer)
{
    size_t length = before_redirection(arguments);
    char *own = trimmed(arguments, length);
    Texts words = {0}, input = {0};
    bool valid =
        split_words(own, &words, answer) &&
        (!arguments[length] || (split_words(arguments + length + 1, &input, answer) &&
                                (input.count == 1 || refuse(answer, "`<` takes one file, and comes last"))));
    if (valid) {
        Texts old = session->launch.arguments;
        session->launch.arguments = words;
        words = old;
        free(session->launch.input_file);
        session->launch.input_file = input.count ? formatted("%s", input.at[0]) : NULL;
    }
    texts_free(&words);
    texts_free(&input);
    free(own);
    return valid;
}

static bool move_and_answer(Session *session, Move move, Answer *answer)
{
    if (!session_move(session, move, &answer->error))
        return false;
    answer_outcome(session, answer);
    return true;
}

static bool run(Session *session, const char *arguments, Answer *answer)
{
    return (!*arguments || set_arguments(session, arguments, answer)) &&
           move_and_answer(session, (Move){.kind = MOVE_START}, answer);
}

static bool start(Session *session, const char *arguments, Answer *answer)
{
    Breakpoints *breakpoints = &session->breakpoints;
    breakpoints_add(breakpoints, (Spec){.kind = SPEC_ANY_KERNEL}, "any kernel", NULL)->temporary = true;
    bool started = run(session, arguments, answer);
    if (breakpoints_find(breakpoints, 0))
        breakpoints_delete(breakpoints, breakpoints_find(breakpoints, 0));
    return started;
}

bool answer_moves(Session *session, Move move, const char *arguments, Answer *answer)
{
    uint64_t times = 1;
    if (*arguments && (!take_number(&arguments, &times) || *arguments || !times))
        return refuse(answer, "the argument is how many times, as in `next 3`");
    for (; times > 1; times--) {
        if (!session_move(session, move, &answer->error))
            return false;
        if (session->outcome.reason != (move.kind == MOVE_CONTINUE ? STOP_BREAKPOINT : STOP_STEP) ||
            session->outcome.thread_exited) {
            answer_outcome(session, answer);
            return true;
        }
    }
    return move_and_answer(session, move, answer);
}

static bool resume(Session *session, const char *arguments, Answer *answer)
{
    return answer_moves(session, (Move){.kind = MOVE_CONTINUE}, arguments, answer);
}

static bool next(Session *session, const char *arguments, Answer *answer)
{
    return answer_moves(session, (Move){.kind = MOVE_NEXT}, arguments, answer);
}

static bool step(Session *session, const char *arguments, Answer *answer)
{
    return answer_moves(session, (Move){.kind = MOVE_STEP}, arguments, answer);
}

static bool step_instruction(Session *session, const char *arguments, Answer *answer)
{
    if (!answer_moves(session, (Move){.kind = MOVE_INSTRUCTION}, arguments, answer))
        return false;
    Thread thread = session_thread(session);
    if (thread.warp) {
        uint32_t offset = target_code(session->target, thread_pc(thread)).offset;
        put_number(answer->json, "offset", offset);
        say(answer, "at offset 0x%x\n", offset);
    }
    return true;
}

static bool until(Session *session, const char *arguments, Answer *answer)
{
    Move move = {.kind = MOVE_UNTIL};
    if (*arguments && session->target->ops->move) {
        Spec spec;
        if (!session_need_thread(session, &answer->error) ||
            !spec_parse(&spec, arguments, session_line(session), &answer->error))
            return false;
        move.until = spec_addresses(&spec, session->target);
        spec_free(&spec);
        if (!move.until.count)
            return refuse(answer, "no device code is loaded at %s", arguments);
    }
    bool moved = move_and_answer(session, move, answer);
    list_free(&move.until);
    return moved;
}

/* A real call returns a scalar in R4 and R5. */
static void say_returned(Session *session, const Type *type, uint64_t return_address, Answer *answer)
{
    Stack stack;
    Context context;
    const Registers *registers;
    if (session->outcome.reason != STOP_STEP || session->outcome.thread_exited ||
        !session_context(session, &stack, &context, &answer->error))
        return;
    if (thread_pc(stack.thread) == return_address && !stack_bank(&stack, BANK_GENERAL, &registers) &&
        registers->count > 5) {
        json_object_set_new(answer->json, "returned", json_object());
        say(answer, "it returned ");
        put_value(json_object_get(answer->json, "returned"), &answer->text, &context,
                  value_of_bytes(&context, type, &registers->at[4], 8), 0);
        say(answer, "\n");
    }
    stack_close(&stack);
}

static bool finish(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    Stack stack;
    Context context;
    Frame caller = {0};
    const Type *returns = NULL;
    if (session_context(session, &stack, &context, &answer->error)) {
        const Scope *scope = context.frame.inlined || !context.frame.code.function
                                 ? NULL
                                 : function_scope(context.frame.code.function);
        if (scope && value_is_scalar((Value){.type = scope->returns}) && type_size(scope->returns) >= 4 &&
            stack_frame(&stack, session->frame + 1, &caller))
            returns = scope->returns;
        stack_close(&stack);
    }
    if (!move_and_answer(session, (Move){.kind = MOVE_FINISH}, answer))
        return false;
    if (returns)
        say_returned(session, returns, caller.pc, answer);
    return true;
}

static bool set_reach(Session *session, const char *arguments, Answer *answer)
{
    static const char *const names[] = {"warp", "block", "all"}, *const moved[] = {"the focus warp",
                                                                                   "the focus block",
                                                                                   "every warp on the GPU"};
    size_t reach = *arguments ? 0 : (session->reach + 1) % COUNT(names);
    while (*arguments && reach < COUNT(names) && strcasecmp(arguments, names[reach]) != 0)
        reach++;
    if (reach == COUNT(names))
        return refuse(answer, "a step moves `warp`, `block` or `all`, not `%s`", arguments);
    session->reach = (Reach)reach;
    put_text(answer->json, "step", names[reach]);
    say(answer, "a step now moves %s\n", moved[reach]);
    return true;
}

static bool kill_program(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    if (!session->target->ops->kill || !session->target->started)
        return refuse(answer, "no program is running");
    if (session_attached(session))
        return refuse(answer, "warpsight did not start this process: `detach`, and end it from a shell");
    session->target->ops->kill(session->target);
    session->has_outcome = false;
    say(answer, "%s was killed\n", session->name);
    return true;
}

const Command run_commands[] = {
    {"run", "r", "[ARG...] [< FILE]", "start the program, or start it again", run, false},
    {"start", "", "[ARG...] [< FILE]", "run to the first line of the first kernel that has line information",
     start, false},
    {"continue", "c", "[TIMES]", "run to the next breakpoint", resume, true},
    {"next", "n", "[TIMES]", "step one line, over calls", next, true},
    {"step", "s", "[TIMES]", "step one line, into your own functions", step, true},
    {"stepi", "si", "[TIMES]", "step one instruction", step_instruction, true},
    {"finish", "", "", "run until the selected frame returns", finish, true},
    {"until", "u advance", "[LOCATION]",
     "run to a later line, so out of a loop, or to LOCATION in this frame", until, true},
    {"set step", "", "[warp|block|all]", "choose what a step moves; alone, the next choice", set_reach,
     false},
    {"set args", "", "[ARG...] [< FILE]", "set the program's arguments", set_arguments, false},
    {"kill", "k", "", "end the program", kill_program, false},
    {0},
};
