/* The subset construction, with hidden steps followed to their end. */
#include "engine/product/reduce.h"

typedef struct {
    Lts *lts;
    const uint32_t *view;
    GArray *members; /* of uint32_t: the set being closed */
    GArray *seen;    /* of bool, by state: whether it is in `members` */
    GArray *shown;   /* of LtsEdge: the visible edges of the set being expanded */
    uint64_t effort;
    Budget *budget;
} Subsets;

static void free_subsets(void *source) {
    Subsets *subsets = source;
    g_array_unref(subsets->members);
    g_array_unref(subsets->seen);
    g_array_unref(subsets->shown);
    g_free(subsets);
}

static void add_member(Subsets *subsets, uint32_t state) {
    if (state >= subsets->seen->len) g_array_set_size(subsets->seen, lts_state_count(subsets->lts));
    bool *seen = &g_array_index(subsets->seen, bool, state);
    if (!*seen) g_array_append_val(subsets->members, state);
    *seen = true;
}

/* Closes `members` under hidden steps, empties it, and returns the set's number. A state that
 * has only hidden steps is left out, as it adds no trace. */
static uint32_t close_members(Lts *dfa) {
    Subsets *subsets = dfa->source;
    GArray *members = subsets->members;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < members->len && !budget_stopped(subsets->budget); i++) {
        uint32_t state = g_array_index(members, uint32_t, i);
        LtsRow row = lts_row(subsets->lts, state);
        bool shows = false;
        for (uint32_t e = 0; e < row.count; e++) {
            if (subsets->view[row.at[e].action] == LTS_TAU)
                add_member(subsets, row.at[e].target);
            else
                shows = true;
        }
        subsets->effort += row.count + 1;
        if (shows) {
            g_array_index(members, uint32_t, i) = g_array_index(members, uint32_t, kept);
            g_array_index(members, uint32_t, kept++) = state;
        }
    }
    uint32_t *states = (uint32_t *)(void *)members->data;
    for (uint32_t i = 0; i < members->len; i++) g_array_index(subsets->seen, bool, states[i]) = false;
    uint32_t id = interner_add(&dfa->states, states, lts_sort_numbers(states, kept));
    g_array_set_size(members, 0);
    return id;
}

static void expand(Lts *dfa, uint32_t state) {
    Subsets *subsets = dfa->source;
    const Sequence *set = lts_state(dfa, state);
    g_array_set_size(subsets->shown, 0);
    for (uint32_t i = 0; i < set->length; i++) {
        LtsRow row = lts_row(subsets->lts, set->words[i]);
        subsets->effort += row.count;
        for (uint32_t e = 0; e < row.count; e++) {
            LtsEdge edge = {subsets->view[row.at[e].action], row.at[e].target};
            if (edge.action != LTS_TAU) g_array_append_val(subsets->shown, edge);
        }
    }
    LtsEdge *shown = (LtsEdge *)(void *)subsets->shown->data;
    uint32_t count = lts_sort_edges(shown, subsets->shown->len);
    for (uint32_t i = 0; i < count; i++) {
        add_member(subsets, shown[i].target);
        if (i + 1 == count || shown[i + 1].action != shown[i].action)
            lts_add_edge(dfa, shown[i].action, close_members(dfa));
    }
}

Lts *reduce_determinise(Lts *lts, const uint32_t *view, Budget *budget) {
    Subsets *subsets = g_new(Subsets, 1);
    *subsets = (Subsets){.lts = lts,
                         .view = view,
                         .members = g_array_new(false, false, sizeof(uint32_t)),
                         .seen = g_array_new(false, true, sizeof(bool)),
                         .shown = g_array_new(false, false, sizeof(LtsEdge)),
                         .budget = budget};
    Lts *dfa = lts_new(lts->action_count);
    lts_set_source(dfa, expand, subsets, free_subsets);
    for (uint32_t action = 0; action < lts->action_count; action++)
        if (lts->alphabet[action] && view[action] != LTS_TAU) dfa->alphabet[view[action]] = true;
    for (uint32_t i = 0; i < lts->initial->len; i++)
        add_member(subsets, g_array_index(lts->initial, uint32_t, i));
    lts_add_initial(dfa, close_members(dfa));
    return dfa;
}

uint64_t reduce_effort(const Lts *determinised) { return ((const Subsets *)determinised->source)->effort; }
