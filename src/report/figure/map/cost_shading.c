#include "report/figure/map/cost_shading.h"

#include "base/compare.h"
#include <inttypes.h>
#include <string.h>

enum { MOST_COSTS_EVALUATED = 1 << 22 };

/* That of the first track, or else of the model or of its first agent. NULL for a point. */
static const RobotMachine *robot_shown(const Plot *plot) {
    const Range range = plot->track_count                  ? plot->tracks[0].trace->range
                        : plot_has_runs(plot, WHOLE_MODEL) ? WHOLE_MODEL
                                                           : (Range){0, VARIANT_PLAIN};
    if (range.agent >= (int)plot->model->vocabulary.agent_count) return NULL;
    const Machine *machine = model_machine(plot->model, range, plot->budget);
    return robot_machine_of(machine->base ? machine->base : machine);
}

/* Over all actions and values; or, where those are very many, over values that are evenly spread. */
static Value greatest_cost(const Rules *rules, VariableId cost, Cell cell) {
    const Valuation last = rules->cost_valuations > 1 ? rules->valuation_count - 1 : 0;
    const Valuation room = MOST_COSTS_EVALUATED / (rules->cost_cells.count * (rules->move_count + 1)) + 1;
    Value most = 0;
    for (Valuation valuation = 0;; valuation = MIN(valuation + ((last / room) | 1), last)) {
        for (size_t move = 0; move < rules->move_count; move++)
            most = MAX(most, rules_cost(rules, cost, valuation, cell, rules->moves[move].shift.action));
        if (valuation == last) return most;
    }
}

/* By class of cells; -1 for a class without a free cell. The caller frees it. */
static Value *costs_by_class(const Rules *rules, const uint8_t *open, VariableId cost) {
    Value *costs = g_new(Value, rules->cost_cells.count);
    for (size_t i = 0; i < rules->cost_cells.count; i++) costs[i] = -1;
    for (Cell cell = 0; cell < rules->site->grid->cell_count; cell++) {
        Value *own = &costs[cell_partition_class(&rules->cost_cells, cell)];
        if (open[cell] && *own < 0) *own = greatest_cost(rules, cost, cell);
    }
    return costs;
}

/* A level for each value or, if they are many, for the least and for equal spans of the others. */
static void choose_levels(CostShading *shading, const Value *costs, size_t count) {
    g_autofree Value *sorted = g_memdup2(costs, count * sizeof *costs);
    qsort(sorted, count, sizeof *sorted, compare_int64);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (sorted[i] >= 0 && (!distinct || sorted[i] != sorted[distinct - 1]))
            sorted[distinct++] = sorted[i];
    if (distinct < 2) return;
    const Value span =
        distinct <= MOST_COST_LEVELS
            ? 1
            : (sorted[distinct - 1] - sorted[0] + MOST_COST_LEVELS - 2) / (MOST_COST_LEVELS - 1);
    for (size_t i = 0; i < distinct; i++) {
        if (i && sorted[i] <= shading->levels[shading->level_count - 1].range.most) continue;
        const Value most = sorted[0] + (sorted[i] - sorted[0] + span - 1) / span * span;
        shading->levels[shading->level_count++].range =
            (ValueRange){MAX(most - span + 1, sorted[0]), MIN(most, sorted[distinct - 1])};
    }
}

static void gather_cells(CostShading *shading, const Plot *plot, const RobotMachine *robot,
                         const Value *costs) {
    const Grid *grid = plot->model->grid;
    const uint8_t *open = robot->site->terrain->open;
    g_autofree uint8_t *outside = g_malloc(grid->cell_count);
    for (CostLevel *level = shading->levels + 1; level < shading->levels + shading->level_count; level++) {
        for (Cell cell = 0; cell < grid->cell_count; cell++) {
            const Value cost = costs[cell_partition_class(&robot->rules->cost_cells, cell)];
            outside[cell] = !open[cell] || cost < level->range.least;
        }
        level->cells = cells_unlike(grid, outside, NULL, plot->arena);
    }
}

CostShading cost_shading_of(const Plot *plot) {
    const RobotMachine *machine = robot_shown(plot);
    const char *formula = plot->result->formula ? plot->result->formula : "";
    for (int named = 1; machine && named >= 0; named--)
        for (size_t i = 0; i < machine->robot->cost_count && !budget_stopped(plot->budget); i++) {
            const RobotCost *cost = &machine->robot->costs[i];
            CostShading shading = {.name = signature_variable(machine->machine.signature, cost->id)->name,
                                   .cost = cost};
            if ((strstr(formula, shading.name) != NULL) != named) continue;
            g_autofree Value *costs = costs_by_class(machine->rules, machine->site->terrain->open, cost->id);
            choose_levels(&shading, costs, machine->rules->cost_cells.count);
            gather_cells(&shading, plot, machine, costs);
            if (shading.level_count) return shading;
        }
    return (CostShading){0};
}

static bool reads(const RobotCost *cost, VariableId variable) {
    for (size_t i = 0; i < cost->part_count; i++) {
        g_autoptr(GPtrArray) parts = expr_parts(cost->parts[i].when);
        for (guint k = 0; k < parts->len; k++) {
            const Expr *part = parts->pdata[k];
            if (part->op == EXPR_VAR && part->variable == variable) return true;
        }
    }
    return false;
}

bool cost_shading_shows(const CostShading *shading, const Region *region) {
    return shading->cost && reads(shading->cost, region->variable);
}

void cost_shading_draw(const Plot *plot, const CostShading *shading, const MapView *view) {
    Page *page = plot->page;
    for (size_t i = 0; i < shading->level_count; i++) {
        const CostLevel *level = &shading->levels[i];
        const double depth = (double)i / (double)MAX(shading->level_count - 1, 2);
        const Ink ink = {.fill = style_tint(COLOUR_COST, i ? 0.08 + 0.52 * depth : 0)};
        view_paint(view, &level->cells, page, LAYER_BACKGROUND, ink);
        const Key key = {
            .kind = KEY_PATCH,
            .ink = {.fill = ink.fill, .stroke = style_tint(COLOUR_QUIET, 0.6), .width = page->em / 20}};
        if (level->range.least == level->range.most)
            legend_add(plot->legend, key, "%s %" PRId64, shading->name, level->range.least);
        else
            legend_add(plot->legend, key, "%s %" PRId64 "–%" PRId64, shading->name, level->range.least,
                       level->range.most);
    }
}
