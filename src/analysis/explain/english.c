#include "analysis/explain/sections.h"
#include "logic/hyper/knowledge_uses.h"
#include "logic/hyper/print.h"
#include "logic/hyper/spelling.h"

enum { DEEPEST_INDENT = 40, MOST_OBSERVERS = 40 };

static const char *trace_of(const Spec *spec, const Expr *variable) {
    return spec->binders[variable->frame].name;
}

static void say_proposition(const Spec *spec, const Expr *variable, bool truth, GString *out) {
    const char *trace = trace_of(spec, variable),
               *name = spelling_variable(spec->spelling, variable->variable);
    const bool on_grid = spec->spelling->vocabulary.is_grid;
    if (on_grid && variable->variable == VAR_CRASHED)
        g_string_append_printf(out, "%s has %scrashed", trace, truth ? "" : "not ");
    else if (on_grid && variable->variable == VAR_INITIAL)
        g_string_append_printf(out, "%s is %son an initial cell", trace, truth ? "" : "not ");
    else if (on_grid && !spec->spelling->guessed)
        g_string_append_printf(out, "%s is %sin %s", trace, truth ? "" : "not ", name);
    else
        g_string_append_printf(out, "%s is %s of %s", name, truth ? "true" : "false", trace);
}

/* False for a comparison that reads best as it was written. */
static bool say_equality(const Spec *spec, const Expr *a, const Expr *b, bool truth, GString *out) {
    if (a->op != EXPR_VAR || expr_is_knowledge(a)) return false;
    const bool is_place = a->variable == VAR_POS && !spec->spelling->vocabulary.is_symbolic;
    const char *name = is_place ? "position" : spelling_variable(spec->spelling, a->variable);
    if (expr_is_constant(b)) {
        g_string_append_printf(out, "the %s of %s is %s", name, trace_of(spec, a), truth ? "" : "not ");
        print_state(spec, b, out);
        return true;
    }
    if (b->op != EXPR_VAR || a->variable != b->variable) return false;
    g_string_append_printf(out, "%s and %s %s %s", trace_of(spec, a), trace_of(spec, b),
                           truth ? "have the same" : "differ in", name);
    return true;
}

static void say_state(const Spec *spec, const Expr *state, GString *out);

static void say_junction(const Spec *spec, const Expr *state, GString *out) {
    const bool all = state->op == EXPR_AND;
    for (size_t i = 0; i < state->count;) {
        const Expr *arg = state->args[i];
        const bool nested = arg->op == EXPR_AND || arg->op == EXPR_OR;
        g_string_append_printf(out, "%s%s", !i ? "" : all ? " and " : " or ", nested ? "(" : "");
        say_state(spec, arg, out);
        if (nested) g_string_append_c(out, ')');
        const size_t team = states_of_team(spec, state->args + i, state->count - i);
        if (team)
            g_string_append(out, all ? " (and likewise each other agent)" : " (or likewise another agent)");
        i += MAX(team, 1);
    }
}

/* Bracketed, unless it is a single clause. */
static void say_operand(const Spec *spec, const Expr *state, GString *out) {
    const bool is_long = state->op == EXPR_AND || state->op == EXPR_OR;
    say_state(spec, state, g_string_append(out, is_long ? "(" : ""));
    g_string_append(out, is_long ? ")" : "");
}

static void say_past(const Spec *spec, const Expr *past, bool truth, GString *out) {
    g_string_append(out, truth ? "(" : "it is not so that (");
    say_operand(spec, past->args[0], out);
    g_string_append(out, past->op == EXPR_ONCE ? " at some step so far)" : " at step 0)");
}

static void say_fact(const Spec *spec, const Expr *knows, GString *out) {
    const Expr *fact = spec_knowledge_of(spec, knows)->fact;
    say_operand(spec, expr_reframe(formula_pool_exprs(spec->pool), fact, &knows->frame), out);
}

/* What a look-back counts. */
static const char *unit_of(const Knowledge *knowledge) { return knowledge->is_clockless ? "change" : "step"; }

static void say_knows(const Spec *spec, const Expr *knows, bool truth, GString *out) {
    const Knowledge *knowledge = spec_knowledge_of(spec, knows);
    print_view(spec, knowledge, trace_of(spec, knows), g_string_append(out, "an observer of "));
    if (!knowledge->look_back) {
        g_string_append(out, truth ? " knows that " : " does not know that ");
    } else {
        g_string_append(out, truth ? " can name a time" : " can name no time");
        if (knowledge->look_back != EVER)
            g_string_append_printf(out, ", %d %s%s ago at most,", knowledge->look_back, unit_of(knowledge),
                                   knowledge->look_back == 1 ? "" : "s");
        g_string_append(out, " at which ");
    }
    say_fact(spec, knows, out);
}

static void say_state(const Spec *spec, const Expr *state, GString *out) {
    const bool truth = state->op != EXPR_NOT;
    const Expr *core = truth ? state : state->args[0];
    if (core->op == EXPR_EQ && say_equality(spec, core->args[0], core->args[1], truth, out)) return;
    if (expr_is_knowledge(core)) {
        say_knows(spec, core, truth, out);
    } else if (expr_is_past(core)) {
        say_past(spec, core, truth, out);
    } else if (core->op == EXPR_VAR) {
        say_proposition(spec, core, truth, out);
    } else if (core->op == EXPR_APART) {
        g_string_append(out, truth ? "no two collide (" : "two collide (");
        print_state(spec, state, out);
        g_string_append_c(out, ')');
    } else if (core->op == EXPR_AND || core->op == EXPR_OR) {
        if (!truth) g_string_append(out, "it is not so that (");
        say_junction(spec, core, out);
        if (!truth) g_string_append_c(out, ')');
    } else {
        print_state(spec, state, out);
    }
}

/* A state formula, or a hold of one: what fits in a clause. */
static bool is_short(const Formula *formula) {
    return (formula->op == FORMULA_HOLD ? formula->args[0] : formula)->op == FORMULA_STATE;
}

static void say_short(const Spec *spec, const Formula *formula, GString *out) {
    const bool held = formula->op == FORMULA_HOLD;
    if (held) g_string_append_printf(out, "for %d steps in a row, ", formula->high + 1);
    say_state(spec, held ? formula->args[0]->state : formula->state, out);
}

/* Where an item of the outline stands. */
typedef struct Item {
    int depth;
    bool at_zero; /* it is started at step 0, so its steps are those of the mission's clock */
} Item;

static GString *start_line(Item item, const char *text, GString *out) {
    g_string_append_printf(out, "%*s%s", 2 * MIN(item.depth, DEEPEST_INDENT), "", text);
    return out;
}

static void say_formula(const Spec *spec, const Formula *formula, Item item, GString *out);

/* Ends the line, and puts the formula under it. */
static void say_below(const Spec *spec, const Formula *formula, Item item, GString *out) {
    g_string_append(out, ":\n");
    say_formula(spec, formula, (Item){item.depth + 1, item.at_zero}, out);
}

static void say_window(const Spec *spec, const Formula *window, Item item, GString *out) {
    if (item.at_zero)
        g_string_append_printf(out, "somewhere in steps %d to %d", window->low, window->high);
    else
        g_string_append_printf(out, "somewhere from %d to %d steps after this part starts", window->low,
                               window->high);
    if (!is_short(window->args[0])) {
        say_below(spec, window->args[0], (Item){item.depth, false}, out);
        return;
    }
    say_short(spec, window->args[0], g_string_append(out, ", "));
    g_string_append_c(out, '\n');
}

static void say_list(const Spec *spec, const Formula *formula, Item item, GString *out) {
    const bool ordered = formula->op == FORMULA_CONCAT;
    g_string_append(out, ordered ? "one after another, each starting one step after the last is first done:\n"
                         : formula->op == FORMULA_AND ? "all of these:\n"
                                                      : "at least one of these:\n");
    for (size_t i = 0; i < formula->count;) {
        const Item inner = {item.depth + 1, item.at_zero && !(ordered && i)};
        say_formula(spec, formula->args[i], inner, out);
        const size_t team = ordered ? 0 : formulas_of_team(spec, formula->args + i, formula->count - i);
        if (team) start_line(inner, "- the same for each other agent\n", out);
        i += MAX(team, 1);
    }
}

static void say_order(const Spec *spec, const Formula *formula, Item item, GString *out) {
    say_below(spec, formula->args[0], item, g_string_append(out, "this is done"));
    start_line(item,
               formula->op == FORMULA_BY ? "  and this is not done earlier"
                                         : "  and this is not done earlier, or at the same step",
               out);
    say_below(spec, formula->args[1], item, out);
}

static void say_formula(const Spec *spec, const Formula *formula, Item item, GString *out) {
    start_line(item, "- ", out);
    if (is_short(formula)) {
        if (item.at_zero)
            g_string_append(out, formula->op == FORMULA_STATE ? "at step 0, " : "from step 0, ");
        say_short(spec, formula, out);
        g_string_append_c(out, '\n');
        return;
    }
    switch (formula->op) {
    case FORMULA_HOLD:
        g_string_append_printf(out, "starting from each of %d steps in a row", formula->high + 1);
        say_below(spec, formula->args[0], (Item){item.depth, false}, out);
        break;
    case FORMULA_NOT:
        g_string_append_printf(out, "this does not happen, which takes %d steps to know", formula->bound);
        say_below(spec, formula->args[0], item, out);
        break;
    case FORMULA_WHILE:
        say_state(spec, formula->state, out);
        say_below(spec, formula->args[0], item, g_string_append(out, ", at every step until this is done"));
        break;
    case FORMULA_WITHIN: say_window(spec, formula, item, out); break;
    case FORMULA_BY:
    case FORMULA_BEFORE: say_order(spec, formula, item, out); break;
    default: say_list(spec, formula, item, out);
    }
}

static void say_range(const Spec *spec, const Binder *binder, GString *out) {
    static const char *const walls[] = {[VARIANT_PLAIN] = "",
                                        [VARIANT_CRASH] = ", in which a wall is a crash",
                                        [VARIANT_BUMP] = ", in which a wall just stops it"};
    g_string_append_printf(out, "run %s", binder->name);
    if (binder->range.agent != NO_AGENT)
        g_string_append_printf(out, " of the agent %s",
                               spec->spelling->vocabulary.agents[binder->range.agent]);
    g_string_append(out, walls[binder->range.variant]);
}

static void say_prefix(const Spec *spec, GString *out) {
    const Spelling *spelling = spec->spelling;
    for (size_t i = 0; i < spec->binder_count;) {
        const Binder *binder = &spec->binders[i];
        const bool team = spelling->binds_team && i == spelling->team[0];
        g_string_append_printf(out, "  %s %s ", i ? "for" : "For",
                               binder->quantifier == EXISTS ? "some" : "every");
        if (team)
            g_string_append(out, "run of each agent");
        else
            say_range(spec, binder, out);
        i += team ? spelling->team_count : 1;
        g_string_append(out, i < spec->binder_count || spec->timing.present ? ",\n" : ":\n");
    }
    if (spec->timing.present)
        g_string_append_printf(out, "  and for %s timing in which no trace pauses more than %d times:\n",
                               spec->timing.quantifier == EXISTS ? "some" : "every", spec->timing.drift);
}

static void say_clause(const Spec *spec, const char *opening, const Expr *state, GString *out) {
    g_string_append_printf(out, "    %s, ", opening);
    say_state(spec, state, out);
    g_string_append_c(out, '\n');
}

static void say_always(const Spec *spec, GString *out) {
    const Always *always = &spec->always;
    if (!expr_is_bool(always->start, true)) say_clause(spec, "if, at step 0", always->start, out);
    if (!expr_is_bool(always->assumption, true))
        say_clause(spec, "for as long as, at every step", always->assumption, out);
    say_clause(spec, "at every step", always->goal, out);
}

void explain_in_words(const Spec *spec, GString *out) {
    const Item top = {2, true};
    say_prefix(spec, out);
    if (!spec->body) {
        say_always(spec, out);
    } else if (spec->premise) {
        say_below(spec, spec->premise, top, start_line(top, "if", out));
        say_below(spec, spec->conclusion, top, start_line(top, "then, also from step 0", out));
    } else {
        say_formula(spec, spec->body, top, out);
    }
}

static void say_sight(const Spec *spec, const Expr *knows, GString *out) {
    const Knowledge *knowledge = spec_knowledge_of(spec, knows);
    g_string_append(out, "    The observer knows the model and forgets nothing. It sees ");
    for (size_t i = 0; i < knowledge->view_count; i++) {
        const Expr *value = expr_reframe(formula_pool_exprs(spec->pool), knowledge->view[i], &knows->frame);
        g_string_append(out, i ? ", and " : "");
        const bool is_test = value->sort.kind == SORT_BOOL && value->count;
        print_state(spec, value, g_string_append(out, is_test ? "whether " : ""));
    }
    g_string_append(out, knowledge->is_clockless ? ", but has no clock: it notices only changes.\n"
                                                 : ", at every step.\n");
    const int agent = spec->binders[knows->frame].range.agent;
    g_string_append_printf(out,
                           "    It holds possible every run of the %s%s that has looked like %s so far%s.\n",
                           agent == NO_AGENT ? "model" : "agent ",
                           agent == NO_AGENT ? "" : spec->spelling->vocabulary.agents[agent],
                           trace_of(spec, knows), knowledge->is_clockless ? ", at any pace" : "");
}

static void say_certainty(const Spec *spec, const Expr *knows, GString *out) {
    const Knowledge *knowledge = spec_knowledge_of(spec, knows);
    say_fact(spec, knows, g_string_append(out, "    This is true when, on all those runs, "));
    if (!knowledge->look_back) {
        g_string_append(out, ".\n");
        return;
    }
    g_string_append(out, knowledge->is_clockless ? " throughout one and the same stretch between changes"
                                                 : " at one and the same step");
    if (knowledge->look_back == EVER)
        g_string_append(out, ",\n    however long ago.\n");
    else
        g_string_append_printf(out, ",\n    from 0 to %d %ss ago.\n", knowledge->look_back,
                               unit_of(knowledge));
}

void explain_observers(const Spec *spec, GString *out) {
    g_autoptr(GPtrArray) uses = spec_knowledge_uses(spec);
    for (guint i = 0; i < MIN(uses->len, MOST_OBSERVERS); i++) {
        print_state(spec, uses->pdata[i], g_string_append(out, "  "));
        say_sight(spec, uses->pdata[i], g_string_append_c(out, '\n'));
        say_certainty(spec, uses->pdata[i], out);
    }
    if (uses->len > MOST_OBSERVERS)
        g_string_append_printf(out, "  and %u more\n", uses->len - MOST_OBSERVERS);
}
