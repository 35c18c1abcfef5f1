#include "engine/ctl/buddy.h"

#include <setjmp.h>

enum { FEWEST_NODES = 1 << 10, MOST_FIRST_NODES = 1 << 16, NODES_PER_CACHE_ENTRY = 4 };

/* The hooks take no context, so this is as global as the table. */
static struct {
    GMutex lock;
    jmp_buf escape;
    Budget *budget;
} session;

void buddy_stop(void) { longjmp(session.escape, BUDDY_STOPPED); }

static void on_error(G_GNUC_UNUSED int code) { longjmp(session.escape, BUDDY_FAILED); }

static void on_collection(G_GNUC_UNUSED int before, G_GNUC_UNUSED bddGbcStat *statistics) {
    if (budget_stopped(session.budget)) buddy_stop();
}

size_t buddy_nodes_made(void) {
    bddStat statistics;
    bdd_stats(&statistics);
    return (size_t)statistics.produced;
}

/* A collection marks the slots of BuDDy's stack that are reserved but not yet written, and these start as
 * whatever malloc left. An operation that goes through every variable fills them with real nodes. */
static void fill_stack(int variables) {
    BDD all = bdd_true();
    for (int variable = variables; variable-- > 0;) buddy_assign(&all, bdd_and(bdd_ithvar(variable), all));
    bdd_not(all);
    bdd_delref(all);
}

static void start(int variables, size_t expected_nodes) {
    const int nodes = (int)CLAMP(expected_nodes, FEWEST_NODES, MOST_FIRST_NODES);
    bdd_error_hook(on_error);
    bdd_init(nodes, nodes / NODES_PER_CACHE_ENTRY);
    bdd_error_hook(on_error); /* bdd_init has put its own back */
    bdd_gbc_hook(on_collection);
    bdd_setcacheratio(NODES_PER_CACHE_ENTRY);
    bdd_setmaxincrease(1 << 22);
    bdd_setminfreenodes(50);
    bdd_setvarnum(variables);
    fill_stack(variables);
}

static BuddyEnd attempt(int variables, size_t expected_nodes, BuddyWork *work, void *context) {
    switch (setjmp(session.escape)) {
    case 0: break;
    case BUDDY_STOPPED: return BUDDY_STOPPED;
    default: return BUDDY_FAILED;
    }
    start(variables, expected_nodes);
    work(context);
    return BUDDY_DONE;
}

BuddyEnd buddy_run(int variables, size_t expected_nodes, Budget *budget, BuddyWork *work, void *context) {
    if (!g_mutex_trylock(&session.lock)) return BUDDY_BUSY;
    BuddyEnd end = BUDDY_BUSY;
    if (!bdd_isrunning()) { /* or else the program that links us has a table of its own */
        session.budget = budget;
        end = attempt(variables, expected_nodes, work, context);
        if (bdd_isrunning()) bdd_done();
    }
    g_mutex_unlock(&session.lock);
    return end;
}
