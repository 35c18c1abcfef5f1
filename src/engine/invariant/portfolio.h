/* Runs the provers in rounds of growing, counted effort.
 *
 * One thread unrolls (bmc, lemmas, kind) while another works on a copy of the question (pdr, zones). What the
 * second finds counts only at the end of a round, and only where the first has found nothing. So the clock
 * decides nothing, and the same input gives the same evidence. */
#pragma once

#include "engine/invariant/safety.h"

typedef enum Method { METHOD_BMC, METHOD_KIND, METHOD_PDR, METHOD_ALL } Method;

typedef struct Portfolio Portfolio;

/* Borrows the question. */
Portfolio *portfolio_new(Safety *safety, Method method);
void portfolio_free(Portfolio *portfolio);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Portfolio, portfolio_free)

/* The effort that the next round may take. */
Effort portfolio_allowance(const Portfolio *portfolio);
/* Plays a round. False if another one would be of no use. */
bool portfolio_round(Portfolio *portfolio);
