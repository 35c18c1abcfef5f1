#include "model/edges.h"

Edges edges_of(const Machine *machine, const uint8_t *only) {
    size_t room = machine->state_count + machine->most_moves, size = 0;
    Edges edges = {machine->state_count, g_new(uint32_t, machine->state_count + 1), g_new(State, room)};
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    for (State state = 0; state < machine->state_count; state++) {
        edges.first[state] = (uint32_t)size;
        if (only && !only[state]) continue;
        const size_t count = machine_moves(machine, state, moves);
        if (size + count > room) edges.neighbours = g_renew(State, edges.neighbours, room *= 2);
        for (size_t i = 0; i < count; i++) edges.neighbours[size++] = moves[i].to;
    }
    edges.first[machine->state_count] = (uint32_t)size;
    return edges;
}

Edges edges_reversed(const Edges *edges) {
    const size_t states = edges->state_count, size = edges->first[states];
    Edges reversed = {states, g_new0(uint32_t, states + 1), g_new(State, size + 1)};
    for (size_t i = 0; i < size; i++) reversed.first[edges->neighbours[i]]++;
    for (size_t state = 1; state <= states; state++) reversed.first[state] += reversed.first[state - 1];
    for (State state = (State)states; state-- > 0;)
        for (uint32_t i = edges->first[state + 1]; i-- > edges->first[state];)
            reversed.neighbours[--reversed.first[edges->neighbours[i]]] = state;
    return reversed;
}

void edges_clear(Edges *edges) {
    g_free(edges->first);
    g_free(edges->neighbours);
    *edges = (Edges){0};
}
