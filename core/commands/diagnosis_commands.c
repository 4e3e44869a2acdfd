#include "core/commands/diagnosis_commands.h"
#include "core/commands/answer.h"
void answer_fault(Session *session, Answer *answer)
{
    answer_position(session, answer);
}
void answer_hang(Session *session, Answer *answer)
{
    (void)session;
    (void)answer;
}
const Command diagnosis_commands[] = {{0}};
