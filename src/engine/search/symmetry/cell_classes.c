#include "engine/search/symmetry/cell_classes.h"

#include "engine/core/atom_classes.h"
#include "engine/core/ties.h"

enum { MOST_CLASSES = UINT8_MAX + 1 };

/* NULL if there are too many. */
static const uint8_t *classes_by_state(Arena *arena, Solver *solver, Frame frame, const GPtrArray *local) {
    const Machine *machine = solver_machine(solver, frame);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (guint i = 0; i < local->len; i++)
        if (support_is_only(((const Expr *)local->pdata[i])->support, frame))
            g_ptr_array_add(own, local->pdata[i]);
    g_auto(AtomClasses) classes;
    const Terrain *terrain = machine->terrain;
    if (!atom_classes_init(&classes, machine, (const Expr *const *)own->pdata, own->len,
                           MOST_CLASSES / terrain->class_count, &solver->work))
        return NULL;
    uint8_t *by_state = arena_adopt(arena, g_malloc0(machine->state_count), g_free);
    VECTOR_EACH(const ClassInterval, run, &classes.intervals) {
        const State first = class_interval_first(&classes, run);
        if (run->class) memset(by_state + first, (int)run->class, run->end - first);
    }
    const size_t cells = terrain->grid->cell_count, count = classes.values.count;
    for (uint8_t *map = by_state; terrain->classes && map < by_state + machine->state_count; map += cells)
        for (size_t cell = 0; cell < cells; cell++) map[cell] += terrain->classes[cell] * count;
    return by_state;
}

static uint64_t eight_cells(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static void mark_exit(const Terrain *terrain, const GridMove *move, uint8_t *exits) {
    const uint8_t bit = exit_bit(move);
    const size_t end = terrain->grid->cell_count - terrain->grid->stride - 1;
    size_t cell = terrain->grid->stride + 1;
    for (; cell + 8 <= end; cell += 8) {
        const uint8_t *here = terrain->open + cell;
        const uint64_t passes = eight_cells(here + move->offset) & eight_cells(here + move->dx) &
                                eight_cells(here + move->offset - move->dx) & eight_cells(here);
        const uint64_t found = eight_cells(exits + cell) | passes * bit;
        memcpy(exits + cell, &found, sizeof found);
    }
    for (; cell < end; cell++) exits[cell] |= terrain_passes(terrain, cell, move) * bit;
}

static const uint8_t *exits_by_cell(Arena *arena, const Terrain *terrain) {
    uint8_t *exits = arena_adopt(arena, g_malloc0(terrain->grid->cell_count), g_free);
    uint8_t marked = 0;
    for (size_t i = 0; i < terrain_transition_count(terrain); i++) {
        const GridMove *move = &terrain->transitions[i].move;
        if (exit_bit(move) & ~marked) mark_exit(terrain, move, exits);
        marked |= exit_bit(move);
    }
    return exits;
}

static const uint8_t *exits_by_state(Arena *arena, const Machine *machine) {
    const Terrain *terrain = machine->terrain;
    const size_t cells = terrain->grid->cell_count;
    const uint8_t *by_cell = exits_by_cell(arena, terrain);
    uint8_t *exits = arena_adopt(arena, g_malloc(machine->state_count), g_free);
    for (GridMode mode = 0; mode < terrain->mode_count; mode++) {
        uint8_t *map = memcpy(exits + mode * cells, by_cell, cells);
        for (Cell cell = 0; cell < cells; cell++) {
            const Transition *first = terrain_transitions(terrain, mode, cell);
            for (const Transition *at = first; map[cell] && at < first + terrain->move_count; at++)
                if (!terrain_admits(terrain, at->to, terrain_class(terrain, cell + (Cell)at->move.offset)))
                    map[cell] &= ~exit_bit(&at->move);
        }
    }
    return exits;
}

const CellClasses *cell_classes_new(Arena *arena, const Query *query, bool *foreseeable) {
    Solver *solver = query->solver;
    const FrameSet frames = residual_frames(solver->store, query->body);
    g_autoptr(GPtrArray) local = g_ptr_array_new();
    for (uint32_t id = 0; id < residuals_atom_count(solver->store); id++) {
        const Atom *atom = residuals_atom(solver->store, id);
        const guint known = local->len;
        if (!residual_may_read(solver->store, query->body, atom)) continue;
        if (!is_translation_invariant(atom->expr, local)) return NULL;
        foreseeable[id] = local->len == known;
    }
    CellClasses *all = ARENA_NEW(arena, CellClasses, solver->trace_count);
    for (Frame frame = 0; frame < solver->trace_count; frame++) {
        if (!(frames & frame_set_of(frame))) continue;
        const Terrain *terrain = solver_machine(solver, frame)->terrain;
        for (Frame other = 0; other < frame; other++)
            if (all[other].exits && terrain_moves_alike(solver_machine(solver, other)->terrain, terrain))
                all[frame].exits = all[other].exits;
        all[frame].exits_by_state = terrain->admits;
        all[frame].only_loses_moves = terrain->blocked == BLOCKED_FORBID && terrain_can_always_wait(terrain);
        if (!all[frame].exits)
            all[frame].exits = terrain->admits ? exits_by_state(arena, solver_machine(solver, frame))
                                               : exits_by_cell(arena, terrain);
        all[frame].classes = classes_by_state(arena, solver, frame, local);
        if (!all[frame].classes) return NULL;
    }
    return all;
}
