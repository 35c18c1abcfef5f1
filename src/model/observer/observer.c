#include "model/observer/observer.h"

struct Observer {
    const Machine *world;
    ObserverAutomaton *automaton;
    ObserverState state; /* NO_OBSERVER_STATE before a run */
    bool has_fact;
    BitSet possible;
};

Observer *observer_new(Arena *arena, const Machine *world, const Knowledge *knowledge, const Budget *budget) {
    /* No run is this long, and with a finite look-back the doubts keep their ages. */
    Knowledge aged = *knowledge;
    aged.look_back = MIN(aged.look_back, EVER - 1);
    Observer *observer = ARENA_NEW(arena, Observer, 1);
    *observer =
        (Observer){.world = world,
                   .automaton = automaton_new(arena, world, &aged, budget, ARENA_NEW(arena, uint64_t, 1)),
                   .state = NO_OBSERVER_STATE,
                   .has_fact = knowledge->fact};
    bitset_init_in(arena, &observer->possible, world->state_count);
    return observer;
}

void observer_restart(Observer *observer) { observer->state = NO_OBSERVER_STATE; }

int32_t observer_read(Observer *observer, const Machine *machine, Step step) {
    ObserverAutomaton *automaton = observer->automaton;
    step = machine_step_in(machine, step, observer->world);
    const ObserverState before = observer->state == NO_OBSERVER_STATE
                                     ? automaton_start(automaton, step.state)
                                     : automaton_collect(automaton, observer->state);
    observer->state = automaton_step(automaton, before, step);
    if (!observer->has_fact && automaton_notices(automaton, before, step)) {
        bitset_remove_all(&observer->possible);
        automaton_add_possible(automaton, before, step, observer->state, &observer->possible);
    }
    return automaton_lag(automaton, observer->state);
}

Bits observer_possible(Observer *observer) { return bitset_bits(&observer->possible); }
