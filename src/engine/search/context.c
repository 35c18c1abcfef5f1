#include "engine/search/context.h"

#include "model/fixed_run.h"
#include "model/waiting.h"

Solver *solver_new(Arena *arena, const Problem *problem) {
    const size_t count = problem->spec->binder_count;
    Solver *solver = ARENA_NEW(arena, Solver, 1);
    *solver = (Solver){.problem = problem,
                       .arena = arena,
                       .work = work_of(problem),
                       .store = arena_adopt(arena, residuals_new(), (GDestroyNotify)residuals_free),
                       .distances = distance_cache_new(arena, &solver->work),
                       .observed = observed_machines_new(arena, problem, &solver->work),
                       .trace_count = count,
                       .fixed = fixed_frames(problem->machines, count),
                       .runs = ARENA_NEW(arena, GArray *, count + 1),
                       .stay = symbol_intern("stay")};
    for (Frame frame = 0; frame <= count; frame++) solver->runs[frame] = arena_array(arena, sizeof(Step));
    return solver;
}

void solver_trim_run(Solver *solver, Frame frame, State initial) {
    if (frame == solver->trace_count) return;
    GArray *run = solver->runs[frame];
    while (run->len && g_array_index(run, Step, run->len - 1).state == NO_STATE) run->len--;
    if (run->len) return;
    const Step step = machine_idle_step(solver_machine(solver, frame), initial, solver->stay);
    g_array_append_val(run, step);
}

void solver_fit_run(Solver *solver, Frame frame, size_t length) {
    const size_t known = solver->runs[frame]->len;
    Step *steps = (Step *)g_array_set_size(solver->runs[frame], length)->data;
    if (frame < solver->trace_count) {
        run_extend_idly(solver_machine(solver, frame), steps, known, length);
        return;
    }
    const uint32_t everyone = (1U << solver->trace_count) - 1;
    for (size_t at = known; at < length; at++) steps[at] = (Step){.action = everyone};
}

static void show_timing(Solver *solver, Result *result, size_t length) {
    const size_t count = solver->trace_count;
    solver_fit_run(solver, count, length);
    result_add_timing(result, length - 1, count);
    for (size_t at = 0; at < result->advance_steps * count; at++)
        result->advances[at] = g_array_index(solver->runs[count], Step, at / count).action >> at % count & 1;
}

void solver_show_runs(Solver *solver, Result *result, Role role, size_t length) {
    const Problem *problem = solver->problem;
    const size_t count = problem_leading_count(problem);
    for (Frame frame = 0; frame < count; frame++) {
        const GArray *run = solver->runs[frame];
        Trace *trace = result_add_trace(result, problem, frame, role, length);
        if (run->len) memcpy(trace->steps, run->data, MIN(run->len, length) * sizeof(Step));
        run_extend_idly(solver_machine(solver, frame), trace->steps, run->len, length);
    }
    const Timing *timing = &problem->spec->timing;
    if (timing->present && count == solver->trace_count &&
        timing->quantifier == problem->spec->binders[0].quantifier)
        show_timing(solver, result, length);
}
