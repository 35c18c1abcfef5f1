/* Undoing a reduction on a schedule: first a path of the unreduced system that shows the schedule's share of
 * actions, then the two woven together. A loop may have to be unrolled until the system's own cycle closes.
 */
#include "engine/ltl/lasso.h"
#include "engine/product/schedule.h"

enum { POLISH = 1 << 18 };

/* The system with its place in the word that it must show: a state is (state, index). */
typedef struct Follower {
    Lts *lts;
    const uint32_t *view;
    const Schedule *word;
    Lts *pairs;
} Follower;

static uint32_t pair(Lts *pairs, uint32_t state, uint32_t index) {
    return interner_add(&pairs->states, (uint32_t[]){state, index}, 2);
}

static uint32_t index_in(const Lts *pairs, uint32_t state) { return lts_state(pairs, state)->words[1]; }

static void expand(Lts *pairs, uint32_t state) {
    const Follower *follower = pairs->source;
    const uint32_t index = index_in(pairs, state);
    const LtsRow row = lts_row(follower->lts, lts_state(pairs, state)->words[0]);
    for (size_t e = 0; e < row.count; e++) {
        const uint32_t shown = follower->view[row.at[e].action];
        if (shown != LTS_TAU && shown != schedule_action(follower->word, index)) continue;
        const uint32_t next = shown == LTS_TAU ? index : schedule_next(follower->word, index);
        lts_add_edge(pairs, row.at[e].action, pair(pairs, row.at[e].target, next));
    }
}

static bool is_at_end(const void *word, Lts *pairs, uint32_t state, G_GNUC_UNUSED uint32_t *last) {
    return index_in(pairs, state) == schedule_length(word);
}

static void list_arcs(void *context, LassoNode node, GArray *out) {
    const Follower *follower = context;
    const LtsRow row = lts_row(follower->pairs, node.state);
    for (size_t e = 0; e < row.count; e++) {
        const uint32_t action = row.at[e].action;
        const LassoArc arc = {
            {row.at[e].target, 0}, follower->view[action] ? SETS_EMPTY : LASSO_IDLE, action};
        g_array_append_val(out, arc);
    }
}

static Lasso follow_loop(Follower *follower, Budget *budget) {
    g_autoptr(Sets) sets = sets_new();
    g_autoptr(GArray) initial = g_array_new(false, false, sizeof(LassoNode));
    for (guint i = 0; i < follower->pairs->initial->len; i++) {
        const LassoNode node = {g_array_index(follower->pairs->initial, uint32_t, i), 0};
        g_array_append_val(initial, node);
    }
    return lasso_find(&(LassoGraph){initial, list_arcs, follower, sets, .polish = POLISH}, budget);
}

/* A finite path in the form of a lasso: its last step is LTS_TAU, and its loop LTS_NONE. */
static Lasso follow_to_end(const Follower *follower, Budget *budget) {
    g_autoptr(GArray) path = schedule_shortest_path(follower->pairs, is_at_end, follower->word, budget);
    const Lasso lasso = {path ? g_array_new(false, false, sizeof(LassoStep)) : NULL, .loop = LTS_NONE};
    for (guint i = 0; path && i < path->len; i++) {
        const LassoStep step = {{g_array_index(path, LtsEdge, i).target, 0},
                                .label =
                                    i + 1 < path->len ? g_array_index(path, LtsEdge, i + 1).action : LTS_TAU};
        g_array_append_val(lasso.steps, step);
    }
    return lasso;
}

typedef struct Weaver {
    const Schedule *old;
    Schedule *woven;
    uint32_t index; /* in the old */
    uint32_t state; /* of the system */
} Weaver;

static void put_states(const Weaver *w) {
    g_array_append_vals(w->woven->states, schedule_states(w->old, w->index), w->old->width);
    if (w->woven->width > w->old->width) g_array_append_val(w->woven->states, w->state);
}

static void put(const Weaver *w, uint32_t action) {
    if (action == LTS_TAU) return;
    put_states(w);
    schedule_add(w->woven, action);
}

/* Copies the others' actions, up to the system's next one or the end. */
static void copy_others(Weaver *w, const bool *own, bool loops) {
    while (w->index < schedule_length(w->old) && !own[schedule_action(w->old, w->index)]) {
        if (!loops && w->index == w->old->loop) w->woven->loop = schedule_length(w->woven);
        put(w, schedule_action(w->old, w->index));
        w->index = loops ? schedule_next(w->old, w->index) : w->index + 1;
    }
}

static void weave(Weaver *w, const Follower *follower, Lasso path, const bool *own, Budget *budget) {
    const bool loops = path.loop != LTS_NONE;
    for (guint i = 0; i < path.steps->len && !budget_stopped(budget); i++) {
        const LassoStep step = g_array_index(path.steps, LassoStep, i);
        w->state = lts_state(follower->pairs, step.from.state)->words[0];
        copy_others(w, own, loops);
        if (i == path.loop) w->woven->loop = schedule_length(w->woven);
        put(w, step.label);
        if (follower->view[step.label] != LTS_TAU)
            w->index = loops ? schedule_next(w->old, w->index) : w->index + 1;
    }
    if (loops) {
        const LassoStep again = g_array_index(path.steps, LassoStep, path.loop);
        w->state = lts_state(follower->pairs, again.from.state)->words[0];
        copy_others(w, own, loops);
    }
    put_states(w);
}

Schedule *schedule_lift(const Schedule *schedule, Lts *lts, const uint32_t *view, bool record,
                        Budget *budget) {
    g_autofree bool *own = g_new0(bool, lts->action_count);
    for (uint32_t action = 0; action < lts->action_count; action++)
        own[view[action]] |= lts->alphabet[action];
    g_autoptr(Schedule) word = schedule_project(schedule, own);
    g_autoptr(Lts) pairs = lts_new(lts->action_count);
    Follower follower = {lts, view, word, pairs};
    lts_set_source(pairs, expand, &follower, NULL);
    for (guint i = 0; i < lts->initial->len; i++)
        lts_add_initial(pairs, pair(pairs, g_array_index(lts->initial, uint32_t, i), 0));
    const Lasso path =
        word->loop == LTS_NONE ? follow_to_end(&follower, budget) : follow_loop(&follower, budget);
    if (!path.steps) return NULL;
    g_autoptr(Schedule) woven = schedule_new();
    woven->width = schedule->width + record;
    weave(&(Weaver){schedule, .woven = woven}, &follower, path, own, budget);
    g_array_unref(path.steps);
    return budget_stopped(budget) ? NULL : g_steal_pointer(&woven);
}
