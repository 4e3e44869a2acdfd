#include "core/control/diagnosis.h"
