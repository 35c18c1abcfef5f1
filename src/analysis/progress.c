/* When each phase starts and is done on the traces that a result shows. */
#include "analysis/parts.h"
#include "check/word.h"
#include "logic/hyper/phases.h"

typedef struct Progress {
    const Problem *problem;
    TraceWord *word;
    bool *shown;   /* by frame */
    bool stand_in; /* the plan is one of the runs that the traces not shown range over */
} Progress;

/* False if it reads a trace that is not shown. `only` is the one frame that it reads, or ABSENT. */
static bool reads_shown(const Progress *progress, const Formula *formula, int *only) {
    const Support *support = formula->support;
    *only = support->count == 1 ? (int)support->frames[0] : ABSENT;
    for (size_t i = 0; i < support->count; i++)
        if (!progress->shown[support->frames[i]]) return false;
    return true;
}

static const Formula *first_met(const void *context, const Formula *choice) {
    const Progress *progress = context;
    const Formula *best = NULL;
    Time earliest = NEVER;
    for (size_t i = 0; i < choice->count; i++) {
        int only;
        if (!progress->stand_in && !reads_shown(progress, choice->args[i], &only)) continue;
        const Time done = formula_done(choice->args[i], &progress->word->word, 0);
        if (done < earliest) earliest = done, best = choice->args[i];
    }
    return best;
}

/* The same phase, said of the plan in place of the traces that are not shown. */
static const Formula *said_of_plan(const Progress *progress, const Formula *phase) {
    const Spec *spec = progress->problem->spec;
    g_autofree Frame *frames = g_new(Frame, spec->binder_count);
    for (Frame frame = 0; frame < spec->binder_count; frame++)
        frames[frame] = progress->shown[frame] ? frame : 0;
    return formula_reframe(spec->pool, phase, frames);
}

static void add_each(const Progress *progress, const Inquiry *inquiry, const Formula *body) {
    g_autoptr(GArray) places = formula_phases(body, first_met, progress);
    Time start = 0;
    bool known = true;
    for (guint i = 0; i < places->len && !budget_stopped(progress->problem->budget); i++) {
        const PhasePlace *place = &g_array_index(places, PhasePlace, i);
        const Formula *formula = place->formula;
        if (!place->follows) start = 0, known = true;
        Phase phase = {NULL, start, ABSENT, ABSENT, ABSENT, ABSENT, NULL};
        const bool shown = reads_shown(progress, formula, &phase.frame);
        known &= shown || (progress->stand_in && phase.frame != ABSENT);
        if (!known) continue;
        if (!shown) formula = said_of_plan(progress, formula), phase.frame = 0;
        const Time done = start == ABSENT ? NEVER : formula_done(formula, &progress->word->word, start);
        if (trace_word_is_void(progress->word)) return;
        const Formula *window = start == ABSENT ? NULL : phase_window(formula);
        if (window) phase.opens = start + window->low, phase.closes = start + window->high;
        if (done != NEVER) phase.done = done;
        start = done == NEVER ? ABSENT : done + 1;
        if (!shown && done == NEVER) continue;
        phase.formula = inquiry_text(inquiry, formula);
        g_array_append_val(inquiry->result->phases, phase);
    }
}

/* An example, where there is one, says more than the traces that prove the verdict. */
static Role role_to_follow(const Result *result) {
    const Role first = result_trace(result, 0)->role;
    for (size_t i = 0; first != ROLE_COUNTEREXAMPLE && i < result->traces->len; i++)
        if (result_trace(result, i)->role == ROLE_EXAMPLE) return ROLE_EXAMPLE;
    return first;
}

void add_phases(const Inquiry *inquiry, const Formula *body) {
    const Problem *problem = inquiry->problem;
    const Result *result = inquiry->result;
    if (!result->traces->len) return;
    const Spec *spec = problem->spec;
    const Role role = role_to_follow(result);
    g_autofree const Trace **traces = g_new0(const Trace *, spec->binder_count);
    g_autofree bool *shown = g_new0(bool, spec->binder_count);
    for (size_t i = 0; i < result->traces->len; i++)
        if (result_trace(result, i)->role == role)
            traces[result_trace(result, i)->frame] = result_trace(result, i);
    bool stand_in = role == ROLE_WITNESS || role == ROLE_EXAMPLE;
    for (size_t frame = 0; frame < spec->binder_count; frame++) {
        const Binder *binder = &spec->binders[frame];
        if ((shown[frame] = traces[frame])) continue;
        traces[frame] = traces[0];
        stand_in &= binder->quantifier == FORALL && binder->range.agent == spec->binders[0].range.agent;
    }
    g_autoptr(TraceWord) word = trace_word_of(problem, result, traces, spec->binder_count,
                                              role == inquiry->timed_role ? AS_TIMED : IN_STEP);
    add_each(&(Progress){problem, word, shown, stand_in}, inquiry, body);
}
