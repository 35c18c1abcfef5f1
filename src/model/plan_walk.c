/* Holds a plan against a machine. A position need not settle the state or the action, so all the steps that
 * fit are followed forwards, and those that lead nowhere are then dropped. */
#include "model/plan_walk.h"

#include "model/follower.h"
#include "model/refusal.h"
#include "model/robot_machine.h"
#include "model/value_text.h"
#include <math.h>

typedef struct PlanMatcher {
    const PlanReading *reading;
    const Machine *base;
    Diagnostics *diagnostics; /* or NULL */
    Misfit *misfit;
    const Robot *robot;      /* of the base, or NULL */
    bool ignores_values;     /* to find out whether they are why nothing fits */
    Value *positions;        /* the VAR_POS of each step of the plan */
    GArray *here;            /* the states in which a run can be now */
    GArray *steps;           /* those that fit, time by time */
    size_t *starts;          /* of each time in `steps` */
    Step *moves;             /* room for those of one state */
    GHashTable *state_set;   /* scratch */
    GHashTable *own_actions; /* for each word of the plan that was looked up */
} PlanMatcher;

static const PlanStep *step_at(const PlanMatcher *walk, size_t time) {
    return &g_array_index(walk->reading->steps, PlanStep, time);
}

static Span span_of(const PlanMatcher *walk, size_t time) {
    return plan_step_span(walk->reading->file, step_at(walk, time));
}

static bool in_metres(const PlanMatcher *walk, const PlanStep *step) {
    return step->coordinates == COORDINATES_METRES ||
           (step->coordinates == COORDINATES_EITHER && walk->reading->in_metres);
}

G_GNUC_PRINTF(3, 4)
static bool refuse(const PlanMatcher *walk, size_t time, const char *format, ...) {
    if (!walk->diagnostics) return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return diag_error(walk->diagnostics, span_of(walk, time), "step %zu of the plan%s is wrong: %s%s", time,
                      in_metres(walk, step_at(walk, time)) ? ", read in metres," : "", reason,
                      walk->reading->hint ? walk->reading->hint : "");
}

/* Spaces at its ends are padding, unless a model has that very name. */
static Symbol symbol_named(const char *name) {
    const Symbol exact = symbol_find(name);
    if (exact) return exact;
    g_autofree char *trimmed = g_strstrip(g_strdup(name));
    return symbol_intern(trimmed);
}

static bool cell_named(const Grid *grid, const char *name, Cell *cell) {
    g_autofree char *trimmed = g_strstrip(g_strdup(name));
    return grid_cell_named(grid, trimmed, cell);
}

Symbol plan_own_action(const Machine *base, const char *word) {
    return variable_symbol_like(signature_variable(base->signature, VAR_ACTION),
                                symbol_name(symbol_named(word)));
}

/* 0 if the step leaves it open. */
static Symbol action_at(const PlanMatcher *walk, size_t time) {
    const char *word = step_at(walk, time)->action;
    if (!word) return 0;
    const Symbol written = symbol_named(word);
    if (!walk->reading->file->foreign_actions && !walk->base->grid) return written;
    void *own;
    if (!g_hash_table_lookup_extended(walk->own_actions, GUINT_TO_POINTER(written), NULL, &own)) {
        own = GUINT_TO_POINTER(plan_own_action(walk->base, word));
        g_hash_table_insert(walk->own_actions, GUINT_TO_POINTER(written), own);
    }
    return own || walk->reading->file->foreign_actions ? GPOINTER_TO_UINT(own) : written;
}

static bool locate_point(const PlanMatcher *walk, size_t time, Cell *cell) {
    const Grid *grid = walk->base->grid;
    const PlanStep *step = step_at(walk, time);
    if (in_metres(walk, step)) {
        if (grid->cell_metres == 0) return refuse(walk, time, "only a ROS map has world coordinates");
        return grid_cell_at_world(grid, step->x, step->y, cell) ||
               refuse(walk, time, "(%g, %g) is off the map", step->x, step->y);
    }
    if (step->x != floor(step->x) || step->y != floor(step->y))
        return refuse(walk, time, "[%g, %g] is no cell, and only a ROS map has world coordinates", step->x,
                      step->y);
    if (step->x < 0 || step->x >= grid->width || step->y < 0 || step->y >= grid->height)
        return refuse(walk, time, "[%g, %g] is off the map", step->x, step->y);
    *cell = grid_cell(grid, (int)step->x, (int)step->y);
    return true;
}

static bool locate_on_grid(const PlanMatcher *walk, size_t time) {
    const PlanStep *step = step_at(walk, time);
    const bool by_name = step->state && step->coordinates <= COORDINATES_RESULT;
    Cell named = 0, pointed = 0;
    if (by_name && !cell_named(walk->base->grid, step->state, &named))
        return refuse(
            walk, time,
            "'%s' is no cell of the map; a step is x,y or s_<y>_<x>, unless a header names 'x' and 'y'",
            step->state);
    if (step->coordinates && !locate_point(walk, time, &pointed)) return false;
    if (by_name && step->coordinates && named != pointed)
        return refuse(walk, time, "'%s' is not at [%g, %g]", step->state, step->x, step->y);
    walk->positions[time] = by_name ? named : pointed;
    return true;
}

/* A network names its states on demand, so a name is interned here, and doubted only if no move fits. */
static bool locate(const PlanMatcher *walk, size_t time) {
    if (walk->reading->file->has_only_actions) return true;
    if (walk->base->grid) return locate_on_grid(walk, time);
    const char *name = step_at(walk, time)->state;
    if (!name) return refuse(walk, time, "this model is no grid, so a step is a state's name");
    walk->positions[time] = symbol_named(name);
    return true;
}

static bool check_state_name(const PlanMatcher *walk, size_t time) {
    if (!walk->diagnostics) return true;
    const Variable *pos = signature_variable(walk->base->signature, VAR_POS);
    g_autofree const char **names = g_new(const char *, pos->symbol_count);
    for (size_t i = 0; i < pos->symbol_count; i++) {
        if (pos->symbols[i] == walk->positions[time]) return true;
        names[i] = symbol_name(pos->symbols[i]);
    }
    return !pos->symbol_count || diag_unknown(walk->diagnostics, span_of(walk, time), "state",
                                              step_at(walk, time)->state, names, pos->symbol_count);
}

/* The index of a variable that the plan gives another value at this time; else the number of the variables.
 */
static size_t find_other_value(const PlanMatcher *walk, size_t time, State state) {
    const PlanFile *file = walk->reading->file;
    const PlanStep *step = step_at(walk, time);
    for (size_t i = 0; step->values && walk->robot && !walk->ignores_values && i < file->variable_count;
         i++) {
        const RobotVariable *variable =
            step->values[i] == UNSTATED ? NULL : robot_find_variable(walk->robot, file->variables[i]);
        if (variable && (!step->is_stale || variable == walk->robot->heading) &&
            machine_value(walk->base, variable->id, (Step){.state = state}) != step->values[i])
            return i;
    }
    return file->variable_count;
}

static bool fits_at(const PlanMatcher *walk, size_t time, State state) {
    const PlanFile *file = walk->reading->file;
    if (time == walk->reading->steps->len) return true;
    return (file->has_only_actions || machine_pos(walk->base, state) == walk->positions[time] ||
            (step_at(walk, time)->is_repeat && machine_in_transit(walk->base, state))) &&
           find_other_value(walk, time, state) == file->variable_count;
}

/* The state fits the plan at this time but for a value. */
static bool refuse_value(const PlanMatcher *walk, size_t time, State state) {
    const PlanFile *file = walk->reading->file;
    const size_t index = find_other_value(walk, time, state);
    const Variable *variable = signature_variable(walk->base->signature, file->variables[index]);
    g_autoptr(GString) stated = g_string_new(NULL), own = g_string_new(NULL);
    append_value(stated, NULL, variable->sort, step_at(walk, time)->values[index]);
    append_value(own, NULL, variable->sort,
                 machine_value(walk->base, file->variables[index], (Step){.state = state}));
    return refuse(walk, time, "'%s' is %s here, but the model %s %s", variable->name, stated->str,
                  time ? "makes it" : "starts with", own->str);
}

static void find_starts(const PlanMatcher *walk) {
    const Machine *base = walk->base;
    const bool is_state_a_cell = !walk->robot && !walk->reading->file->has_only_actions;
    const CellSet *starts = is_state_a_cell ? machine_region(base, VAR_INITIAL) : NULL;
    if (starts && cell_set_has(starts, (Cell)walk->positions[0]))
        g_array_append_vals(walk->here, &(State){(State)walk->positions[0]}, 1);
    for (size_t i = 0; !starts && i < base->initial_count; i++)
        if (fits_at(walk, 0, base->initial[i])) g_array_append_val(walk->here, base->initial[i]);
}

static PlanMatcher without_values(const PlanMatcher *walk) {
    PlanMatcher lenient = *walk;
    lenient.ignores_values = true;
    return lenient;
}

static bool begin(const PlanMatcher *walk) {
    const Machine *base = walk->base;
    if (!locate(walk, 0)) return false;
    find_starts(walk);
    if (walk->here->len) return true;
    if (!base->grid)
        return check_state_name(walk, 0) &&
               refuse(walk, 0, "'%s' is not an initial state", step_at(walk, 0)->state);
    const PlanMatcher lenient = without_values(walk);
    find_starts(&lenient);
    if (walk->here->len) return refuse_value(walk, 0, g_array_index(walk->here, State, 0));
    const Cell cell = (Cell)walk->positions[0], other = (Cell)machine_pos(base, base->initial[0]);
    const Grid *grid = base->grid;
    const CellSet *starts = machine_region(base, VAR_INITIAL);
    if (starts && cell_set_has(starts, cell))
        return refuse(walk, 0, "'require' is false at [%d, %d]", grid_x(grid, cell), grid_y(grid, cell));
    return refuse(walk, 0, "[%d, %d] is %s; runs start at [%d, %d]%s", grid_x(grid, cell), grid_y(grid, cell),
                  grid->open[cell] ? "not an initial cell" : "a wall", grid_x(grid, other),
                  grid_y(grid, other),
                  (starts ? starts->size : base->initial_count) > 1 ? ", among others" : "");
}

static bool crashes(const Machine *base, Step step) {
    return machine_value(base, VAR_CRASHED, (Step){.state = step.to}) >
           machine_value(base, VAR_CRASHED, step);
}

/* Of the steps that keep the cell: if `stay` does not crash, it stands for all that crash or change nothing.
 */
static size_t drop_needless(const Machine *base, Step *steps, size_t count) {
    const Symbol stay = symbol_intern("stay");
    bool can_stay = false;
    for (size_t i = 0; i < count; i++) can_stay |= steps[i].action == stay && !crashes(base, steps[i]);
    if (!can_stay) return steps_keep_waiting(steps, count, stay);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (steps[i].action == stay || (steps[i].to != steps[i].state && !crashes(base, steps[i])))
            steps[kept++] = steps[i];
    return kept;
}

/* Adds the steps from `state` that fit the plan at this time, with `action` unless it is 0. */
static void add_fitting(const PlanMatcher *walk, size_t time, State state, Symbol action) {
    size_t count = 0;
    for (size_t i = 0, all = machine_moves(walk->base, state, walk->moves); i < all; i++)
        if ((!action || walk->moves[i].action == action) && fits_at(walk, time + 1, walk->moves[i].to))
            walk->moves[count++] = walk->moves[i];
    if (!action && walk->base->grid) count = drop_needless(walk->base, walk->moves, count);
    g_array_append_vals(walk->steps, walk->moves, (guint)count);
}

static bool any_fits(const PlanMatcher *walk, size_t time, Symbol action) {
    for (size_t i = 0; i < walk->here->len; i++)
        add_fitting(walk, time, g_array_index(walk->here, State, i), action);
    return walk->steps->len > walk->starts[time];
}

static bool explain_action(const PlanMatcher *walk, size_t time, Symbol action, bool is_last) {
    const char *advice = walk->reading->file->foreign_actions
                             ? "; if the column 'action' means something else, rename it"
                             : "";
    const State state = g_array_index(walk->here, State, 0);
    g_autofree char *blocked = walk->robot ? refusal_of_action(walk->base, state, action) : NULL;
    if (blocked) return refuse(walk, time, "%s", blocked);
    char buffer[CELL_NAME_SIZE];
    return refuse(walk, time,
                  is_last ? "'%s' is no action in %s%s" : "'%s' does not lead from %s to the next step%s",
                  symbol_name(action), machine_state_name(walk->base, state, buffer), advice);
}

static bool explain_dead_end(const PlanMatcher *walk, size_t time) {
    const Machine *base = walk->base;
    const State *states = (const State *)walk->here->data;
    const Symbol action = action_at(walk, time);
    const PlanMatcher lenient = without_values(walk);
    if (any_fits(&lenient, time, step_at(walk, time)->action_is_hint ? 0 : action)) {
        *walk->misfit = MISFIT_TOO_FAR;
        return refuse_value(walk, time + 1, g_array_index(walk->steps, Step, walk->starts[time]).to);
    }
    if (time + 1 == walk->reading->steps->len || walk->reading->file->has_only_actions)
        return explain_action(walk, time, action, true);
    if (action && any_fits(&lenient, time, 0)) return explain_action(walk, time, action, false);
    char buffer[CELL_NAME_SIZE];
    if (!base->grid)
        return check_state_name(walk, time + 1) &&
               refuse(walk, time + 1, "no edge leads from '%s' to '%s' in one step",
                      machine_state_name(base, *states, buffer), step_at(walk, time + 1)->state);
    if (!machine_roams(base)) return refuse(walk, time + 1, "it leaves the agent's own path");
    bool is_too_far = false;
    g_autofree char *reason =
        refusal_of_cell(base, states, walk->here->len, (Cell)walk->positions[time + 1], &is_too_far);
    if (is_too_far) *walk->misfit = MISFIT_TOO_FAR;
    return refuse(walk, time + 1, "%s", reason);
}

static bool advance(const PlanMatcher *walk, size_t time) {
    if (time + 1 < walk->reading->steps->len && !locate(walk, time + 1)) return false;
    if (!any_fits(walk, time, action_at(walk, time)) &&
        !(step_at(walk, time)->action_is_hint && any_fits(walk, time, 0)))
        return explain_dead_end(walk, time);
    if (walk->robot && walk->steps->len > LIMIT_PLAN_STATES)
        return walk->diagnostics &&
               diag_error(walk->diagnostics, span_of(walk, time),
                          "up to here the plan leaves more steps open than the limit of %d; give it a column "
                          "'action', or columns of the robot's values",
                          LIMIT_PLAN_STATES);
    walk->starts[time + 1] = walk->steps->len;
    g_array_set_size(walk->here, 0);
    g_hash_table_remove_all(walk->state_set);
    for (size_t i = walk->starts[time]; i < walk->steps->len; i++) {
        const State to = g_array_index(walk->steps, Step, i).to;
        if (g_hash_table_add(walk->state_set, GUINT_TO_POINTER(to))) g_array_append_val(walk->here, to);
    }
    return true;
}

/* Goes back in time, and moves the steps that lead on to the end of the array. Leaves `here` at time 0. */
static void drop_dead_ends(const PlanMatcher *walk, size_t length) {
    Step *steps = (Step *)walk->steps->data;
    size_t kept = walk->steps->len, end = kept;
    for (size_t time = length; time-- > 0;) {
        g_hash_table_remove_all(walk->state_set);
        for (size_t i = 0; i < walk->here->len; i++)
            g_hash_table_add(walk->state_set, GUINT_TO_POINTER(g_array_index(walk->here, State, i)));
        g_array_set_size(walk->here, 0);
        for (size_t i = end; i-- > walk->starts[time];) {
            if (!g_hash_table_contains(walk->state_set, GUINT_TO_POINTER(steps[i].to))) continue;
            if (!walk->here->len || steps[kept].state != steps[i].state)
                g_array_append_val(walk->here, steps[i].state);
            steps[--kept] = steps[i];
        }
        end = walk->starts[time];
        walk->starts[time] = kept;
    }
}

Machine *plan_walk(const PlanReading *reading, const Machine *base, PlanEnding ending, Misfit *misfit,
                   Diagnostics *diagnostics) {
    const size_t count = reading->steps->len;
    g_autofree Value *positions = g_new(Value, count);
    g_autofree size_t *starts = g_new0(size_t, count + 1);
    g_autofree Step *moves = g_new(Step, base->most_moves);
    g_autoptr(GArray) here = g_array_new(false, false, sizeof(State));
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));
    g_autoptr(GHashTable) state_set = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) own_actions = g_hash_table_new(NULL, NULL);
    const PlanMatcher walk = {reading, base,  diagnostics, misfit, machine_robot(base), false,      positions,
                              here,    steps, starts,      moves,  state_set,           own_actions};
    const size_t length = action_at(&walk, count - 1) ? count : count - 1;
    *misfit = MISFIT_OTHER;
    if (!begin(&walk)) return NULL;
    for (size_t time = 0; time < length; time++)
        if (!advance(&walk, time)) return NULL;
    drop_dead_ends(&walk, length);
    const Course course = {(const State *)here->data, here->len, (const Step *)steps->data, starts, length};
    return follower_new(base, &course, ending);
}
