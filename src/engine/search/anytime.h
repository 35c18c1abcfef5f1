/* Anytime search. The search for the earliest plan finds none until it is over, so now and then it lends a
 * share of its work to a search for any plan, and later for a better one. A plan that meets the lower bound,
 * or a proof that there is no better one, settles the question. */
#pragma once

#include "engine/search/query.h"

/* Does nothing unless a turn is due. Once the question is settled, the solver stops. */
void anytime_take_turn(Solver *solver);
/* Takes the answer to the user's question, and stops the solver. */
void anytime_settle(Solver *solver, Result *answer);
/* The solver has a plan for the query, which may not be the earliest. If that is the user's, it is kept for a
 * limit. */
void anytime_offer(const Query *query, Time done);
/* No plan for the user's question is done before that step. */
void anytime_raise(Solver *solver, Time lower_bound);
/* Nothing is done before `step`, for any query. The user's gets a note of that, and a lower bound. */
void anytime_note(const Query *query, Time step);
