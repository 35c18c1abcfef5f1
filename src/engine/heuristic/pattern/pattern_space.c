#include "engine/heuristic/pattern/pattern_space.h"

#include "model/distance.h"

enum { MOST_TRANSITIONS = 1 << 16 };

static bool add_stages(PatternSpace *space, Residuals *store) {
    for (Stage stage = 0; stage < space->residuals.count; stage++) {
        if (stage == MOST_STAGES || space->next.count + space->letter_count > MOST_TRANSITIONS) return false;
        const Residual residual = space->residuals.sequences[stage]->words[0];
        for (uint32_t letter = 0; letter < space->letter_count; letter++) {
            const Residual left = stage == STAGE_DONE
                                      ? RESIDUAL_FAILED
                                      : step_graph_read(space->graph, store, residual, letter);
            *VECTOR_PUSH(&space->next) =
                left == RESIDUAL_FAILED ? NO_STAGE : interner_add(&space->residuals, &left, 1);
        }
    }
    return true;
}

static void list_sources(Arena *arena, PatternSpace *space) {
    const size_t letters = space->letter_count, count = space->next.count;
    uint32_t *first = space->first = ARENA_NEW(arena, uint32_t, count + 2);
    space->sources = ARENA_NEW(arena, Stage, count);
    for (size_t at = 0; at < count; at++)
        if (space->next.items[at] != NO_STAGE) first[space->next.items[at] * letters + at % letters + 2]++;
    for (size_t at = 0; at < count; at++) first[at + 2] += first[at + 1];
    for (size_t at = 0; at < count; at++)
        if (space->next.items[at] != NO_STAGE)
            space->sources[first[space->next.items[at] * letters + at % letters + 1]++] =
                (Stage)(at / letters);
}

static size_t count_nodes(const PatternSpace *space, Stage stage) {
    size_t count = 0;
    for (uint32_t letter = 0; letter < space->letter_count; letter++)
        if (pattern_space_has(space, stage, letter)) count += space->graph->letter_sizes.items[letter];
    return count;
}

PatternSpace *pattern_space_new(Arena *arena, const StepGraph *graph, Residuals *store, Residual root,
                                size_t most) {
    PatternSpace *space = ARENA_NEW(arena, PatternSpace, 1);
    *space = (PatternSpace){.graph = graph, .letter_count = graph->letters.values.count};
    interner_init_in(arena, &space->residuals, 0);
    arena_adopt(arena, &space->next, vector_clear);
    interner_add(&space->residuals, WORDS(RESIDUAL_DONE));
    interner_add(&space->residuals, &root, 1);
    if (!add_stages(space, store)) return NULL;
    list_sources(arena, space);
    size_t nodes = 0;
    for (Stage stage = 0; stage < space->residuals.count; stage++) nodes += count_nodes(space, stage);
    return nodes <= most ? space : NULL;
}

Stage pattern_space_find(const PatternSpace *space, Residual residual) {
    for (Stage stage = 0; stage < space->residuals.count; stage++)
        if (space->residuals.sequences[stage]->words[0] == residual) return stage;
    return NO_STAGE;
}

GArray *pattern_space_ends(const PatternSpace *space) {
    const AtomClasses *letters = &space->graph->letters;
    GArray *ends = g_array_new(false, false, sizeof(Vertex));
    VECTOR_EACH(const ClassInterval, interval, &letters->intervals) {
        if (!pattern_space_has(space, STAGE_DONE, interval->class)) continue;
        for (State state = class_interval_first(letters, interval); state < interval->end; state++)
            if (machine_has_state(space->graph->machine, state))
                g_array_append_vals(ends, (Vertex[]){step_graph_vertex(space->graph, state)}, 1);
    }
    return ends;
}

void **pattern_space_tables(Arena *arena, const PatternSpace *space, size_t item_size, bool will_fill) {
    const size_t states = space->graph->machine->state_count, bytes = states * item_size;
    void **tables = ARENA_NEW(arena, void *, space->residuals.count);
    for (Stage stage = 0; stage < space->residuals.count; stage++) {
        const bool is_dense = will_fill && count_nodes(space, stage) > states / 2;
        tables[stage] = arena_adopt(
            arena, is_dense ? memset(distances_allocate(bytes), 0, bytes) : g_malloc0(bytes), g_free);
    }
    return tables;
}
