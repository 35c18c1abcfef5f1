#include "engine/search/alibis.h"

#include "engine/core/normal_form.h"
#include "engine/search/two_way/companions.h"
#include "logic/hyper/alibi_elimination.h"
#include "model/plan.h"
#include "problem/incumbent.h"

/* The leading traces that may take any run of the alibi's machine, which their observers then hold possible.
 */
static FrameSet peers_of(const Problem *problem, Frame alibi) {
    const Machine *machine = problem->machines[alibi];
    FrameSet peers = 0;
    for (Frame frame = 0; frame < problem_leading_count(problem) && !machine->abstraction; frame++)
        if (problem->machines[frame] == machine && problem_world(problem, frame) == machine)
            peers |= frame_set_of(frame);
    return peers;
}

static bool eliminate_all(Arena *arena, const Problem *problem, Spec *spec) {
    if (problem->ranking || spec->binder_count > EXACT_FRAMES) return false;
    for (Frame frame = spec->binder_count; frame-- > problem_leading_count(problem);)
        if (support_has(spec->body->support, frame) &&
            !spec_eliminate_alibi(arena, spec, frame, peers_of(problem, frame)))
            return false;
    return spec->body != problem->spec->body;
}

/* Runs that share their actions with a plan are better left as traces, whose distances guide its search. */
static bool suits_a_plan(const Problem *problem, const Spec *spec) {
    for (size_t i = problem->spec->knowledge_count; i < spec->knowledge_count; i++)
        if (!companions_apply(&spec->knowledge[i])) return false;
    return true;
}

/* What a limit has left of the search for the least deadline. */
static void hand_over(const NormalForm *normal, const Problem *problem) {
    g_autoptr(Result) best = result_new();
    incumbent_complete(normal->problem.incumbent, best);
    if (best->verdict != VERDICT_HOLDS) return;
    incumbent_raise(problem, best->lower_bound == ABSENT ? best->done : best->lower_bound);
    normal_form_restore(normal, best);
    incumbent_offer(problem, best);
}

static void solve_with(EngineSolver *search, const Problem *problem, const Spec *spec, Result *result) {
    Problem known = *problem;
    known.spec = spec;
    g_autoptr(NormalForm) normal = normal_form_new(&known);
    normal->problem.incumbent = incumbent_serves(problem) ? incumbent_new(&normal->problem) : NULL;
    search(&normal->problem, &result);
    normal_form_restore(normal, result);
    if (!result_is_final(result)) hand_over(normal, problem);
    incumbent_free(normal->problem.incumbent);
}

/* The question as it was asked, along the counterexample. The caller frees the result. */
static Result *ask_along(EngineSolver *search, const Problem *problem, const Result *counterexample,
                         Work *work, Nanoseconds allowance) {
    const size_t count = problem_leading_count(problem);
    g_autoptr(Arena) arena = arena_new();
    const Machine **machines =
        arena_copy(arena, problem->machines, problem->spec->binder_count * sizeof *machines);
    for (Frame frame = 0; frame < count; frame++) {
        const Trace *trace = result_trace(counterexample, frame);
        machines[frame] =
            arena_adopt(arena, machine_following(machines[frame], trace->steps, trace->length, THEN_GOES_ON),
                        (GDestroyNotify)machine_free);
    }
    Problem pinned = *problem;
    pinned.machines = machines;
    Result *answer = work_ask(work, search, &pinned, allowance);
    if (answer->verdict != VERDICT_VIOLATED) g_ptr_array_set_size(answer->traces, 0);
    for (Frame frame = 0; frame < answer->traces->len; frame++)
        trace_move_to_base(result_trace(answer, frame), problem->machines[frame]);
    return answer;
}

/* That shows where its alibis end. */
static void find_leak(EngineSolver *search, const Problem *problem, Work *work, Result *result) {
    if (result->verdict != VERDICT_VIOLATED ||
        problem->spec->binder_count > problem_leading_count(problem) + 1)
        return;
    g_autoptr(Result) answer = ask_along(search, problem, result, work, UNLIMITED);
    g_assert(answer->verdict != VERDICT_HOLDS);
    if (answer->verdict == VERDICT_VIOLATED) result_swap(result, answer);
}

/* Not to pause is one choice of an existential timing. So it holds if it does without the timing, and a run
 * that has no alibi without pauses often has none with them. */
static void solve_with_timing(EngineSolver *search, const Problem *problem, const Spec *known, Work *work,
                              Result *result) {
    Problem brief = *problem;
    brief.most_effort = work_effort_within(work, work->tuning->work_without_timing);
    budget_hush(problem->budget, true);
    solve_with(search, &brief, known, result);
    budget_hush(problem->budget, false);
    work_spend(work, result->effort * MICROSECOND);
    if (result->verdict == VERDICT_HOLDS) return;
    g_autoptr(Result) answer =
        result->verdict == VERDICT_VIOLATED
            ? ask_along(search, problem, result, work, work->tuning->work_without_timing)
            : result_new();
    const bool is_refuted = answer->verdict == VERDICT_VIOLATED;
    g_autoptr(Result) fresh = result_new();
    result_swap(result, is_refuted ? answer : fresh);
    if (is_refuted) return;
    Tuning tuning = *tuning_of(problem);
    tuning.search_alibi_elimination = false;
    Problem timed = *problem;
    timed.tuning = &tuning;
    timed.most_effort = work_effort_within(work, UNLIMITED);
    search(&timed, &result);
    work_spend(work, result->effort * MICROSECOND);
}

bool alibis_solve_as_knowledge(EngineSolver *search, const Problem *problem, Result *result) {
    g_autoptr(Arena) arena = arena_new();
    Spec spec = *problem->spec;
    const bool plans = spec.binders[0].quantifier == EXISTS, is_timed = spec.timing.present;
    if (is_timed && (plans || problem->earliest || spec.timing.quantifier != EXISTS)) return false;
    spec.timing.present = false;
    if (!tuning_of(problem)->search_alibi_elimination || !eliminate_all(arena, problem, &spec) ||
        (plans && !suits_a_plan(problem, &spec)))
        return false;
    Work work = work_of(problem);
    if (is_timed) {
        solve_with_timing(search, problem, &spec, &work, result);
    } else {
        solve_with(search, problem, &spec, result);
        work_spend(&work, result->effort * MICROSECOND);
        if (!plans) find_leak(search, problem, &work, result);
    }
    result->effort = work_effort(&work);
    return true;
}
