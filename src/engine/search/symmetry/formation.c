#include "engine/search/symmetry/formation.h"

#include "engine/search/subset_construction.h"

enum { MOST_LEADING = 8, MOST_JOINT_MOVES = 4096, TRY_NANOSECONDS = 512, MOVE_NANOSECONDS = 64 };

static bool formations_apply(const Query *query) {
    const Solver *solver = query->solver;
    if (!solver_tuning(solver)->search_formations || solver->problem->spec->timing.present ||
        solver->trace_count > EXACT_FRAMES || query->block_count > 2 || query->blocks[0].count > MOST_LEADING)
        return false;
    size_t moves = 1, cases = 1;
    for (size_t depth = 0; depth < query->block_count; depth++)
        for (size_t i = 0; i < query->blocks[depth].count; i++) {
            const Machine *machine = query->machines[query->blocks[depth].frames[i]];
            if (!machine->terrain) return false;
            if (depth == 0) moves *= machine->terrain->move_count;
            if (depth == 1) cases *= machine->initial_count;
            if (cases > LARGEST_FORMATION) return false;
        }
    return moves <= MOST_JOINT_MOVES;
}

Formations *formations_new(Arena *arena, const Query *query) {
    if (!formations_apply(query)) return NULL;
    bool *foreseeable = ARENA_NEW(arena, bool, residuals_atom_count(query->solver->store));
    const CellClasses *cells = cell_classes_new(arena, query, foreseeable);
    if (!cells) return NULL;
    Formations *formations = ARENA_NEW(arena, Formations, 1);
    *formations = (Formations){.arena = arena,
                               .space = subsets_new(arena, query),
                               .cells = cells,
                               .all = arena_pointers(arena),
                               .key = arena_array(arena, sizeof(uint32_t))};
    formations->space->move->foreseeable = foreseeable;
    interner_init_in(arena, &formations->keys, 0);
    interner_init_in(arena, &formations->views, sizeof(LocalView));
    return formations;
}

static const Terrain *terrain_of(const Formations *formations, Frame frame) {
    return solver_machine(formations->space->query.solver, frame)->terrain;
}

/* The exits that make a difference in that state. */
static uint8_t exits_tried(const Terrain *terrain, State state) {
    const Transition *transitions = terrain_row(terrain, terrain_mode(terrain, state), 0);
    uint8_t exits = 0;
    for (size_t m = 0; m < terrain->move_count; m++) exits |= exit_bit(&transitions[m].move);
    return exits;
}

/* The traces of a state of the search: the leading ones, then each inner case's. */
typedef struct MemberList {
    const State *leading;
    const uint32_t *cases;
    size_t case_count, case_width, count, leading_count;
    Frame frames[LARGEST_FORMATION];
    State states[LARGEST_FORMATION];
} MemberList;

static bool add_members(MemberList *list, const Block *block, const State *states) {
    for (size_t i = 0; i < block->count; i++) {
        if (states[i] == NO_STATE) continue;
        if (list->count == LARGEST_FORMATION) return false;
        list->frames[list->count] = block->frames[i];
        list->states[list->count++] = states[i];
    }
    return true;
}

static bool list_members(const BeliefSpace *space, const State *leading, Belief belief, MemberList *list) {
    const Block *blocks = space->query.blocks;
    list->leading = leading;
    list->count = list->case_count = 0;
    add_members(list, &blocks[0], leading);
    list->leading_count = list->count;
    if (space->query.block_count == 1 || belief == RESIDUAL_NOW) return true;
    list->cases = subset_cases(space, belief, &list->case_count);
    list->case_width = blocks[1].count + 1;
    for (size_t i = 0; i < list->case_count; i++)
        if (!add_members(list, &blocks[1], list->cases + i * list->case_width)) return false;
    return true;
}

static uint32_t number_of(Formations *formations, const MemberList *list, Belief belief, Cell anchor) {
    uint32_t *key =
        (uint32_t *)g_array_set_size(formations->key, 2 + list->case_count + 4 * list->count)->data;
    size_t length = 0;
    key[length++] = list->case_count;
    if (!list->case_count) key[length++] = belief;
    for (size_t i = 1; i <= list->case_count; i++) key[length++] = list->cases[i * list->case_width - 1];
    for (size_t i = 0; i < list->count; i++) {
        const Terrain *terrain = terrain_of(formations, list->frames[i]);
        const Cell cell = terrain_cell(terrain, list->states[i]);
        key[length++] = list->frames[i];
        key[length++] = terrain_mode(terrain, list->states[i]);
        key[length++] = cell - anchor;
        key[length++] = grid_x(terrain->grid, cell) - grid_x(terrain->grid, anchor);
    }
    return interner_add(&formations->keys, key, length);
}

static OffsetEstimate estimate_of_case(Formations *formations, const MemberList *list, size_t index,
                                       const Formation *formation) {
    BeliefSpace *space = formations->space;
    const uint32_t *words = list->case_count ? list->cases + index * list->case_width : NULL;
    Step *offsets = ARENA_NEW(formations->arena, Step, space->query.solver->trace_count);
    for (size_t depth = 0; depth < (words ? 2 : 1); depth++)
        for (size_t i = 0; i < space->query.blocks[depth].count; i++)
            offsets[space->query.blocks[depth].frames[i]].to =
                (depth ? words : list->leading)[i] - formation->anchor;
    return (OffsetEstimate){
        heuristic_estimate(space->heuristic, words ? words[list->case_width - 1] : formation->belief),
        offsets};
}

static void add_bounds(Formations *formations, const MemberList *list, Formation *formation) {
    g_autoptr(GArray) landmarks = g_array_new(false, false, sizeof(OffsetLandmark));
    for (size_t i = 0; i < MAX(list->case_count, 1); i++) {
        const OffsetEstimate placed = estimate_of_case(formations, list, i, formation);
        if (placed.estimate->count != 1) {
            formation->estimates[formation->estimate_count++] = placed;
            continue;
        }
        const LandmarkSet *set = placed.estimate->sets;
        formation->least = MAX(formation->least, set->least);
        for (const Landmark *due = set->landmarks; due < set->landmarks + set->count; due++) {
            const OffsetLandmark landmark = {.distances = due->map->steps,
                                             .offset = placed.offsets[due->frame].to,
                                             .extra = due->extra,
                                             .farthest = MIN(due->farthest, FAR - 1)};
            g_array_append_val(landmarks, landmark);
        }
    }
    formation->landmark_count = landmarks->len;
    formation->landmarks =
        arena_copy(formations->arena, landmarks->data, landmarks->len * sizeof(OffsetLandmark));
}

static Formation *new_formation(Formations *formations, const MemberList *list, Belief belief, Cell anchor) {
    static const uint32_t nothing[1 + LARGEST_FORMATION];
    Arena *arena = formations->arena;
    Formation *formation = ARENA_NEW(arena, Formation, 1);
    *formation = (Formation){
        .id = formations->all->len,
        .member_count = list->count,
        .leading_count = list->leading_count,
        .members = ARENA_NEW(arena, Member, list->count),
        .estimates = ARENA_NEW(arena, OffsetEstimate, MAX(list->case_count, 1)),
        .latest = arena_copy(arena, &(LocalView){.key = nothing}, sizeof(LocalView)),
        .anchor = anchor,
        .states = arena_copy(arena, list->leading, formations->space->query.blocks[0].count * sizeof(State)),
        .belief = belief};
    for (size_t i = 0; i < list->count; i++) {
        const Terrain *terrain = terrain_of(formations, list->frames[i]);
        const CellClasses *cells = &formations->cells[list->frames[i]];
        const State exit_index =
            cells->exits_by_state ? list->states[i] : terrain_cell(terrain, list->states[i]);
        const bool moves_check_exits = i < list->leading_count && cells->only_loses_moves;
        formation->members[i] =
            (Member){.classes = cells->classes,
                     .exits = cells->exits,
                     .offset = list->states[i] - anchor,
                     .exit_offset = exit_index - anchor,
                     .sees_exits = moves_check_exits ? 0 : exits_tried(terrain, list->states[i])};
    }
    add_bounds(formations, list, formation);
    g_ptr_array_add(formations->all, formation);
    return formation;
}

/* With no member left, the anchor stays where it is. */
static Formation *formation_of(Formations *formations, Belief belief, Cell *anchor) {
    BeliefSpace *space = formations->space;
    if (residual_is_settled(belief)) return belief == RESIDUAL_DONE ? &formations->done : &formations->failed;
    State leading[MOST_LEADING];
    const FrameSet frames = belief == RESIDUAL_NOW ? 0 : space->ops->facts(space, belief).frames;
    joint_move_copy_states(space->move, &space->query.blocks[0], frames, leading);
    MemberList list;
    formations->too_large |= !list_members(space, leading, belief, &list);
    if (formations->too_large) return &formations->failed;
    if (list.count) *anchor = terrain_cell(terrain_of(formations, list.frames[0]), list.states[0]);
    const uint32_t id = number_of(formations, &list, belief, *anchor);
    return id < formations->all->len ? formations->all->pdata[id]
                                     : new_formation(formations, &list, belief, *anchor);
}

Formation *formation_at_start(Formations *formations, Cell *anchor) {
    *anchor = 0;
    return formation_of(formations, formations->space->ops->start(formations->space), anchor);
}

/* The steps among which a leading trace chooses. */
typedef struct MemberSteps {
    size_t count;
    Step steps[MOST_ROBOT_MOVES];
    uint8_t exits[MOST_ROBOT_MOVES]; /* what each needs. Where the trace only loses moves, blocked ones are
                                       listed too */
} MemberSteps;

static MemberSteps steps_of_leader(const Formations *formations, const Formation *formation, size_t index,
                                   Cell anchor) {
    if (formation->states[index] == NO_STATE) return (MemberSteps){.count = 1, .steps = {NO_STEP}};
    const Query *query = &formations->space->query;
    const Machine *machine = solver_machine(query->solver, query->blocks[0].frames[index]);
    const Terrain *terrain = machine->terrain;
    const State state = formation->states[index] + (anchor - formation->anchor);
    MemberSteps member = {0};
    if (!formations->cells[query->blocks[0].frames[index]].only_loses_moves) {
        member.count = machine_moves(machine, state, member.steps);
        return member;
    }
    const Cell cell = terrain_cell(terrain, state);
    const Transition *first = terrain_transitions(terrain, terrain_mode(terrain, state), cell);
    for (const Transition *at = first; at < first + terrain->move_count; at++) {
        if (at->move.offset ? at->to == NO_MODE
                            : !terrain_admits(terrain, at->to, terrain_class(terrain, cell)))
            continue;
        member.steps[member.count] =
            (Step){state, at->move.action, terrain_state(terrain, cell + at->move.offset, at->to)};
        member.exits[member.count++] = exit_bit(&at->move);
    }
    return member;
}

static int compare_moves(const void *left, const void *right) {
    const FormationMove *a = left, *b = right;
    return a->moving != b->moving ? b->moving - a->moving : b->choice - a->choice;
}

LocalView *formation_view(Formations *formations, Formation *formation, const uint32_t *key, Cell anchor) {
    LocalView *view;
    if (interner_recall(&formations->views, key, 1 + formation->member_count, &view)) return view;
    const Query *query = &formations->space->query;
    g_autoptr(GArray) moves = g_array_set_size(g_array_new(false, true, sizeof(FormationMove)), 1);
    for (size_t i = 0, member = 0; i < query->blocks[0].count; i++) {
        const MemberSteps own = steps_of_leader(formations, formation, i, anchor);
        const size_t before = moves->len;
        FormationMove *move = (FormationMove *)g_array_set_size(moves, before * own.count)->data;
        for (size_t at = moves->len; at--;) {
            move[at] = move[at % before];
            move[at].choice = at;
            move[at].moving += own.steps[at / before].action != query->solver->stay;
            move[at].exits |= (uint64_t)own.exits[at / before] << 8 * member;
        }
        if (formation->states[i] != NO_STATE) member++;
    }
    g_array_sort(moves, compare_moves);
    work_spend(&query->solver->work, (Nanoseconds)moves->len * MOVE_NANOSECONDS);
    *view =
        (LocalView){.formation = formation,
                    .key = formations->views.sequences[formations->views.count - 1]->words,
                    .move_count = moves->len,
                    .moves = arena_copy(formations->arena, moves->data, moves->len * sizeof(FormationMove))};
    return view;
}

void formation_stage(Formations *formations, const Formation *formation, Cell anchor, FormationMove move) {
    const Block *leading = &formations->space->query.blocks[0];
    for (size_t i = 0, digits = move.choice; i < leading->count; i++) {
        const MemberSteps own = steps_of_leader(formations, formation, i, anchor);
        formations->space->move->tried.steps[leading->frames[i]] = own.steps[digits % own.count];
        digits /= own.count;
    }
}

void formation_try(Formations *formations, const LocalView *view, Cell anchor, FormationMove *move) {
    const Formation *from = view->formation;
    BeliefSpace *space = formations->space;
    work_spend(&space->query.solver->work, TRY_NANOSECONDS);
    formation_stage(formations, from, anchor, *move);
    Belief belief = from->belief;
    if (belief != RESIDUAL_NOW && space->query.block_count > 1)
        belief = subset_shifted(space, belief, anchor - from->anchor);
    Cell next = anchor;
    move->to = formation_of(formations,
                            belief == RESIDUAL_NOW ? RESIDUAL_DONE : space->ops->step(space, belief), &next);
    move->shift = (int32_t)(next - anchor);
    if (move->to == &formations->failed) return;
    const IncomingMove incoming = {view, *move, move->to->incoming};
    move->to->incoming = arena_copy(formations->arena, &incoming, sizeof incoming);
}
