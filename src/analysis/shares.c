/* How the totals of a plan fall to its phases. A phase pays for the moves that lead into its steps, so the
 * shares of a chain add up. */
#include "analysis/parts.h"
#include "check/costs.h"

/* A total of one trace that has phases of its own falls to those, and to the ones that speak of several. */
static bool concerns(const ObjectiveTerm *term, const Phase *phase, const bool *has_phases) {
    const Support *support = term->expr->support;
    return phase->frame == ABSENT || support->count != 1 || support->frames[0] == (Frame)phase->frame ||
           !has_phases[support->frames[0]];
}

static Cost share_of(const Objective *objective, const Phase *phase, const TraceWord *word,
                     const bool *has_phases) {
    Cost share = ABSENT;
    for (const ObjectiveTerm *term = objective->terms; term < objective->terms + objective->term_count;
         term++) {
        if (term->kind != TERM_TOTAL) continue;
        share = MAX(share, 0);
        if (concerns(term, phase, has_phases))
            share += word_total(word, term->expr, MAX(phase->start - 1, 0), phase->done);
    }
    return share;
}

void add_shares(const Problem *problem, Result *result) {
    if (!result->cost_count || !result->phases->len || result_shows(result, ROLE_EXAMPLE)) return;
    Phase *phases = (Phase *)result->phases->data, *end = phases + result->phases->len;
    g_autofree bool *has_phases = g_new0(bool, problem->spec->binder_count);
    for (const Phase *phase = phases; phase < end; phase++)
        if (phase->frame != ABSENT) has_phases[phase->frame] = true;
    g_autoptr(TraceWord) word = plan_word(problem, result);
    for (Phase *phase = phases; phase < end; phase++) {
        if (phase->done == ABSENT) continue;
        Cost *shares = ARENA_NEW(result->arena, Cost, result->cost_count);
        for (size_t i = 0; i < result->cost_count; i++)
            shares[i] = share_of(&problem->spec->objectives[i], phase, word, has_phases);
        if (!trace_word_is_void(word)) phase->shares = shares;
    }
}
