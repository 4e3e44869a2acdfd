#pragma once
#include "core/control/session.h"
typedef struct Diagnosis {
    int unused;
} Diagnosis;
bool diagnosis_open_report(Session *session, const char *path, Error *error);
void diagnosis_arrive(Session *session);
void diagnosis_free(Diagnosis *diagnosis);
