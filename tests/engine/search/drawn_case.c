#include "engine/search/drawn_case.h"

#include "model/plan.h"

Case case_draw(const Rule *rules, const char *model_rule, const char *formula_rule, int depth, guint32 seed) {
    Case drawn = {.random = g_rand_new_with_seed(seed)};
    drawn.model = grammar_expand(rules, model_rule, 0, drawn.random);
    drawn.formula = grammar_expand(rules, formula_rule, depth, drawn.random);
    drawn.job = prepared_job("model.yaml", drawn.model, drawn.formula);
    drawn.problem = *job_problem(drawn.job);
    return drawn;
}

void case_clear(Case *drawn) {
    hypertwtl_free(drawn->job);
    g_free(drawn->model);
    g_free(drawn->formula);
    g_rand_free(drawn->random);
}

void draw_walk(const Machine *machine, State state, GRand *random, Step *walk, size_t length) {
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    for (size_t at = 0; at < length; state = walk[at++].to)
        walk[at] = moves[g_rand_int_range(random, 0, (gint32)machine_moves(machine, state, moves))];
}

Machine *random_walker(const Machine *machine, GRand *random, size_t length) {
    g_autofree Step *walk = g_new(Step, length);
    draw_walk(machine, machine->initial[0], random, walk, length);
    return machine_following(machine, walk, length, THEN_STAYS);
}
