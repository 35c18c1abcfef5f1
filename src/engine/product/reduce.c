/* The choice between determinising and bisimulation. */
#include "engine/product/reduce.h"

enum { EFFORT_PER_EDGE = 16, EFFORT_FREE = 1 << 22, CLEAR_GAIN = 8 };

uint32_t *reduce_view(const bool *shown, uint32_t action_count) {
    uint32_t *view = g_new(uint32_t, action_count);
    for (uint32_t action = 0; action < action_count; action++)
        view[action] = shown[action] ? action : LTS_TAU;
    return view;
}

Lts *reduce_to_dfa(Lts *lts, const uint32_t *view, uint64_t effort, Budget *budget) {
    Lts *subsets = reduce_determinise(lts, view, budget);
    uint32_t state = 0;
    while (state < lts_state_count(subsets) && reduce_effort(subsets) <= effort && !budget_stopped(budget))
        lts_row(subsets, state++);
    Lts *dfa = state == lts_state_count(subsets) ? reduce_quotient(subsets, NULL, budget) : NULL;
    lts_free(subsets);
    return dfa;
}

Lts *reduce_system(Lts *lts, const uint32_t *view, uint32_t limit, Budget *budget) {
    if (!lts_explore(lts, limit, budget)) return NULL;
    const uint64_t effort = (uint64_t)lts->edges->len * EFFORT_PER_EDGE + EFFORT_FREE;
    g_autoptr(Lts) dfa = reduce_to_dfa(lts, view, effort, budget);
    if (dfa && lts_state_count(dfa) <= lts_state_count(lts) / CLEAR_GAIN) return g_steal_pointer(&dfa);
    g_autoptr(Lts) quotient = reduce_quotient(lts, view, budget);
    return dfa && quotient && lts_state_count(dfa) <= lts_state_count(quotient) ? g_steal_pointer(&dfa)
                                                                                : g_steal_pointer(&quotient);
}
