/* The part of a finite model that a diagram has room for. */
#pragma once

#include "report/figure/plot.h"

/* Some reachable states of a machine: those that the tracks visit, and then their surroundings. */
typedef struct Excerpt {
    const Machine *machine;
    GArray *states;      /* of State */
    GHashTable *numbers; /* from a state's VAR_POS to one more than its index in `states` */
    size_t named_count;  /* the states from this number on lie on a graph's longer edges, and are no nodes */
    Step *moves;         /* room for those of one state */
    guint traced;        /* how many of them the tracks visit */
    bool whole;
} Excerpt;

/* Its machine is NULL if the budget stopped a network's composition. */
Excerpt excerpt_take(const Plot *plot, size_t most_states);
void excerpt_clear(Excerpt *excerpt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Excerpt, excerpt_clear)
/* The index of a state by its VAR_POS, or ABSENT. */
int excerpt_find(const Excerpt *excerpt, Value pos);

static inline State excerpt_state(const Excerpt *excerpt, int index) {
    return g_array_index(excerpt->states, State, index);
}

/* A move, followed to the end of its edge. */
typedef struct Hop {
    Step first;
    State to;
    size_t duration;
} Hop;

/* The caller unrefs the array. */
GArray *excerpt_hops(const Excerpt *excerpt, int index);
