#include "engine/ltl/ltl.h"

#include "engine/core/atom_classes.h"
#include "engine/ltl/emptiness.h"
#include "engine/ltl/tableau.h"
#include "model/joint_step.h"
#include "model/waiting.h"

/* An atom that seldom changes from one state to the next is known from the state's class. The others are
 * evaluated on each step that the search meets, and numbered from here. */
enum { FIRST_EVALUATED = 1 << 30 };

typedef struct MachineProduct {
    const Machine *machine;
    Tableau *tableau;
    Interner atoms;                    /* an Expr -> its number */
    GPtrArray *classified, *evaluated; /* Exprs */
    AtomClasses classes;
    bool reads_move;
    Interner letters; /* the class, and then the value of each evaluated atom */
    uint32_t *letter; /* one that is being made */
    Step *moves;
    Symbol stay;
} MachineProduct;

static bool seldom_changes(const MachineProduct *product, const Expr *atom) {
    if (!machine_can_list_states(product->machine)) return false;
    const size_t state_count = product->machine->state_count;
    g_auto(BitSet) changes = bitset_new(state_count + 1);
    atom_mark_changes(product->machine, atom, 0, &changes);
    return bits_count(bitset_bits(&changes)) * product->tableau->work->tuning->ltl_states_per_change <=
           state_count;
}

static uint32_t number_atom(void *context, const Temporal *node) {
    MachineProduct *product = context;
    const Expr *atom = node->atom;
    uint32_t *number;
    if (interner_recall(&product->atoms, WORDS(ADDRESS(atom)), &number)) return *number;
    const bool is_classified = !atom->support->acting && seldom_changes(product, atom);
    *number = is_classified ? product->classified->len : FIRST_EVALUATED + product->evaluated->len;
    g_ptr_array_add(is_classified ? product->classified : product->evaluated, (void *)atom);
    product->reads_move |= atom->support->acting != 0;
    return *number;
}

static uint32_t letter_at(MachineProduct *product, Step step) {
    product->letter[0] = atom_class_of(&product->classes, step.state);
    for (guint i = 0; i < product->evaluated->len; i++)
        product->letter[1 + i] = machine_evaluate(product->machine, product->evaluated->pdata[i], step) != 0;
    return interner_add(&product->letters, product->letter, 1 + product->evaluated->len);
}

static bool has_atom(const void *context, uint32_t letter, uint32_t atom) {
    const MachineProduct *product = context;
    const uint32_t *words = product->letters.sequences[letter]->words;
    if (atom >= FIRST_EVALUATED) return words[1 + atom - FIRST_EVALUATED];
    return atom_class_value(&product->classes, words[0], atom);
}

/* Waiting comes first, so that a run does not wander while only the automaton has steps to take. */
static size_t list_moves(const MachineProduct *product, State state) {
    Step *moves = product->moves;
    const size_t count = machine_moves(product->machine, state, moves);
    for (size_t i = 1; i < count && !step_waits(moves[0], product->stay); i++) {
        if (moves[i].to != state) continue;
        const Step loop = moves[i];
        moves[i] = moves[0];
        moves[0] = loop;
    }
    return count;
}

/* An arc's label is the index of the move. */
static void add_arcs(void *context, BuchiNode node, BuchiArcs *arcs) {
    MachineProduct *product = context;
    const size_t count = list_moves(product, node.state);
    TableauMoves moves = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || product->reads_move)
            moves = tableau_moves(product->tableau, node.observer, letter_at(product, product->moves[i]));
        tableau_add_arcs(moves, product->moves[i].to, i, arcs);
    }
}

static bool same_step(Step a, Step b) { return a.state == b.state && a.action == b.action && a.to == b.to; }

/* The automaton may need a few steps of the cycle to settle; the run itself need not show them twice. */
static void fill_trace(const MachineProduct *product, const BuchiPath *lasso, Trace *trace) {
    for (size_t i = 0; i < lasso->arcs.count; i++) {
        list_moves(product, buchi_path_node(lasso, i).state);
        trace->steps[i] = product->moves[lasso->arcs.items[i].label];
    }
    trace->loop = (Time)lasso->loop;
    while (trace->loop > 0 && same_step(trace->steps[trace->loop - 1], trace->steps[trace->length - 1])) {
        trace->loop--;
        trace->length--;
    }
}

static void search(const Problem *problem, MachineProduct *product, Nnf formula, Result *result) {
    Tableau *tableau = product->tableau;
    const BuchiGraph graph = {product->machine->initial,
                              product->machine->initial_count,
                              .initial_observer = tableau_state_of(tableau, formula.fails),
                              .add_arcs = add_arcs,
                              .context = product,
                              .sets = &tableau->sets};
    EmptinessCheck check = {&graph, tableau->work, tableau->work->tuning->ltl_extra_steps,
                            .stem_may_explore = true};
    g_auto(BuchiPath) lasso = {0};
    const Outcome outcome = emptiness_find_lasso(&check, &lasso);
    result_add_statistic(result, "automaton_states", tableau->states.count);
    result_add_statistic(result, "visited", check.visited);
    if (outcome == OUTCOME_NONE_EXISTS) result->verdict = VERDICT_HOLDS;
    if (outcome != OUTCOME_FOUND) return;
    result->verdict = VERDICT_VIOLATED;
    fill_trace(product, &lasso, result_add_trace(result, problem, 0, ROLE_COUNTEREXAMPLE, lasso.arcs.count));
}

const char *ltl_refuses(const Problem *problem) {
    if (problem->question != QUESTION_LTL) return "decides only --ltl";
    if (problem->model->kind == MODEL_SYSTEM) return "needs a finite model";
    return problem->model->kind == MODEL_NETWORK ? "leaves networks to the product and assume engines" : NULL;
}

void ltl_solve(const Problem *problem, Result *const *results) {
    g_autoptr(Arena) arena = arena_new();
    Work work = work_of(problem);
    MachineProduct *product = ARENA_NEW(arena, MachineProduct, 1);
    *product = (MachineProduct){
        .machine = problem->machines[0],
        .tableau = tableau_new(arena, (Alphabet){.has_atom = has_atom, .context = product}, &work),
        .classified = arena_pointers(arena),
        .evaluated = arena_pointers(arena),
        .letter = ARENA_NEW(arena, uint32_t, 1 + temporal_size(problem->temporal)),
        .moves = ARENA_NEW(arena, Step, problem->machines[0]->most_moves),
        .stay = symbol_intern("stay")};
    interner_init_in(arena, &product->atoms, sizeof(uint32_t));
    interner_init_in(arena, &product->letters, 0);
    const NnfTranslation translation = {&product->tableau->formulas, number_atom, product, NNF_ANYTHING};
    const Nnf formula = nnf_translate(&translation, temporal_root(problem->temporal));
    const Expr *const *atoms = (const void *)product->classified->pdata;
    if (atom_classes_init(&product->classes, product->machine, atoms, product->classified->len, SIZE_MAX,
                          &work))
        search(problem, product, formula, results[0]);
    atom_classes_clear(&product->classes);
    results[0]->effort = work_effort(&work);
}
