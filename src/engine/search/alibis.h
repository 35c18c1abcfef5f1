/* A question whose inner traces are alibis that `knows` can state (logic/hyper/alibi_elimination.h), as in
 * `forall … exists` for opacity and `exists … forall` for legibility. It then has the observer's searches,
 * which take a whole site. */
#pragma once

#include "engine/core/solver.h"

/* False, with the result untouched, if that does not apply. */
bool alibis_solve_as_knowledge(EngineSolver *search, const Problem *problem, Result *result);
