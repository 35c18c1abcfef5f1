/* The runs that searches leave in the solver. */
#include "engine/search/query.h"

static Step waiting_step(const Solver *solver, Frame frame, State state) {
    if (frame == solver->trace_count) return (Step){state, (1U << solver->trace_count) - 1, state};
    const Machine *machine = solver_machine(solver, frame);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    size_t best = machine_moves(machine, state, moves) - 1;
    for (size_t i = best + 1; i-- && moves[best].action != solver->stay;)
        if (moves[i].action == solver->stay || moves[i].to == state || moves[best].to != state) best = i;
    return moves[best];
}

void solver_trim_run(Solver *solver, Frame frame, State initial) {
    GArray *run = solver->runs[frame];
    while (run->len && g_array_index(run, Step, run->len - 1).state == NO_STATE) run->len--;
    if (run->len) return;
    const Step step = waiting_step(solver, frame, initial);
    g_array_append_val(run, step);
}

void solver_fit_run(Solver *solver, Frame frame, size_t length) {
    GArray *run = solver->runs[frame];
    if (!run->len)
        solver_trim_run(solver, frame,
                        frame < solver->trace_count ? solver_machine(solver, frame)->initial[0] : 0);
    while (run->len < length) {
        const Step last = g_array_index(run, Step, run->len - 1);
        const bool waits = last.to == last.state && last.action == solver->stay;
        const Step step = waits && frame < solver->trace_count ? last : waiting_step(solver, frame, last.to);
        g_array_append_val(run, step);
    }
    g_array_set_size(run, length);
}
