/* Where the runs that an observer holds possible go in one step. */
#pragma once

#include "check/allowance.h"
#include "check/knowledge/past_formula.h"

/* The states that runs with one past have come to. */
typedef struct AlibiGroup {
    PastValues past;
    BitSet states;
} AlibiGroup;

/* Each past has one group at most, and a group may be empty. All zeros is the empty set. */
typedef VECTOR(AlibiGroup) AlibiGroups;

/* The number of the view's values at some step. */
typedef uint32_t Observation;

typedef enum FactFilter { ANY_FACT, FALSE_FACT } FactFilter;

typedef struct AlibiImage AlibiImage;

/* It lives as long as the arena, and charges its work to the allowance. */
AlibiImage *alibi_image_new(Arena *arena, const Machine *world, const Knowledge *knowledge,
                            const PastFormula *fact, Allowance *allowance);
Observation alibi_image_observe(AlibiImage *image, Step step);
/* Adds where those runs go by the steps that show `seen` and pass the filter. `from` is no part of `to`. */
void alibi_image_add(AlibiImage *image, PastValues past, Bits from, Observation seen, FactFilter filter,
                     AlibiGroups *to);
/* A shortcut, which may do nothing. Adds where those runs go by any number of steps that show `seen`, keep
 * their past, and leave from no state in `done`. */
void alibi_image_saturate(AlibiImage *image, AlibiGroup *group, Observation seen, Bits done);
/* The states of the group with that past, which is made if there is none. They last as long as the image. */
BitSet *alibi_image_group(AlibiImage *image, AlibiGroups *groups, PastValues past);

/* Charges so many passes over the words of a set. */
static inline bool allowance_take_passes(Allowance *allowance, Bits bits, size_t passes) {
    enum { PASS_NANOSECONDS = 10, WORDS_PER_NANOSECOND = 2 };
    return allowance_take(allowance,
                          passes * (PASS_NANOSECONDS + (bits.end - bits.first) / WORDS_PER_NANOSECOND));
}
