/* The states of a robot's site in classes that some of its expressions cannot tell apart, whatever the
 * variables and the action are. So those are evaluated for each class, and not for each cell. */
#pragma once

#include "model/rules/situation.h"

typedef struct CellPartition {
    size_t count;
    const uint32_t *classes; /* by state; NULL if there is one */
    const State *samples;    /* the first state of each */
} CellPartition;

/* Of the site's first `state_count` states, for the expressions and for the set of costs, which has all those
 * that either reads. */
CellPartition cell_partition_of(Arena *arena, const Robot *robot, const Machine *site, size_t state_count,
                                const GPtrArray *exprs, uint64_t costs);

static inline uint32_t cell_partition_class(const CellPartition *partition, State state) {
    return partition->classes ? partition->classes[state] : 0;
}
