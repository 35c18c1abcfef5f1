#include "check/knowledge/watched_trace.h"

#include "check/knowledge/automaton.h"

enum { LOOKUP_NANOSECONDS = 30, MOST_BYTES = 128 << 20 };

struct WatchedTrace {
    const Machine *machine, *world;
    Allowance *allowance;
    GPtrArray *automata;
    size_t *places;   /* by the index of a Knowledge: where a state has its KnowledgeState */
    Interner states;  /* a state of the machine, and one of each automaton */
    Interner steps;   /* a state, an action, and where the machine goes -> State */
    Interner actions; /* a state and an action -> one State that they lead to */
    uint32_t *words;  /* the state being made */
};

WatchedTrace *watched_trace_new(Arena *arena, const Problem *problem, Frame frame, const GPtrArray *uses,
                                Allowance *allowance) {
    WatchedTrace *trace = NULL;
    for (guint i = 0; i < uses->len && !allowance_spent(allowance); i++) {
        const Expr *use = uses->pdata[i];
        if (use->frame != frame) continue;
        if (!trace) {
            trace = ARENA_NEW(arena, WatchedTrace, 1);
            *trace = (WatchedTrace){.machine = problem->machines[frame],
                                    .world = problem_world(problem, frame),
                                    .allowance = allowance,
                                    .automata = arena_pointers(arena),
                                    .places = ARENA_NEW(arena, size_t, problem->spec->knowledge_count)};
        }
        const size_t index = knowledge_index(use->variable);
        g_ptr_array_add(
            trace->automata,
            knowledge_automaton_new(arena, trace->world, &problem->spec->knowledge[index], allowance));
        trace->places[index] = trace->automata->len;
    }
    if (!trace) return NULL;
    trace->words = ARENA_NEW(arena, uint32_t, 1 + trace->automata->len);
    interner_init_in(arena, &trace->states, 0);
    interner_init_in(arena, &trace->steps, sizeof(State));
    interner_init_in(arena, &trace->actions, sizeof(State));
    return trace;
}

State watched_trace_start(WatchedTrace *trace, State initial) {
    allowance_take(trace->allowance, LOOKUP_NANOSECONDS);
    trace->words[0] = initial;
    for (guint i = 0; i < trace->automata->len; i++) trace->words[1 + i] = KNOWLEDGE_START;
    return interner_add(&trace->states, trace->words, 1 + trace->automata->len);
}

State watched_trace_machine_state(const WatchedTrace *trace, State state) {
    return trace->states.sequences[state]->words[0];
}

static State successor(WatchedTrace *trace, State state, Step move) {
    const uint32_t *before = trace->states.sequences[state]->words;
    const Step step = machine_step_in(trace->machine, move, trace->world);
    size_t bytes = 0;
    trace->words[0] = move.to;
    for (guint i = 0; i < trace->automata->len; i++) {
        KnowledgeAutomaton *automaton = trace->automata->pdata[i];
        trace->words[1 + i] = knowledge_automaton_step(automaton, before[1 + i], step);
        bytes += knowledge_automaton_bytes(automaton);
    }
    if (bytes > MOST_BYTES) allowance_give_up(trace->allowance);
    return interner_add(&trace->states, trace->words, 1 + trace->automata->len);
}

Step watched_trace_step(WatchedTrace *trace, State state, Step move) {
    State *to, *by_action;
    allowance_take(trace->allowance, LOOKUP_NANOSECONDS);
    if (!interner_recall(&trace->steps, WORDS(state, move.action, move.to), &to)) {
        allowance_take(trace->allowance, 4 * LOOKUP_NANOSECONDS);
        *to = successor(trace, state, move);
        interner_recall(&trace->actions, WORDS(state, move.action), &by_action);
        *by_action = *to;
    }
    return (Step){state, move.action, *to};
}

Value watched_trace_value(WatchedTrace *trace, VariableId variable, Step step) {
    if (!variable_is_knowledge(variable)) {
        const Step move = {watched_trace_machine_state(trace, step.state), step.action,
                           watched_trace_machine_state(trace, step.to)};
        return machine_value(trace->machine, variable, move);
    }
    const State *to;
    allowance_take(trace->allowance, LOOKUP_NANOSECONDS);
    interner_recall(&trace->actions, WORDS(step.state, step.action), &to);
    const size_t place = trace->places[knowledge_index(variable)];
    return knowledge_automaton_accepts(trace->automata->pdata[place - 1],
                                       trace->states.sequences[*to]->words[place]);
}
