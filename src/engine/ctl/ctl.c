#include "engine/ctl/ctl.h"

#include "engine/ctl/bdd_fixpoints.h"
#include "engine/ctl/witness.h"

const char *ctl_refuses(const Problem *problem) {
    if (problem->question != QUESTION_CTL) return "decides only CTL";
    return problem->model->kind == MODEL_SYSTEM ? "needs a finite model" : NULL;
}

/* A cell is listed once, if some state there that has not crashed satisfies the formula. */
static void list_satisfying(const Labelling *labelling, Result *result) {
    const Machine *machine = labelling->machine;
    const Bits satisfying = labelling->labels[labelling->root->id];
    g_auto(BitSet) cells = bitset_new(machine->grid ? machine->grid->cell_count : 0);
    const size_t most = machine->grid ? machine->grid->cell_count : SIZE_MAX;
    result->satisfying = ARENA_NEW(result->arena, Value, MIN(bits_count(labelling->reachable), most));
    FOR_EACH_BIT(state, satisfying) {
        if (!machine->grid)
            result->satisfying[result->satisfying_count++] = machine_pos(machine, state);
        else if (!machine_value(machine, VAR_CRASHED, (Step){.state = state}))
            bitset_add(&cells, (Cell)machine_pos(machine, state));
    }
    const Bits listed = bitset_bits(&cells);
    FOR_EACH_BIT(cell, listed) result->satisfying[result->satisfying_count++] = cell;
}

static void conclude(const Problem *problem, Labelling *labelling, Result *result) {
    const bool is_complete = labelling_complete(labelling);
    result->effort += work_effort(&labelling->work);
    if (!is_complete) return;
    result->verdict = labelling_failing_state(labelling) == NO_STATE ? VERDICT_HOLDS : VERDICT_VIOLATED;
    list_satisfying(labelling, result);
    ctl_add_witness(problem, labelling, result);
    result_add_statistic(result, "reachable_states", (double)bits_count(labelling->reachable));
}

void label_solve(const Problem *problem, Result *const *results) {
    if (gives_up_listing_states(problem, results[0])) return;
    g_auto(Labelling) labelling = labelling_new(problem);
    conclude(problem, &labelling, results[0]);
}

void bdd_solve(const Problem *problem, Result *const *results) {
    if (gives_up_listing_states(problem, results[0])) return;
    g_auto(Labelling) labelling = labelling_new(problem);
    Work work = work_of(problem);
    const BuddyEnd end = bdd_fixpoints_label(&labelling, &work);
    results[0]->effort = work_effort(&work);
    if (end == BUDDY_FAILED) results[0]->reason = "the BDD library is out of memory";
    if (end == BUDDY_BUSY) results[0]->engine = "label";
    if (end == BUDDY_DONE || end == BUDDY_BUSY) conclude(problem, &labelling, results[0]);
}
