/* What the observer of a `knows` sees along a trace, and how reports name it. Text lives in the result. */
#pragma once

#include "problem/result.h"

KnowledgeText knowledge_text(const Spec *spec, const Knowledge *knowledge, Result *result);
/* As "camera = south, row = 3". */
const char *observation_text(const Knowledge *knowledge, const KnowledgeText *about, const Trace *trace,
                             Time step, Result *result);
/* Whether the observer can tell these two steps of the machine apart. */
bool observations_differ(const Knowledge *knowledge, const Machine *machine, Step one, Step other);
/* The step that lies `lag` before `step`. Without a clock the lag counts changes, and this is the first step
 * of that stretch. */
Time step_before_lag(const Knowledge *knowledge, const Trace *trace, Time step, int32_t lag);
