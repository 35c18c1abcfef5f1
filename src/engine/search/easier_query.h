/* Queries whose body is done no later than the real one on any runs, and has fewer futures. */
#pragma once

#include "engine/search/query.h"

/* Without long countdowns. */
Query query_relaxed(const Query *query);
/* Without any window's limits or long holds. */
Query query_untimed(const Query *query);
/* Without fixed traces and `knows`, as far as that can be. The blocks lie in the arena. */
Query query_abstracted(Arena *arena, const Query *query);
/* The body without those atoms about fixed traces that keep one value along the solver's runs, until `done`.
 */
Residual query_body_along_plan(const Query *query, Time done);
