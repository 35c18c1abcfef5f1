/* The diagrams of some crews as a SAT problem: a variable for each pose, which implies one of its successors.
 * Clauses against a clash are added only where one has been seen. */
#pragma once

#include "engine/smt/context.h"
#include "engine/team/diagram.h"
#include "engine/team/traffic.h"

typedef struct Clauses Clauses;

Clauses *clauses_new(Team *team, Smt *smt);
void clauses_free(Clauses *clauses);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Clauses, clauses_free)

/* Takes the diagram. */
void clauses_add(Clauses *clauses, Diagram *diagram);

/* Looks for routes of the added crews that do not clash with each other, until the work reaches `limit`.
 * It changes their routes in the traffic, whatever the outcome. */
Outcome clauses_solve(Clauses *clauses, Traffic *traffic, Ticks limit);
