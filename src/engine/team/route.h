/* The route of one crew through space and time: depth first along its guides for as long as that meets
 * nobody, and else by the lightest clashes. */
#pragma once

#include "engine/team/traffic.h"

typedef enum Manner {
    MANNER_CAREFUL, /* the lightest clashes in all */
    MANNER_VARIED,  /* the same, with equal steps taken at random */
    MANNER_HASTY,   /* it turns back only at a dead end; clashes decide between the next steps */
} Manner;

typedef struct RouteRequest {
    Traffic *traffic; /* the crew is not listed there, and its route goes there; NULL only to test for one */
    Manner manner;
    Ticks allowance;
} RouteRequest;

/* Under the calendar in force, which is settled if there is traffic. OUTCOME_REFUTED: the crew has no route
 * even if it is alone. `toll` may be NULL. */
Outcome route_find(Team *team, const Crew *crew, RouteRequest request, uint32_t *toll);
