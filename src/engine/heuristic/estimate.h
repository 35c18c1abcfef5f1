/* The heuristic of one residual, in the form that a search evaluates: the least over some sets of landmarks,
 * of the greatest over each set's distances. */
#pragma once

#include "engine/core/distance_cache.h"
#include "engine/progression/residual.h"

/* A set of states that one trace must visit: a landmark in the sense of Hoffmann, Porteous and Sebastia
 * (2004). The residual then takes at least the trace's distance from it plus `extra`, and fails if that
 * distance is above `farthest`. */
typedef struct Landmark {
    DistanceMap *map;
    Frame frame;
    Time extra, farthest;
    bool later; /* another landmark of its trace comes first, and counts this one in its `extra` */
} Landmark;

/* One way to be done: every landmark is needed, and `least` steps anyway. */
typedef struct LandmarkSet {
    Time least;
    uint32_t count;
    const Landmark *landmarks;
} LandmarkSet;

typedef struct Estimate {
    uint32_t count; /* with no set, it is never done */
    LandmarkSet sets[];
} Estimate;

typedef struct LowerBound {
    Time steps;    /* FOREVER if it cannot be done */
    Time distance; /* the sum over each trace's first landmark, to break ties */
    Time spread;   /* of cases that must all be done: how many steps fewer the nearest one needs */
} LowerBound;

/* For cases that must all be done, and for cases of which one is enough. */
static inline LowerBound bound_of_both(LowerBound a, LowerBound b) {
    const Time steps = MAX(a.steps, b.steps);
    /* A bound of 0 stands for no case. */
    const Time nearest = MIN(a.steps ? a.steps - a.spread : steps, b.steps ? b.steps - b.spread : steps);
    return (LowerBound){steps, MIN(a.distance + b.distance, FOREVER), steps - nearest};
}
static inline LowerBound bound_of_either(LowerBound a, LowerBound b) { return b.steps < a.steps ? b : a; }

/* How many a trace has, in all the sets. */
static inline size_t estimate_count_landmarks(const Estimate *estimate, Frame frame) {
    size_t count = 0;
    for (const LandmarkSet *set = estimate->sets; set < estimate->sets + estimate->count; set++)
        for (size_t i = 0; i < set->count; i++) count += set->landmarks[i].frame == frame;
    return count;
}

typedef Distance LandmarkDistance(const void *context, const Landmark *landmark);

G_ALWAYS_INLINE static inline LowerBound estimate_with(const Estimate *estimate,
                                                       LandmarkDistance *distance_of, const void *context) {
    LowerBound best = {.steps = FOREVER};
    for (const LandmarkSet *set = estimate->sets; set < estimate->sets + estimate->count; set++) {
        LowerBound bound = {.steps = set->least};
        for (const Landmark *landmark = set->landmarks; landmark < set->landmarks + set->count; landmark++) {
            const Distance distance = distance_of(context, landmark);
            if (distance > landmark->farthest || distance == FAR) {
                bound.steps = FOREVER;
                break;
            }
            bound.steps = MAX(bound.steps, distance + landmark->extra);
            if (!landmark->later) bound.distance = MIN(bound.distance + distance + landmark->extra, FOREVER);
        }
        if (bound.steps < best.steps || (bound.steps == best.steps && bound.distance < best.distance))
            best = bound;
    }
    return best;
}

typedef struct ShiftedSteps {
    const Step *steps;
    State shift;
} ShiftedSteps;

static inline Distance shifted_distance(const void *context, const Landmark *landmark) {
    const ShiftedSteps *traces = context;
    return landmark->map->steps[(State)(traces->steps[landmark->frame].to + traces->shift)];
}

/* With each trace in `steps[frame].to + shift`. */
static inline LowerBound estimate_after(const Estimate *estimate, const Step *steps, State shift) {
    return estimate_with(estimate, shifted_distance, &(ShiftedSteps){steps, shift});
}
