#include "model/waiting.h"

size_t steps_keep_waiting(Step *steps, size_t count, Symbol stay) {
    size_t loops = 0;
    for (size_t i = 0; i < count; i++) {
        if (steps[i].to != steps[i].state) continue;
        if (steps[i].action == stay) {
            steps[0] = steps[i];
            return 1;
        }
        steps[loops++] = steps[i];
    }
    return loops ? loops : count;
}

bool machine_can_always_wait(const Machine *machine) {
    if (machine->grid) return machine->terrain && terrain_can_always_wait(machine->terrain);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    for (State state = 0; state < machine->state_count; state++) {
        steps_keep_waiting(moves, machine_moves(machine, state, moves), 0);
        if (moves[0].to != state) return false;
    }
    return true;
}

Step machine_idle_step(const Machine *machine, State state, Symbol stay) {
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    const size_t count = steps_keep_waiting(moves, machine_moves(machine, state, moves), stay);
    for (size_t i = 0; machine->grid && i < count; i++)
        if (moves[i].action == stay) return moves[i];
    return moves[0];
}

void run_extend_idly(const Machine *machine, Step *steps, size_t count, size_t length) {
    const Symbol stay = symbol_intern("stay");
    for (size_t at = count; at < length; at++) {
        const bool is_waiting = at > 0 && step_waits(steps[at - 1], stay);
        steps[at] = is_waiting
                        ? steps[at - 1]
                        : machine_idle_step(machine, at ? steps[at - 1].to : machine->initial[0], stay);
    }
}
