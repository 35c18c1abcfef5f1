/* A *group* is two or three traces on a grid, with the *rules* that bind two of them at a step: a separation,
 * or an invariant on their states that holds beyond some distance. */
#pragma once

#include "engine/mapf/group/layer.h"

typedef struct GroupRule GroupRule;

typedef struct Group {
    Team *team;
    size_t size;
    AgentMember *members[MOST_AXES];
    VECTOR(GroupRule) rules;
    uint32_t *first_in_cell;   /* all zeros between calls */
    Time unrefuted_finish;     /* the least at which it was asked in vain to refute, or NEVER */
    Nanoseconds refuting_work; /* of all its refutations */

    /* For joint_mdd.h: */
    size_t first_width;       /* of a restricted pass */
    size_t freely_kept_bytes; /* of its layers; beyond them it keeps only checkpoints */
    Time refuted_from;        /* where the last relaxed pass that died out began, or 0 */
    size_t refuted_width;     /* and its widest layer */
} Group;

/* The group at one time: a layer for each member, and which of their nodes go together. */
typedef struct JointLayer {
    Time time;
    Layer layers[MOST_AXES];
    TupleSet tuples;
} JointLayer;

/* The team keeps it. NULL unless the members are two or three, and bound by rules and by nothing else. */
Group *group_of(Team *team, AgentMember *const *members, size_t size);

/* Removes the tuples that break a rule on states; and with `before`, those that take a swap to reach. */
void group_apply_rules(Group *group, const TimeWindow *schedule, const JointLayer *before, JointLayer *joint);
/* An arc for each member, from a tuple before to this one, with no swap. False if there are none. */
bool group_find_arcs(const Group *group, const JointLayer *before, const JointLayer *joint,
                     const uint32_t *tuple, uint32_t *arcs);
