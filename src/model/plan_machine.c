/* Chooses the reading of a plan that is a run of the model, and says what would mend one that is none. */
#include "model/plan_walk.h"
#include "model/robot_machine.h"

/* A step no longer than this passes over no row. */
static uint64_t least_gap(const GArray *rows) {
    uint64_t least = UINT64_MAX;
    for (size_t i = 1; i < rows->len; i++) {
        const uint64_t gap = (uint64_t)g_array_index(rows, PlanStep, i).time -
                             (uint64_t)g_array_index(rows, PlanStep, i - 1).time;
        if (gap) least = MIN(least, gap);
    }
    return least;
}

/* The next of …, 1, 0.5, 0.25, 0.2, 0.1, … seconds below `length`, or 0. */
static LogTime next_round_length(LogTime length) {
    static const int divisors[] = {2, 4, 5, 10};
    for (LogTime power = SECOND * SECOND; power >= 10; power /= 10)
        for (size_t i = 0; i < G_N_ELEMENTS(divisors); i++)
            if (power / divisors[i] < length) return power / divisors[i];
    return 0;
}

/* Tries shorter steps until the log is a run. */
static char *advise_on_step(const Plan *plan, PlanReading reading, const Machine *base) {
    const uint64_t gap = least_gap(plan->rows);
    for (LogTime length = plan->step_length; (uint64_t)length > gap;) {
        length = next_round_length(length);
        g_autoptr(GArray) steps = length ? plan_sample(plan, length) : NULL;
        if (!steps) break;
        reading.steps = steps;
        Misfit misfit;
        g_autoptr(Machine) machine = plan_walk(&reading, base, THEN_STAYS, &misfit, NULL);
        if (machine)
            return g_strdup_printf("; a step of %.9g s is too long for this robot, and --step %.9g would do",
                                   in_seconds(plan->step_length), in_seconds(length));
    }
    return g_strdup("; no shorter --step makes this log a run: log more often, or give the model larger "
                    "cells or more moves");
}

static void report_mismatch(const Plan *plan, PlanReading reading, const Machine *base, Misfit misfit,
                            Diagnostics *diagnostics) {
    g_autofree char *hint =
        misfit == MISFIT_TOO_FAR && plan->file->has_times ? advise_on_step(plan, reading, base) : NULL;
    reading.hint = hint;
    machine_free(plan_walk(&reading, base, THEN_STAYS, &misfit, diagnostics));
}

/* Whether each step is in the same cell, in metres as in cells. */
static bool units_agree(const Plan *plan, const Grid *grid) {
    for (size_t i = 0; i < plan->steps->len; i++) {
        const PlanStep *step = &g_array_index(plan->steps, PlanStep, i);
        Cell cell;
        if (step->coordinates == COORDINATES_EITHER &&
            (!grid_cell_at_world(grid, step->x, step->y, &cell) || grid_x(grid, cell) != step->x ||
             grid_y(grid, cell) != step->y))
            return false;
    }
    return true;
}

static void report_ambiguous_unit(const Plan *plan, Diagnostics *diagnostics) {
    const PlanStep *first = &g_array_index(plan->steps, PlanStep, 0);
    diag_error(diagnostics, plan_step_span(plan->file, first),
               "this log is one run if it counts cells, and another if it is in metres; to choose, head its "
               "columns 'x (cells)' and 'y (cells)', or 'x (m)' and 'y (m)'");
}

/* If the action column has some of the model's actions, another word in it may be a typing error. */
static void note_unread_word(Plan *plan, const Machine *base) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const PlanStep *unread = NULL;
    bool has_known = false;
    for (size_t i = 0; plan->file->foreign_actions && i < plan->steps->len; i++) {
        const PlanStep *step = &g_array_index(plan->steps, PlanStep, i);
        if (!step->action || !g_hash_table_add(seen, (char *)step->action)) continue;
        if (plan_own_action(base, step->action))
            has_known = true;
        else if (!unread)
            unread = step;
    }
    if (has_known && unread)
        plan_add_note(plan,
                      "Words that are no action of the model, such as '%s' on line %u of %s, are not read.",
                      unread->action, unread->line, plan->file->source->name);
}

/* Cells alone need not tell a robot's first values, nor whether it turned or took something. */
static void note_open_choice(Plan *plan, const Machine *machine) {
    if (!machine_robot(machine)) return;
    if (machine->initial_count > 1) {
        plan_add_note(plan,
                      "The plan %s does not say how the robot starts, so it stands for every run that fits.",
                      plan->name);
        return;
    }
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    moves->to = machine->initial[0];
    for (size_t time = 0; time + 1 < plan->steps->len; time++) {
        if (machine_moves(machine, moves->to, moves) == 1) continue;
        plan_add_note(
            plan,
            "The plan %s does not say which action is taken at step %zu, so it stands for every run "
            "that fits.",
            plan->name, time);
        return;
    }
}

static bool may_start_at(PlanStep row, PlanReading reading, const Machine *base) {
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof row);
    row.action = NULL;
    reading.steps = g_array_append_val(steps, row);
    g_autoptr(Machine) machine = plan_walk(&reading, base, THEN_STAYS, &(Misfit){MISFIT_OTHER}, NULL);
    return machine;
}

/* A column that changes only at initial states may tell robots apart, so the log is refused as ambiguous.
 * A column that changes in every row is a row number. */
static bool check_one_run(const Plan *plan, PlanReading reading, const Machine *base,
                          Diagnostics *diagnostics) {
    const PlanStep *rows = (const PlanStep *)plan->rows->data;
    for (size_t id = 0; id < MOST_DOUBTFUL_IDS && plan->file->doubtful_ids[id].source; id++) {
        size_t runs = 1, row = 1;
        for (; row < plan->rows->len; row++) {
            if (!(rows[row].new_ids >> id & 1)) continue;
            if (!may_start_at(rows[row], reading, base)) break;
            runs++;
        }
        if (row == plan->rows->len && runs > 1 && runs < row)
            return diagnostics &&
                   diag_error(
                       diagnostics, plan->file->doubtful_ids[id],
                       "this column changes only where another run could start; if it tells runs apart, "
                       "head it 'run', and else leave it out");
    }
    return true;
}

Machine *plan_machine(Plan *plan, const Machine *base, PlanEnding ending, Diagnostics *diagnostics) {
    const bool has_world = base->grid && base->grid->cell_metres > 0;
    const PlanReading likely = {plan->file, plan->steps, .in_metres = has_world && plan->file->has_decimals};
    const PlanReading other = {plan->file, plan->steps, .in_metres = !likely.in_metres};
    const bool has_other = has_world && !plan->file->has_fractions && !units_agree(plan, base->grid);
    Misfit misfit, other_misfit;
    g_autoptr(Machine) machine = plan_walk(&likely, base, ending, &misfit, NULL);
    g_autoptr(Machine) other_machine =
        has_other ? plan_walk(&other, base, ending, &other_misfit, NULL) : NULL;
    if (!check_one_run(plan, other_machine && !machine ? other : likely, base, diagnostics)) return NULL;
    if (machine && !other_machine) {
        note_unread_word(plan, base);
        note_open_choice(plan, machine);
        return g_steal_pointer(&machine);
    }
    if (other_machine && !machine) {
        note_unread_word(plan, base);
        note_open_choice(plan, other_machine);
        plan_add_note(plan, "The log %s is read in %s, since in %s it is no run of the model.", plan->name,
                      other.in_metres ? "metres" : "cells", other.in_metres ? "cells" : "metres");
        return g_steal_pointer(&other_machine);
    }
    if (diagnostics && machine) report_ambiguous_unit(plan, diagnostics);
    if (diagnostics && !machine) report_mismatch(plan, likely, base, misfit, diagnostics);
    return NULL;
}
