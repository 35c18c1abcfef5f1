/* Three edits turn moves into waits: of a stretch that returns to its first place, of everything from some
 * step on, and of two opposite moves. Each is tried on one trace and, as formulas tie traces, on all. */
#include "engine/tidy.h"

#include "engine/core/observed.h"
#include "engine/core/runs.h"
#include "engine/core/work.h"
#include "engine/engine.h"
#include "logic/hyper/knowledge_uses.h"
#include "model/plan.h"
#include "model/robot_machine.h"
#include "model/waiting.h"

enum {
    FREE_ALLOWANCE = 1200 * MICROSECOND,
    ENGINE_WORK_DIVISOR = 8, /* beyond that, it gets this part of the engine's work */
    STEP_NANOSECONDS = 20,
    COPY_NANOSECONDS = 2,
    SCAN_NANOSECONDS = 1,
    EVALUATION_NANOSECONDS = 4000,
    LETTER_NANOSECONDS = 80,
    TERM_NANOSECONDS = 20,
    QUESTION_NANOSECONDS = 100 * MICROSECOND,
};

typedef struct Tidier {
    const Problem *problem;
    Result *result;
    PlanTest *costs_no_more; /* or NULL */
    size_t count, length;    /* of the witnesses */
    Work work;
    Symbol stay;
    Residuals *store;
    const Machine *const *observed; /* the machines on which the body is read */
    Residual *trail;                /* what is left of the body before each step */
    size_t unchanged;               /* no edit since the trail was made has touched an earlier step */
    Step *moves;
    Step *saved;      /* [trace * length + step], for undoing an edit */
    uint64_t *places; /* by step, of the trace that is being scanned */
} Tidier;

/* The steps from `first` to `last` become waits: all of them, or only those two. */
typedef struct Edit {
    size_t first, last;
    bool only_ends;
} Edit;

/* An edit may change a robot's variables from there on, as a wait spares its battery. */
static bool has_variables(const Machine *machine) {
    const Robot *robot = machine_robot(machine);
    return robot && robot->variable_count;
}

static uint64_t place_of(const Machine *machine, State state) {
    return has_variables(machine) ? (uint64_t)machine_pos(machine, state) : state;
}

static bool are_in_one_place(const Machine *machine, State a, State b) {
    return a == b || place_of(machine, a) == place_of(machine, b);
}

static bool is_idle(const Tidier *tidier, const Machine *machine, Step step) {
    return step.action == tidier->stay && are_in_one_place(machine, step.state, step.to);
}

/* The move with that action, where `stay` is also any that keeps the state. */
static bool take(Tidier *tidier, const Machine *machine, State state, Symbol action, Step *step) {
    size_t count = machine_moves(machine, state, tidier->moves);
    work_spend(&tidier->work, STEP_NANOSECONDS);
    const bool waits = action == tidier->stay && !has_variables(machine);
    if (waits) count = steps_keep_waiting(tidier->moves, count, action);
    for (size_t i = 0; i < count; i++) {
        *step = tidier->moves[i];
        if (waits ? step->to == state : step->action == action) return true;
    }
    return false;
}

/* How many steps it may change. */
static size_t span_of(const Tidier *tidier, const Trace *trace, Edit edit) {
    return (has_variables(trace->machine) ? tidier->length : edit.last + 1) - edit.first;
}

static bool apply(Tidier *tidier, const Trace *trace, Edit edit) {
    State state = trace->steps[edit.first].state;
    for (size_t at = edit.first; at < tidier->length; state = trace->steps[at++].to) {
        Step *step = &trace->steps[at];
        if (at > edit.last && state == step->state) return true;
        if (at > edit.last && !are_in_one_place(trace->machine, state, step->state)) return false;
        const bool waits = at <= edit.last && (!edit.only_ends || at == edit.first || at == edit.last);
        if (!take(tidier, trace->machine, state, waits ? tidier->stay : step->action, step)) return false;
    }
    return true;
}

/* Asks whether the rest of the prefix holds by the same step, on which later moves have no bearing. */
static bool engine_confirms(Tidier *tidier) {
    Problem side = *tidier->problem;
    g_autofree const Machine **machines =
        g_memdup2(side.machines, side.spec->binder_count * sizeof *machines);
    g_autoptr(GPtrArray) followers = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    for (size_t frame = 0; frame < tidier->count; frame++) {
        const Trace *trace = result_trace(tidier->result, frame);
        g_ptr_array_add(followers,
                        machine_following(trace->machine, trace->steps, trace->length, THEN_STAYS));
        machines[frame] = followers->pdata[frame];
    }
    side.machines = machines;
    side.earliest = true;
    side.most_effort = work_effort_within(&tidier->work, UNLIMITED);
    g_autoptr(Result) answer = engine_ask(&side);
    work_spend(&tidier->work, QUESTION_NANOSECONDS + answer->effort * MICROSECOND);
    return answer->verdict == VERDICT_HOLDS && answer->done <= tidier->result->done;
}

/* A run that starts where the lead does and takes its actions, as far as its own machine allows. */
static const Step *imitate(Tidier *tidier, const Machine *machine, const Trace *lead, Arena *arena) {
    const Value start = machine_pos(lead->machine, lead->steps[0].state);
    size_t first = machine->initial_count - 1;
    while (first && machine_pos(machine, machine->initial[first]) != start) first--;
    Step *run = ARENA_NEW(arena, Step, lead->length);
    for (size_t at = 0; at < lead->length; at++) {
        size_t choice =
            machine_moves(machine, at ? run[at - 1].to : machine->initial[first], tidier->moves) - 1;
        while (choice && tidier->moves[choice].action != lead->steps[at].action) choice--;
        run[at] = tidier->moves[choice];
    }
    return run;
}

/* Where the body is done if each trace that is not shown imitates the first. Formulas tend to excuse runs
 * that differ, so this is the likeliest to refute an edit. */
static Time done_on_sample(Tidier *tidier, size_t first_edited) {
    const Problem *problem = tidier->problem;
    g_autoptr(Arena) arena = arena_new();
    const Step **steps = ARENA_NEW(arena, const Step *, problem->spec->binder_count);
    for (size_t frame = 0; frame < problem->spec->binder_count; frame++) {
        steps[frame] = frame < tidier->count ? result_trace(tidier->result, frame)->steps
                                             : imitate(tidier, problem->machines[frame],
                                                       result_trace(tidier->result, 0), arena);
        steps[frame] = run_observed(arena, tidier->observed[frame], steps[frame], tidier->length);
    }
    Problem observed = *problem;
    observed.machines = tidier->observed;
    const size_t first = MIN(tidier->unchanged, first_edited);
    tidier->unchanged = first_edited;
    return residual_done_on(tidier->store, &(Runs){&observed, steps, tidier->length, tidier->result},
                            tidier->trail, first);
}

static bool still_as_cheap(Tidier *tidier) {
    const Spec *spec = tidier->problem->spec;
    if (!tidier->costs_no_more) return true;
    for (size_t i = 0; i < spec->objective_count; i++)
        work_spend(&tidier->work, TERM_NANOSECONDS * spec->objectives[i].term_count * tidier->length);
    return tidier->costs_no_more(tidier->problem, tidier->result);
}

static bool still_holds(Tidier *tidier, size_t first_edited) {
    const Spec *spec = tidier->problem->spec;
    work_spend(&tidier->work,
               EVALUATION_NANOSECONDS + LETTER_NANOSECONDS * spec->binder_count * tidier->length);
    const bool timing_is_open = spec->timing.present && !tidier->result->advances;
    bool rest_is_universal = !timing_is_open || spec->timing.quantifier == FORALL;
    for (size_t frame = tidier->count; frame < spec->binder_count; frame++)
        rest_is_universal &= spec->binders[frame].quantifier == FORALL;
    if (rest_is_universal && done_on_sample(tidier, first_edited) > tidier->result->done) return false;
    return (tidier->count == spec->binder_count && !timing_is_open) || engine_confirms(tidier);
}

static size_t count_moves(const Tidier *tidier, const Trace *trace, Edit edit) {
    size_t moves = 0;
    for (const Step *step = trace->steps + edit.first; step <= trace->steps + edit.last; step++)
        moves += !are_in_one_place(trace->machine, step->state, step->to) +
                 !is_idle(tidier, trace->machine, *step);
    return moves;
}

/* Keeps the edit of the traces `from` to `to - 1` if it saves moves, costs no more, and the formula still
 * holds. */
static bool try_on(Tidier *tidier, size_t from, size_t to, Edit edit) {
    size_t before = 0, after = 0, edited = from;
    bool kept = true;
    for (; edited < to && kept; edited++) {
        const Trace *trace = result_trace(tidier->result, edited);
        const size_t span = span_of(tidier, trace, edit);
        memcpy(tidier->saved + edited * tidier->length, trace->steps + edit.first, span * sizeof(Step));
        before += count_moves(tidier, trace, edit);
        kept = apply(tidier, trace, edit);
        after += count_moves(tidier, trace, edit);
        work_spend(&tidier->work, span * COPY_NANOSECONDS);
    }
    if (kept && after < before && still_as_cheap(tidier) && still_holds(tidier, edit.first)) return true;
    while (edited-- > from) {
        const Trace *trace = result_trace(tidier->result, edited);
        memcpy(trace->steps + edit.first, tidier->saved + edited * tidier->length,
               span_of(tidier, trace, edit) * sizeof(Step));
    }
    return false;
}

static bool try_edit(Tidier *tidier, size_t frame, Edit edit) {
    if (work_exhausted(&tidier->work)) return false;
    return try_on(tidier, frame, frame + 1, edit) ||
           (tidier->count > 1 && try_on(tidier, 0, tidier->count, edit));
}

/* Waits from as early a step as the formula allows, found by steps back that double while they succeed. */
static bool trim_end(Tidier *tidier, size_t frame) {
    const Trace *trace = result_trace(tidier->result, frame);
    bool changed = false;
    for (size_t end = tidier->length, back = 1; back;) {
        while (end && is_idle(tidier, trace->machine, trace->steps[end - 1])) end--;
        back = MIN(back, end);
        if (back && try_edit(tidier, frame, (Edit){end - back, tidier->length - 1, false})) {
            changed = true;
            end -= back;
            back *= 2;
        } else {
            back /= 2;
        }
    }
    return changed;
}

/* The edits that end at step `last`, shortest first. The places are known up to that step. */
static bool trim_before(Tidier *tidier, size_t frame, size_t last) {
    const Trace *trace = result_trace(tidier->result, frame);
    const Step end = trace->steps[last];
    const Machine *machine = trace->machine;
    if (is_idle(tidier, machine, end)) return false;
    const uint64_t end_place = place_of(machine, end.to);
    bool may_cancel = machine->terrain && end.to != end.state;
    work_spend(&tidier->work, last * SCAN_NANOSECONDS);
    for (size_t first = last + 1; first-- > 0;) {
        const Step start = trace->steps[first];
        if (tidier->places[first] == end_place && !is_idle(tidier, machine, start) &&
            try_edit(tidier, frame, (Edit){first, last, false}))
            return true;
        if (may_cancel && start.to - start.state == end.state - end.to) {
            if (try_edit(tidier, frame, (Edit){first, last, true})) return true;
            may_cancel = false;
        }
    }
    return false;
}

static bool trim_loops(Tidier *tidier, size_t frame) {
    const Trace *trace = result_trace(tidier->result, frame);
    bool changed = false;
    for (size_t last = 0, known = 0; last < tidier->length && !work_exhausted(&tidier->work); last++) {
        for (; known <= last; known++)
            tidier->places[known] = place_of(trace->machine, trace->steps[known].state);
        if (!trim_before(tidier, frame, last)) continue;
        changed = true;
        known = 0;
    }
    return changed;
}

static bool tidy(const Problem *problem, Result *result, PlanTest *costs_no_more) {
    if (problem->question != QUESTION_HYPER || !problem->machines || result->verdict != VERDICT_HOLDS ||
        problem->spec->binders[0].quantifier != EXISTS)
        return false;
    Tidier tidier = {.problem = problem,
                     .result = result,
                     .costs_no_more = costs_no_more,
                     .count = problem_leading_count(problem),
                     .length = (size_t)result->done + 1,
                     .work = work_unlimited(problem->budget),
                     .stay = symbol_intern("stay")};
    tidier.work.limit = FREE_ALLOWANCE + result->effort * MICROSECOND / ENGINE_WORK_DIVISOR;
    size_t most_moves = 0;
    for (size_t frame = 0; frame < problem->spec->binder_count; frame++)
        most_moves = MAX(most_moves, problem->machines[frame]->most_moves);
    g_autofree Step *moves = tidier.moves = g_new(Step, most_moves);
    g_autoptr(Residuals) store = tidier.store = residuals_new();
    g_autofree Residual *trail = tidier.trail = g_new(Residual, tidier.length + 1);
    trail[0] = residual_of(store, problem->spec->body);
    g_autoptr(Arena) arena = arena_new();
    tidier.observed =
        observed_machines_for(observed_machines_new(arena, problem, &tidier.work), store, trail[0]);
    g_autofree Step *saved = tidier.saved = g_new(Step, tidier.count * tidier.length);
    g_autofree uint64_t *places = tidier.places = g_new(uint64_t, tidier.length);
    size_t passes = 0;
    for (bool changed = true; changed; passes++) {
        changed = false;
        for (size_t frame = 0; frame < tidier.count && !work_exhausted(&tidier.work); frame++) {
            changed |= trim_end(&tidier, frame);
            changed |= trim_loops(&tidier, frame);
        }
    }
    return passes > 1;
}

bool tidy_plan(const Problem *problem, Result *result) {
    return !result->cost_count && tidy(problem, result, NULL);
}

/* What an observer knows is too dear to work out anew for each edit. */
bool tidy_ranked_plan(const Problem *problem, Result *result, PlanTest *costs_no_more) {
    return !objectives_read_knowledge(problem->spec) && tidy(problem, result, costs_no_more);
}
