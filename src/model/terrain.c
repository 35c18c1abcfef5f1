#include "model/terrain.h"

#include <string.h>

const char *const grid_move_names[MOST_GRID_MOVES] = {"up",      "down",     "left",      "right",     "stay",
                                                      "up-left", "up-right", "down-left", "down-right"};

GridMove grid_move(const Grid *grid, size_t index) {
    static const int right[MOST_GRID_MOVES] = {0, 0, -1, 1, 0, -1, 1, -1, 1};
    static const int up[MOST_GRID_MOVES] = {1, -1, 0, 0, 0, 1, 1, -1, -1};
    return grid_move_by(grid, symbol_intern(grid_move_names[index]), right[index], up[index]);
}

void terrain_set_moves(Terrain *terrain, size_t count) {
    terrain->move_count = count;
    for (size_t i = 0; i < count; i++) terrain->moves[i] = grid_move(terrain->grid, i);
}

static const GridMove *move_towards(const Terrain *terrain, Cell from, Cell to) {
    for (size_t i = 0; i < terrain->move_count; i++)
        if (from + (Cell)terrain->moves[i].offset == to) return &terrain->moves[i];
    return NULL;
}

const GridMove *terrain_move_to(const Terrain *terrain, Cell from, Cell to) {
    const GridMove *move = move_towards(terrain, from, to);
    return move && terrain_passes(terrain, from, move) ? move : NULL;
}

char *terrain_describe_refusal(const Terrain *terrain, Cell from, Cell to) {
    const Grid *grid = terrain->grid;
    const int x = grid_x(grid, to), y = grid_y(grid, to);
    g_autofree char *leg =
        g_strdup_printf("from [%d, %d] to [%d, %d]", grid_x(grid, from), grid_y(grid, from), x, y);
    if (!terrain->open[to]) return g_strdup_printf("[%d, %d] is a wall", x, y);
    if (move_towards(terrain, from, to)) return g_strdup_printf("the move %s cuts the corner of a wall", leg);
    for (size_t i = 0; i < MOST_GRID_MOVES; i++)
        if (from + (Cell)grid_move(grid, i).offset == to)
            return g_strdup_printf("%s is '%s', which is not among the moves", leg, grid_move_names[i]);
    return g_strdup_printf("it jumps %s", leg);
}

void terrain_start_table(Terrain *terrain, size_t intact_modes) {
    const bool crashes = terrain->blocked == BLOCKED_CRASH;
    terrain->intact_modes = intact_modes;
    terrain->mode_count = crashes ? 2 * intact_modes : intact_modes;
    terrain->transitions = g_new(Transition, terrain_transition_count(terrain) + 1);
    for (size_t i = 0; i < terrain_transition_count(terrain); i++) {
        const GridMode mode = (GridMode)(i / terrain->move_count / terrain->class_count);
        const GridMode if_blocked = crashes && mode < intact_modes ? mode + (GridMode)intact_modes : mode;
        terrain->transitions[i] =
            (Transition){.move = {.action = terrain->moves[i % terrain->move_count].action},
                         .to = mode,
                         .if_blocked = terrain->blocked == BLOCKED_FORBID ? NO_MODE : if_blocked};
    }
}

/* Whether it is never blocked in that class. */
static bool is_sure(const Terrain *terrain, const Transition *transition, uint32_t class) {
    return !transition->move.offset && terrain_admits(terrain, transition->to, class);
}

static bool is_never_stuck(const Terrain *terrain, GridMode mode, uint32_t class) {
    const Transition *at = terrain_row(terrain, mode, class), *end = at + terrain->move_count;
    while (at < end && at->if_blocked == NO_MODE && !is_sure(terrain, at, class)) at++;
    return at < end;
}

/* Those by one move of a mode lie at the end of each list. */
static void add_entrance(GArray *list, Entrance entrance) {
    for (guint i = list->len; i--;) {
        const Entrance known = g_array_index(list, Entrance, i);
        if (known.from != entrance.from || known.move != entrance.move) break;
        if (known.offset == entrance.offset) return;
    }
    g_array_append_val(list, entrance);
}

/* Whether, between free cells, the move always leads into that mode. */
static bool always_enters(const Terrain *terrain, GridMode mode, size_t move, GridMode to) {
    for (uint32_t class = 0; class < terrain->class_count; class ++) {
        const Transition *transition = &terrain_row(terrain, mode, class)[move];
        if (transition->to != to || (transition->move.dx && transition->move.dy) ||
            !terrain_admits(terrain, to, class))
            return false;
    }
    return true;
}

static void list_entrances(Terrain *terrain) {
    g_autoptr(Arena) arena = arena_new();
    GArray **lists = ARENA_NEW(arena, GArray *, terrain->mode_count);
    for (GridMode mode = 0; mode < terrain->mode_count; mode++)
        lists[mode] = arena_array(arena, sizeof(Entrance));
    for (GridMode mode = 0; mode < terrain->mode_count; mode++)
        for (uint32_t move = 0; move < terrain->move_count; move++)
            for (uint32_t class = 0; class < terrain->class_count; class ++) {
                const Transition *transition = &terrain_row(terrain, mode, class)[move];
                if (transition->to != NO_MODE)
                    add_entrance(lists[transition->to],
                                 (Entrance){mode, move, transition->move.offset,
                                            !class && always_enters(terrain, mode, move, transition->to)});
                if (transition->if_blocked != NO_MODE && !is_sure(terrain, transition, class))
                    add_entrance(lists[transition->if_blocked], (Entrance){mode, move, 0, false});
            }
    GArray *all = g_array_sized_new(false, false, sizeof(Entrance), 1);
    terrain->first_entrance = g_new0(uint32_t, terrain->mode_count + 1);
    terrain->most_steps_into = 0;
    for (GridMode mode = 0; mode < terrain->mode_count; mode++) {
        terrain->first_entrance[mode + 1] =
            g_array_append_vals(all, lists[mode]->data, lists[mode]->len)->len;
        terrain->most_steps_into = MAX(terrain->most_steps_into, lists[mode]->len + 1);
    }
    terrain->entrances = (Entrance *)g_array_free(all, false);
}

void terrain_finish_table(Terrain *terrain) {
    terrain->is_plain = terrain->intact_modes == 1 && terrain->class_count == 1 && !terrain->admits;
    for (size_t i = 0; i < terrain->move_count; i++) terrain->is_plain &= terrain->transitions[i].to == 0;
    const size_t classes = terrain->class_count;
    terrain->never_stuck = g_new(bool, terrain->mode_count *classes);
    for (size_t row = 0; row < terrain->mode_count * classes; row++)
        terrain->never_stuck[row] =
            is_never_stuck(terrain, (GridMode)(row / classes), (uint32_t)(row % classes));
    list_entrances(terrain);
}

void terrain_set_plain_table(Terrain *terrain) {
    terrain->class_count = 1;
    terrain_start_table(terrain, 1);
    for (size_t i = 0; i < terrain->move_count; i++) terrain->transitions[i].move = terrain->moves[i];
    terrain_finish_table(terrain);
}

void terrain_clear_table(Terrain *terrain) {
    g_free(terrain->transitions);
    g_free(terrain->admits);
    g_free(terrain->never_stuck);
    g_free(terrain->entrances);
    g_free(terrain->first_entrance);
}

bool terrain_is_stuck(const Terrain *terrain, State state) {
    Step steps[MOST_TERRAIN_MOVES];
    return !terrain_steps(terrain, state, steps);
}

bool terrain_moves_alike(const Terrain *a, const Terrain *b) {
    return a->open == b->open && a->move_count == b->move_count && a->mode_count == b->mode_count &&
           a->classes == b->classes && !a->admits == !b->admits &&
           memcmp(a->transitions, b->transitions, terrain_transition_count(a) * sizeof(Transition)) == 0 &&
           (!a->admits || memcmp(a->admits, b->admits, a->mode_count * a->class_count) == 0);
}

bool terrain_can_always_wait(const Terrain *terrain) {
    for (GridMode mode = 0; mode < terrain->mode_count; mode++)
        for (uint32_t class = 0; class < terrain->class_count; class ++) {
            const Transition *at = terrain_row(terrain, mode, class), *end = at + terrain->move_count;
            while (at < end && (at->to != mode || at->move.offset)) at++;
            if (at == end && terrain_admits(terrain, mode, class)) return false;
        }
    return true;
}
