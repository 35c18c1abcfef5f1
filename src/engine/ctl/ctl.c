/* The engines for CTL: labelling, whose time is linear in any graph, and the same with BDDs. */
#include "engine/ctl/ctl.h"

#include "engine/ctl/diagrams.h"
#include "engine/ctl/evidence.h"

const char *ctl_refuses(const Problem *problem) {
    if (problem->question != QUESTION_CTL) return "decides only CTL";
    return problem->model->kind == MODEL_SYSTEM ? "needs a finite model" : NULL;
}

/* A crash lies in a cell too, but a figure shades the cell for the state that has not crashed. */
static void list_satisfying(const Labelling *labelling, const StateWord *set, Result *result) {
    const Machine *machine = labelling->machine;
    result->satisfying = ARENA_NEW(result->arena, Value, labelling->state_count);
    for (size_t i = 0; i < labelling->state_count; i++) {
        const Step step = {.state = labelling->states[i]};
        if (state_set_has(set, step.state) && !(machine->grid && machine_value(machine, VAR_CRASHED, step)))
            result->satisfying[result->satisfying_count++] = machine_pos(machine, step.state);
    }
}

/* Labels the subformulas whose sets are not known yet, operands included. False if the budget stops. */
static bool label_rest(Labelling *labelling, const Temporal *formula, bool *visited) {
    if (!formula || visited[formula->id]) return true;
    visited[formula->id] = true;
    return label_rest(labelling, formula->left, visited) && label_rest(labelling, formula->right, visited) &&
           labelling_of(labelling, formula);
}

static void conclude(const Problem *problem, Labelling *labelling, Result *result) {
    const Temporal *formula = temporal_existential(problem->temporal);
    g_autofree bool *visited = g_new0(bool, labelling->sets->len);
    const bool labelled = label_rest(labelling, formula, visited);
    result->effort = labelling->effort;
    if (!labelled) return;
    const StateWord *satisfying = labelling_of(labelling, formula);
    State failing;
    result->verdict =
        labelling_find_failing(labelling, satisfying, &failing) ? VERDICT_VIOLATED : VERDICT_HOLDS;
    list_satisfying(labelling, satisfying, result);
    ctl_add_evidence(problem, labelling, formula, result);
    result_add_statistic(result, "reachable_states", (double)labelling->state_count);
}

void label_solve(const Problem *problem, Result *const *results) {
    g_auto(Labelling) labelling = labelling_start(problem);
    conclude(problem, &labelling, results[0]);
}

void bdd_solve(const Problem *problem, Result *const *results) {
    g_auto(Labelling) labelling = labelling_start(problem);
    const BuddyEnd end =
        diagrams_label(&labelling, temporal_existential(problem->temporal), problem->most_effort);
    results[0]->effort = labelling.effort;
    if (end == BUDDY_FAILED) results[0]->reason = "the BDD library is out of memory";
    if (end == BUDDY_BUSY) results[0]->engine = "label";
    if (end == BUDDY_DONE || end == BUDDY_BUSY) conclude(problem, &labelling, results[0]);
}
