/* Each trap is pointed out once, at the first place that has its shape. */
#include "analysis/explain/sections.h"
#include "logic/hyper/knowledge_uses.h"
#include "logic/hyper/print.h"
#include "logic/hyper/timetable.h"

/* Appends a note and returns true if the formula, at its top, has the trap's shape. */
typedef bool Trap(const Spec *spec, const Formula *formula, GString *out);

static void absolute_window(const Spec *spec, GString *out) {
    const Formula *window = timetable_window(spec->body);
    if (!window) return;
    print_formula(spec, window, g_string_append(out, "  - "));
    g_autofree char *advice = timetable_advice(window);
    g_string_append_printf(out, "\n    %s\n", advice);
}

/* The state formula that `![s]^[0,b]` or `H^b !s` keeps true, or NULL. */
static const Expr *kept_true(const Spec *spec, const Formula *formula) {
    const Formula *inner = formula->count ? formula->args[0] : NULL;
    if (formula->op == FORMULA_HOLD && inner->op == FORMULA_STATE && inner->state->op == EXPR_NOT)
        return inner->state;
    if (formula->op != FORMULA_NOT || inner->op != FORMULA_WITHIN || inner->low ||
        inner->args[0]->op != FORMULA_STATE)
        return NULL;
    return expr_not(formula_pool_exprs(spec->pool), inner->args[0]->state);
}

static bool slow_negation(const Spec *spec, const Formula *both, GString *out) {
    if (both->op != FORMULA_AND) return false;
    const Formula *avoidance = NULL;
    Time others = -1; /* the soonest that the other timed parts are done */
    for (size_t i = 0; i < both->count; i++) {
        const Formula *arg = both->args[i];
        if (kept_true(spec, arg))
            avoidance = avoidance && avoidance->bound >= arg->bound ? avoidance : arg;
        else if (arg->op != FORMULA_STATE)
            others = MAX(others, arg->soonest);
    }
    if (!avoidance || others < 0 || others >= avoidance->bound) return false;
    print_formula(spec, avoidance, g_string_append(out, "  - "));
    g_string_append_printf(
        out,
        "\n    is done only after %d steps, so no plan can finish sooner. To ask for it only "
        "until the rest\n    is done, write: … while ",
        avoidance->bound);
    print_state(spec, kept_true(spec, avoidance), out);
    g_string_append_c(out, '\n');
    return true;
}

static bool separate_arrivals(const Spec *spec, const Formula *all, GString *out) {
    for (size_t i = 0; all->op == FORMULA_AND && i < all->count; i++) {
        const size_t team =
            all->args[i]->op == FORMULA_WITHIN ? formulas_of_team(spec, all->args + i, all->count - i) : 0;
        if (!team) continue;
        print_formula(spec, formula_apply(spec->pool, FORMULA_AND, all->args + i, team),
                      g_string_append(out, "  - "));
        g_string_append(out,
                        "\n    lets each agent be there at its own step, and leave again. For all of them at "
                        "once, write:\n    ");
        g_autofree const Formula **bodies = g_new(const Formula *, team);
        for (size_t k = 0; k < team; k++) bodies[k] = all->args[i + k]->args[0];
        const Formula *together = formula_apply(spec->pool, FORMULA_AND, bodies, team);
        print_formula(spec, formula_rebuild(spec->pool, all->args[i], &together), out);
        g_string_append_c(out, '\n');
        return true;
    }
    return false;
}

static bool find(Trap *trap, const Spec *spec, const Formula *formula, GString *out) {
    bool found = trap(spec, formula, out);
    for (size_t i = 0; i < formula->count && !found; i++) found = find(trap, spec, formula->args[i], out);
    return found;
}

static void avoidable_premise(const Spec *spec, GString *out) {
    for (size_t frame = 0; frame < spec->binder_count; frame++) {
        if (!support_has(spec->premise->support, frame) || spec->binders[frame].quantifier != EXISTS)
            continue;
        g_string_append_printf(
            out,
            "  - The premise speaks of the existential trace %s, which may satisfy the formula "
            "by making\n    the premise false. If it is meant to be true, join it with '&'.\n",
            spec->binders[frame].name);
        return;
    }
}

static bool is_secrecy(const Expr *state) {
    return state->op == EXPR_NOT && expr_is_knowledge(state->args[0]);
}

static bool speaks_of_now(const Knowledge *knowledge) {
    return !knowledge->look_back && !fact_past_count(knowledge->fact);
}

static void put_secrecy(const Spec *spec, const Expr *knows, Knowledge knowledge, GString *out) {
    print_knowledge(spec, &knowledge, spec->binders[knows->frame].name, g_string_append_c(out, '!'));
}

static bool hides_only_present(const Spec *spec, const Expr *state, GString *out) {
    g_autoptr(GPtrArray) parts = expr_parts(state);
    for (guint i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        if (!is_secrecy(part) || !speaks_of_now(spec_knowledge_of(spec, part->args[0]))) continue;
        const Expr *knows = part->args[0];
        Knowledge ever = *spec_knowledge_of(spec, knows), once = ever;
        ever.look_back = EVER;
        once.fact = expr_apply(formula_pool_exprs(spec->pool), EXPR_ONCE, &once.fact, 1);
        print_state(spec, part, g_string_append(out, "  - "));
        g_string_append(out, "\n    hides only the present: the observer may work it out afterwards. To hide "
                             "when it was so,\n    write: ");
        put_secrecy(spec, knows, ever, out);
        put_secrecy(spec, knows, once, g_string_append(out, "\n    To hide that it was ever so, write: "));
        g_string_append_c(out, '\n');
        return true;
    }
    return false;
}

static bool present_secret(const Spec *spec, const Formula *formula, GString *out) {
    return formula->state && hides_only_present(spec, formula->state, out);
}

static bool fleeting_secret(const Spec *spec, const Formula *window, GString *out) {
    if (window->op != FORMULA_WITHIN || window->low == window->high) return false;
    const Formula *body = window->args[0];
    if (body->op != FORMULA_STATE || !is_secrecy(body->state)) return false;
    print_formula(spec, window, g_string_append(out, "  - "));
    g_string_append(
        out,
        "\n    is met by a single step at which the observer does not know. For every step, write:\n    ");
    const Formula *held = formula_hold(spec->pool, window->high - window->low, body);
    print_formula(spec, window->low ? formula_rebuild(spec->pool, window, &held) : held, out);
    g_string_append_c(out, '\n');
    return true;
}

/* A StateReplacer that changes nothing. */
static const Expr *collect_state(void *states, const Expr *state) {
    g_ptr_array_add(states, (void *)state);
    return state;
}

static void knowledge_at_start(const Spec *spec, GString *out) {
    g_autoptr(GPtrArray) states = g_ptr_array_new();
    formula_replace_states(spec->pool, spec->body, FIRST_STEP_ONLY, collect_state, states);
    for (guint i = 0; i < states->len; i++) {
        g_autoptr(GPtrArray) uses = formula_knowledge_uses(formula_state(spec->pool, states->pdata[i]));
        if (!uses->len) continue;
        print_state(spec, uses->pdata[0], g_string_append(out, "  - "));
        g_string_append(
            out,
            "\n    is read here at step 0 only, when the observer has seen one step. For a whole mission, "
            "put\n    it after 'while'; for some step, in a window; for all time, after 'always'.\n");
        return;
    }
}

void explain_traps(const Spec *spec, GString *out) {
    static Trap *const traps[] = {slow_negation, separate_arrivals, present_secret, fleeting_secret};
    if (!spec->body) {
        hides_only_present(spec, spec->always.goal, out);
        return;
    }
    absolute_window(spec, out);
    for (size_t i = 0; i < G_N_ELEMENTS(traps); i++) find(traps[i], spec, spec->body, out);
    knowledge_at_start(spec, out);
    if (spec->premise) avoidable_premise(spec, out);
}
