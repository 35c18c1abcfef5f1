/* A labelled transition system whose states are found as they are asked for. A component of a
 * network, a product, a minimised system and an assumption are all of this one type. */
#pragma once

#include "base/budget.h"
#include "base/interner.h"

#include <glib.h>

/* Action 0 is a step that nobody else sees. It is in no alphabet. */
enum { LTS_TAU = 0 };
#define LTS_NONE UINT32_MAX

typedef struct {
    uint32_t action;
    uint32_t target;
} LtsEdge;

/* Edges sorted by action and target, valid until the same system expands another state. */
typedef struct {
    const LtsEdge *at;
    uint32_t count;
} LtsRow;

typedef struct Lts Lts;

/* Calls lts_add_edge() for each edge that leaves `state`. */
typedef void LtsExpand(Lts *lts, uint32_t state);

struct Lts {
    uint32_t action_count;
    bool *alphabet;  /* by action: whether it needs this system's consent */
    GArray *initial; /* of uint32_t */
    Interner states; /* what each state stands for; unused if the system was written out by rows */
    LtsExpand *expand;
    void *source; /* for `expand` */
    GDestroyNotify free_source;
    /* Past this many edges, further states get none, and the system is cut: what is found in it is real, but
     * what is not found may be too. */
    uint64_t most_edges;
    bool is_cut;
    GArray *rows, *edges;
    uint32_t row_start;
};

/* A system with no state and an empty alphabet. It is filled in one of two ways: with
 * lts_add_edge() and lts_end_row() for states 0, 1, ...; or on demand, after lts_set_source(). */
Lts *lts_new(uint32_t action_count);
void lts_free(Lts *lts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lts, lts_free)
void lts_set_source(Lts *lts, LtsExpand *expand, void *source, GDestroyNotify free_source);
void lts_add_initial(Lts *lts, uint32_t state);
void lts_add_edge(Lts *lts, uint32_t action, uint32_t target);
void lts_end_row(Lts *lts);

/* The states found so far. */
uint32_t lts_state_count(const Lts *lts);
LtsRow lts_row(Lts *lts, uint32_t state);
/* The part of `row` that takes `action`. */
LtsRow lts_row_on(LtsRow row, uint32_t action);
/* The words that a state stands for, which last as long as the system. */
static inline const Sequence *lts_state(const Lts *lts, uint32_t state) {
    return lts->states.sequences[state];
}
/* These two sort and drop repeats, and return the new count. */
uint32_t lts_sort_numbers(uint32_t *numbers, uint32_t count);
uint32_t lts_sort_edges(LtsEdge *edges, uint32_t count);

/* Finds every state. False if there are more than `limit`, the system is cut, or the budget ran out. */
bool lts_explore(Lts *lts, uint32_t limit, Budget *budget);

/* The synchronous product: an action is taken by all the parts that have it in their alphabet.
 * A state is the tuple of the parts' states. Borrows the parts, one or more, which must be distinct. */
Lts *lts_product(const GPtrArray *parts, Budget *budget);
/* For each action, how many of the parts have it in their alphabet. The caller frees it. */
uint32_t *lts_count_owners(const GPtrArray *parts);
