#include "core/control/diagnosis.h"
bool diagnosis_open_report(Session *session, const char *path, Error *error)
{
    return session && path && error;
}
void diagnosis_arrive(Session *session)
{
    (void)session;
}
void diagnosis_free(Diagnosis *diagnosis)
{
    free(diagnosis);
}
