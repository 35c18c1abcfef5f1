/* Estimates under construction. They are kept small: what does not fit is merged into a weaker bound. */
#pragma once

#include "engine/search/estimate.h"

enum { MOST_WAYS = 16, MOST_ERRANDS = 16 };

typedef struct Draft {
    Time least;
    uint32_t count;
    Errand errands[MOST_ERRANDS];
} Draft;

typedef struct Drafts {
    uint32_t count;
    Draft ways[MOST_WAYS];
} Drafts;

void draft_start(Draft *draft, const Way *way);
/* The way needs this errand too. */
void draft_require(Draft *draft, Errand errand);
/* It takes that many steps more. */
void draft_delay(Draft *draft, Time steps);
/* It must be done by that step. */
void draft_limit(Draft *draft, Time step);

/* One more way to be done, unless it is impossible. */
void drafts_add(Drafts *drafts, const Draft *draft);
const Estimate *drafts_finish(const Drafts *drafts, Arena *arena);
