/* A pattern database that knows of one resource, such as a battery. A node has a *label* for each way to an
 * end that no other beats in both its weight and the level that it needs.
 *
 * All labels would be too many. They are found by a bi-objective A* (Hernández and others, 2023) from the
 * ends towards the starts, which is taken up again whenever more is asked of it (Silver, 2005). So only the
 * nodes near the best ways get any. */
#pragma once

#include "engine/heuristic/pattern/pattern_database.h"

typedef struct ResourceLabels ResourceLabels;

/* `from_starts` is on the abstraction of `machine`, which drops that resource. It lives as long as the arena.
 */
ResourceLabels *resource_labels_new(Arena *arena, const PatternDatabase *from_starts, const Machine *machine,
                                    size_t resource, Work *work);

/* For a node that the starts lead to: a lower bound on the weight to an end from that level, or NO_WEIGHT. If
 * it is `provisional`, more labels may raise it. */
Weight resource_labels_weight(const ResourceLabels *labels, PatternNode node, uint32_t level,
                              bool *provisional);
/* Finds some more. */
void resource_labels_extend(ResourceLabels *labels);
