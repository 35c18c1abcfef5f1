/* Decides a complete schedule for a group, on the product of its members' MDDs: breadth first, with the
 * tuples of a layer as bits. For two traces that is mutex propagation.
 *
 * The product is mostly too wide, so it is approached from both sides. A *restricted* pass keeps only the
 * nodes that are furthest on; a path through it is a plan. If it dies out, it has met a bottleneck, such as a
 * stop that only one trace can use at a time. A *relaxed* pass then begins just before that, with every tuple
 * that the time windows allow, and drops nothing; if it dies out too, there is no plan. Both grow wider until
 * one decides. */
#pragma once

#include "engine/mapf/group/group.h"

/* The schedule is current for the members, who have no waypoints. With OUTCOME_FOUND and `writes_paths` each
 * has its `path`, which takes no account of other traces but fixed ones. A schedule that is not complete can
 * only be refuted. */
Outcome joint_mdd_solve(Group *group, const TimeWindow *schedule, Nanoseconds allowance, bool writes_paths);
