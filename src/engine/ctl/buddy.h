/* BuDDy has one global table, and by default prints and exits. All use of it goes through here. */
#pragma once

#include "base/budget.h"
#include <bdd.h>

typedef enum BuddyEnd { BUDDY_DONE, BUDDY_STOPPED, BUDDY_FAILED, BUDDY_BUSY } BuddyEnd;

typedef void BuddyWork(void *context);

/* Runs `work` alone on a fresh table with that many variables, and then drops every diagram. A limit or an
 * error leaves `work` by a long jump, so whatever it allocates must belong to `context`.
 * It never waits: while someone else has the table, it does nothing and is BUDDY_BUSY. */
BuddyEnd buddy_run(int variables, size_t expected_nodes, Budget *budget, BuddyWork *work, void *context);
/* Ends the work at once, as BUDDY_STOPPED. */
G_GNUC_NORETURN void buddy_stop(void);
/* How many nodes the work has made, freed ones included. */
size_t buddy_nodes_made(void);

/* Replaces a diagram that holds a reference by another. */
static inline void buddy_assign(BDD *target, BDD value) {
    bdd_addref(value);
    bdd_delref(*target);
    *target = value;
}
