/* Passive learning of a small LTL formula through Z3. */
#pragma once

#include "engine/product/schedule.h"
#include "engine/smt/context.h"
#include "model/network/network.h"

typedef struct Separation {
    const Network *network;
    const GArray *events;      /* the Symbols that the formula may name */
    const GPtrArray *accepted; /* Schedules with a loop, all of whose actions are positions */
    const Schedule *excluded;  /* another */
    uint32_t within;           /* a formula under G must fail on it before this position */
} Separation;

/* The text of a formula that holds on the accepted runs and not on the excluded one, or NULL if no small one
 * does or the effort is spent. Shapes are tried in a fixed order from `*rung`, which is left at the one
 * found. The caller frees it. */
char *separate_runs(Smt *smt, const Separation *separation, uint32_t *rung);
