/* Lower bounds on the step at which a residual is done, from where the traces are. */
#pragma once

#include "engine/search/atlas.h"

/* It takes at least the trace's distance in the field plus `extra`, and fails beyond `farthest`. */
typedef struct Errand {
    Field *field;
    Frame frame;
    Time extra, farthest;
    bool later; /* another errand of its trace comes first, and counts this one in its `extra` */
} Errand;

/* One way to be done: every errand is needed, and `least` steps anyway. */
typedef struct Way {
    Time least;
    uint32_t count;
    const Errand *errands;
} Way;

typedef struct Estimate {
    uint32_t count; /* with no way, it is never done */
    Way ways[];
} Estimate;

typedef struct Estimator Estimator;

/* Borrows the query, whose prefix may let it assume what universal traces will do. */
Estimator *estimator_new(const Query *query);
void estimator_free(Estimator *estimator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Estimator, estimator_free)

/* Lasts as long as the estimator. */
const Estimate *estimate_of(Estimator *estimator, Residual residual);

/* How many a trace has, in all the ways. */
static inline size_t estimate_errands(const Estimate *estimate, Frame frame) {
    size_t count = 0;
    for (const Way *way = estimate->ways; way < estimate->ways + estimate->count; way++)
        for (size_t i = 0; i < way->count; i++) count += way->errands[i].frame == frame;
    return count;
}

typedef struct Outlook {
    Time steps;    /* FOREVER if it cannot be done */
    Time distance; /* the sum over each trace's first errand, to break ties */
} Outlook;

typedef int32_t ErrandDistance(const void *context, const Errand *errand);

G_ALWAYS_INLINE static inline Outlook estimate_with(const Estimate *estimate, ErrandDistance *distance_of,
                                                    const void *context) {
    Outlook best = {FOREVER, 0};
    for (const Way *way = estimate->ways; way < estimate->ways + estimate->count; way++) {
        Outlook outlook = {way->least, 0};
        for (const Errand *errand = way->errands; errand < way->errands + way->count; errand++) {
            const int32_t distance = distance_of(context, errand);
            if (distance > errand->farthest) {
                outlook.steps = FOREVER;
                break;
            }
            outlook.steps = MAX(outlook.steps, distance + errand->extra);
            if (!errand->later) outlook.distance = MIN(outlook.distance + distance + errand->extra, FOREVER);
        }
        if (outlook.steps < best.steps || (outlook.steps == best.steps && outlook.distance < best.distance))
            best = outlook;
    }
    return best;
}

typedef struct Placing {
    const State *states;
    State shift;
} Placing;

static inline int32_t placed_distance(const void *context, const Errand *errand) {
    const Placing *placing = context;
    return errand->field->distances[(State)(placing->states[errand->frame] + placing->shift)];
}

/* With each trace in `states[frame] + shift`. */
static inline Outlook estimate_at(const Estimate *estimate, const State *states, State shift) {
    return estimate_with(estimate, placed_distance, &(Placing){states, shift});
}

/* For cases that must all be done, and for cases of which one is enough. */
static inline Outlook outlook_of_both(Outlook a, Outlook b) {
    return (Outlook){MAX(a.steps, b.steps), MIN(a.distance + b.distance, FOREVER)};
}
static inline Outlook outlook_of_either(Outlook a, Outlook b) { return b.steps < a.steps ? b : a; }
