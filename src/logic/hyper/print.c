#include "logic/hyper/print.h"

#include "expr/exact.h"
#include "logic/hyper/knowledge_uses.h"
#include "logic/hyper/lexer.h"
#include "logic/hyper/spelling.h"
#include <string.h>

typedef struct SpecPrinter {
    const Spec *spec;
    const Spelling *spelling;
    GString *out;
    const char *alias; /* inside `all r:`, the name that stands for the trace `aliased`; else NULL */
    Frame aliased;
    /* In a `knows`, `alias` is the observed trace, or NULL if that goes unnamed. */
    bool omits_suffix;
} SpecPrinter;

/* Prints a Formula or an Expr as an operand of a binary operator. */
typedef void OperandPrinter(const SpecPrinter *printer, const void *item);

static void put(const SpecPrinter *printer, const char *text) { g_string_append(printer->out, text); }

static void put_quoted(const SpecPrinter *printer, const char *text) {
    const char *quote = strchr(text, '"') ? "'" : "\"";
    g_string_append_printf(printer->out, "%s%s%s", quote, text, quote);
}

static void put_name(const SpecPrinter *printer, const char *name) {
    const bool reserved =
        lexer_is_keyword(name) || g_str_equal(name, "timing") || g_str_equal(name, "agents");
    (lexer_is_word(name) && !reserved ? put : put_quoted)(printer, name);
}

static const char *trace_name(const SpecPrinter *printer, Frame frame) {
    return printer->alias && frame == printer->aliased ? printer->alias : printer->spec->binders[frame].name;
}

/* `name_trace`, unless that would be read as another name or trace. */
static void put_variable(const SpecPrinter *printer, const Expr *variable) {
    const char *name = spelling_variable(printer->spelling, variable->variable);
    if (printer->omits_suffix && (!printer->alias || lexer_is_bare_name(name))) {
        (lexer_is_bare_name(name) ? put : put_quoted)(printer, name);
        return;
    }
    const char *trace = trace_name(printer, variable->frame);
    g_autofree char *word = g_strconcat(name, "_", trace, NULL);
    bool clear = !printer->omits_suffix && lexer_is_word(word) && *name && *trace;
    Frame frame;
    for (const char *cut = strchr(name, '_'); clear && cut; cut = strchr(cut + 1, '_'))
        clear = !spelling_find_trace(printer->spelling, word + (cut - name) + 1, &frame);
    if (clear) {
        put(printer, word);
        return;
    }
    (lexer_is_truth(name) ? put_quoted : put_name)(printer, name);
    put(printer, "[");
    put_name(printer, trace);
    put(printer, "]");
}

/* Constants come from sums of decimals, so their digits end. */
static void put_number(const SpecPrinter *printer, const Expr *number) {
    g_auto(Exact) exact = exact_evaluate(number, NULL, NULL);
    if (mpq_sgn(exact.number) < 0) put(printer, "-");
    mpq_abs(exact.number, exact.number);
    size_t places = 0;
    for (; mpz_cmp_ui(mpq_denref(exact.number), 1) != 0; places++) {
        mpz_mul_ui(mpq_numref(exact.number), mpq_numref(exact.number), 10);
        mpq_canonicalize(exact.number);
    }
    g_autofree char *digits = exact_digits(exact.number);
    for (size_t length = strlen(digits); length <= places; length++) put(printer, "0");
    put(printer, digits);
    if (places) g_string_insert_c(printer->out, (gssize)(printer->out->len - places), '.');
}

static void put_constant(const SpecPrinter *printer, const Expr *constant) {
    switch (constant->sort.kind) {
    case SORT_BOOL: put(printer, constant->value ? "true" : "false"); break;
    case SORT_SYMBOL: put_quoted(printer, symbol_name((Symbol)constant->value)); break;
    case SORT_CELL: put_quoted(printer, g_hash_table_lookup(printer->spelling->cells, constant)); break;
    default: put_number(printer, constant);
    }
}

static bool is_team(const Spelling *spelling, const Expr *call) {
    bool same = call->count == spelling->team_count;
    for (size_t i = 0; same && i < call->count; i++) same = call->args[i]->frame == spelling->team[i];
    return same;
}

static void put_call(const SpecPrinter *printer, const Expr *call) {
    const bool team = call->op == EXPR_APART && is_team(printer->spelling, call);
    put(printer, team ? "apart(agents" : call->op == EXPR_APART ? "apart(" : "dist(");
    for (size_t i = 0; !team && i < call->count; i++) {
        if (i) put(printer, ", ");
        put_name(printer, trace_name(printer, call->args[i]->frame));
    }
    put(printer, ")");
}

static char *unused_trace_name(const Spelling *spelling) {
    GString *name = g_string_new("r");
    for (Frame frame; spelling_find_trace(spelling, name->str, &frame);) g_string_append_c(name, 'r');
    return g_string_free(name, false);
}

/* What the first items say of each agent in turn, with `alias` for the agent; NULL if they differ. */
static char *said_of_team(const SpecPrinter *printer, const void *const *items, size_t count,
                          OperandPrinter *operand, const char *alias) {
    const Spelling *spelling = printer->spelling;
    if (printer->alias || printer->omits_suffix || spelling->team_count < 2 || count < spelling->team_count)
        return NULL;
    g_autoptr(GString) first = g_string_new(NULL), other = g_string_new(NULL);
    for (size_t i = 0; i < spelling->team_count; i++) {
        GString *out = g_string_truncate(i ? other : first, 0);
        operand(&(SpecPrinter){printer->spec, spelling, out, alias, spelling->team[i], false}, items[i]);
        if (!g_string_equal(first, out)) return NULL;
    }
    return g_strdup(first->str);
}

/* The items with `sign` between them, and with `all r:`, `any r:` or `sum r:`, which is `word`, put back. */
static void put_series(const SpecPrinter *printer, const void *const *items, size_t count, const char *sign,
                       const char *word, OperandPrinter *operand) {
    g_autofree char *alias = unused_trace_name(printer->spelling);
    for (size_t i = 0; i < count;) {
        if (i) put(printer, sign);
        g_autofree char *said = said_of_team(printer, items + i, count - i, operand, alias);
        if (said)
            g_string_append_printf(printer->out, "%s %s: %s", word, alias, said);
        else
            operand(printer, items[i]);
        i += said ? printer->spelling->team_count : 1;
    }
}

static void put_junction(const SpecPrinter *printer, const void *const *items, size_t count, bool all,
                         OperandPrinter *operand) {
    put_series(printer, items, count, all ? " & " : " | ", all ? "all" : "any", operand);
}

/* How tightly an expression binds: a place that asks for more brackets it. */
typedef enum Precedence {
    BINDS_JUNCTION,
    BINDS_COMPARISON,
    BINDS_NEGATION,
    BINDS_SUM,
    BINDS_ATOM
} Precedence;

static Precedence precedence(const Expr *expr) {
    switch (expr->op) {
    case EXPR_AND:
    case EXPR_OR: return BINDS_JUNCTION;
    case EXPR_NOT: return expr->args[0]->op == EXPR_EQ ? BINDS_COMPARISON : BINDS_NEGATION;
    case EXPR_EQ:
    case EXPR_LT:
    case EXPR_LE: return BINDS_COMPARISON;
    case EXPR_ADD:
    case EXPR_SUB: return BINDS_SUM;
    case EXPR_TO_REAL: return precedence(expr->args[0]);
    default: return (expr->digits ? *expr->digits == '-' : expr->value < 0) ? BINDS_SUM : BINDS_ATOM;
    }
}

static void put_expr(const SpecPrinter *printer, const Expr *expr, Precedence least);

static void put_expr_operand(const SpecPrinter *printer, const void *expr) {
    put_expr(printer, expr, BINDS_COMPARISON);
}

static void put_infix(const SpecPrinter *printer, const Expr *left, const char *sign, const Expr *right,
                      Precedence least) {
    put_expr(printer, left, BINDS_SUM);
    g_string_append_printf(printer->out, " %s ", sign);
    put_expr(printer, right, least);
}

static void put_order(const SpecPrinter *printer, const Expr *expr) {
    const bool strict = expr->op == EXPR_LT;
    if (expr_is_constant(expr->args[0]))
        put_infix(printer, expr->args[1], strict ? ">" : ">=", expr->args[0], BINDS_SUM);
    else
        put_infix(printer, expr->args[0], strict ? "<" : "<=", expr->args[1], BINDS_SUM);
}

static void put_negation(const SpecPrinter *printer, const Expr *operand) {
    if (operand->op == EXPR_EQ) {
        put_infix(printer, operand->args[0], "!=", operand->args[1], BINDS_SUM);
        return;
    }
    put(printer, "!");
    put_expr(printer, operand, BINDS_NEGATION);
}

static SpecPrinter printer_in_knows(const Spec *spec, const char *trace, GString *out) {
    return (SpecPrinter){
        .spec = spec, .spelling = spec->spelling, .out = out, .alias = trace, .omits_suffix = !trace};
}

void print_view(const Spec *spec, const Knowledge *knowledge, const char *trace, GString *out) {
    const SpecPrinter printer = printer_in_knows(spec, trace, out);
    if (knowledge->is_clockless) put(&printer, "changes(");
    for (size_t i = 0; i < knowledge->view_count; i++) {
        if (i) put(&printer, " & ");
        put_expr(&printer, knowledge->view[i], knowledge->view_count > 1 ? BINDS_COMPARISON : BINDS_JUNCTION);
    }
    if (knowledge->is_clockless) put(&printer, ")");
}

void print_fact(const Spec *spec, const Expr *fact, GString *out) {
    const SpecPrinter printer = printer_in_knows(spec, NULL, out);
    put_expr(&printer, fact, BINDS_JUNCTION);
}

void print_knowledge(const Spec *spec, const Knowledge *knowledge, const char *trace, GString *out) {
    SpecPrinter printer = printer_in_knows(spec, trace, out);
    printer.omits_suffix = true;
    put(&printer, "knows(");
    print_view(spec, knowledge, trace, out);
    put(&printer, ", ");
    put_expr(&printer, knowledge->fact, BINDS_JUNCTION);
    if (knowledge->look_back == EVER)
        put(&printer, ", ever");
    else if (knowledge->look_back)
        g_string_append_printf(out, ", %d", knowledge->look_back);
    put(&printer, ")");
}

static void put_past(const SpecPrinter *printer, const Expr *past) {
    put(printer, past->op == EXPR_ONCE ? "once(" : "initially(");
    put_expr(printer, past->args[0], BINDS_JUNCTION);
    put(printer, ")");
}

static void put_expr(const SpecPrinter *printer, const Expr *expr, Precedence least) {
    const bool bracketed = precedence(expr) < least;
    if (bracketed) put(printer, "(");
    switch (expr->op) {
    case EXPR_VAR:
        if (expr_is_knowledge(expr))
            print_knowledge(printer->spec, spec_knowledge_of(printer->spec, expr),
                            trace_name(printer, expr->frame), printer->out);
        else
            put_variable(printer, expr);
        break;
    case EXPR_INITIALLY:
    case EXPR_ONCE: put_past(printer, expr); break;
    case EXPR_NOT: put_negation(printer, expr->args[0]); break;
    case EXPR_AND:
    case EXPR_OR:
        put_junction(printer, (const void *const *)expr->args, expr->count, expr->op == EXPR_AND,
                     put_expr_operand);
        break;
    case EXPR_EQ: put_infix(printer, expr->args[0], "=", expr->args[1], BINDS_SUM); break;
    case EXPR_LT:
    case EXPR_LE: put_order(printer, expr); break;
    case EXPR_ADD:
        for (size_t i = 0; i < expr->count; i++) {
            if (i) put(printer, " + ");
            put_expr(printer, expr->args[i], BINDS_ATOM);
        }
        break;
    case EXPR_SUB: put_infix(printer, expr->args[0], "-", expr->args[1], BINDS_ATOM); break;
    case EXPR_DIST:
    case EXPR_APART: put_call(printer, expr); break;
    case EXPR_TO_REAL: put_expr(printer, expr->args[0], BINDS_JUNCTION); break;
    default: put_constant(printer, expr);
    }
    if (bracketed) put(printer, ")");
}

static void put_formula(const SpecPrinter *printer, const Formula *formula);

static void put_operand(const SpecPrinter *printer, const Formula *formula, Precedence least) {
    const FormulaOp op = formula->op;
    if (op == FORMULA_STATE) {
        put_expr(printer, formula->state, least);
        return;
    }
    const bool bracketed = op != FORMULA_HOLD && op != FORMULA_WITHIN && op != FORMULA_NOT;
    if (bracketed) put(printer, "(");
    put_formula(printer, formula);
    if (bracketed) put(printer, ")");
}

static void put_formula_operand(const SpecPrinter *printer, const void *formula) {
    put_operand(printer, formula, BINDS_COMPARISON);
}

static void put_chain(const SpecPrinter *printer, const Formula *formula, const char *sign) {
    for (size_t i = 0; i < formula->count; i++) {
        if (i) put(printer, sign);
        put_formula_operand(printer, formula->args[i]);
    }
}

static void put_formula(const SpecPrinter *printer, const Formula *formula) {
    switch (formula->op) {
    case FORMULA_STATE: put_expr(printer, formula->state, BINDS_JUNCTION); break;
    case FORMULA_HOLD:
        g_string_append_printf(printer->out, "H^%d ", formula->high);
        put_operand(printer, formula->args[0], BINDS_NEGATION);
        break;
    case FORMULA_WITHIN:
        put(printer, "[");
        put_formula(printer, formula->args[0]);
        g_string_append_printf(printer->out, "]^[%d,%d]", formula->low, formula->high);
        break;
    case FORMULA_NOT:
        put(printer, "!");
        put_formula_operand(printer, formula->args[0]);
        break;
    case FORMULA_AND:
    case FORMULA_OR:
        put_junction(printer, (const void *const *)formula->args, formula->count, formula->op == FORMULA_AND,
                     put_formula_operand);
        break;
    case FORMULA_WHILE:
        put_formula_operand(printer, formula->args[0]);
        put(printer, " while ");
        put_expr_operand(printer, formula->state);
        break;
    case FORMULA_CONCAT: put_chain(printer, formula, " * "); break;
    case FORMULA_BY: put_chain(printer, formula, " by "); break;
    case FORMULA_BEFORE: put_chain(printer, formula, " before "); break;
    }
}

static void put_binder(const SpecPrinter *printer, const Binder *binder) {
    const Range range = binder->range;
    const char *agent = range.agent == NO_AGENT ? NULL : printer->spelling->vocabulary.agents[range.agent];
    put_name(printer, binder->name);
    if (range.variant != VARIANT_PLAIN)
        put(printer, range.variant == VARIANT_CRASH ? " in crash" : " in bump");
    if (!agent || (range.variant == VARIANT_PLAIN && g_str_equal(agent, binder->name))) return;
    put(printer, range.variant == VARIANT_PLAIN ? " in " : "(");
    put_name(printer, agent);
    if (range.variant != VARIANT_PLAIN) put(printer, ")");
}

static const char *quantifier_name(Quantifier quantifier) {
    return quantifier == EXISTS ? "exists" : "forall";
}

static void put_prefix(const SpecPrinter *printer) {
    const Spec *spec = printer->spec;
    const Spelling *spelling = printer->spelling;
    for (size_t i = 0; i < spec->binder_count;) {
        const Binder *binder = &spec->binders[i];
        if (i && binder->quantifier == binder[-1].quantifier)
            put(printer, ", ");
        else
            g_string_append_printf(printer->out, "%s%s ", i ? ". " : "", quantifier_name(binder->quantifier));
        const bool team = spelling->binds_team && i == spelling->team[0];
        if (team)
            put(printer, "agents");
        else
            put_binder(printer, binder);
        i += team ? spelling->team_count : 1;
    }
    put(printer, ". ");
    if (spec->timing.present)
        g_string_append_printf(printer->out, "%s timing drift %d. ", quantifier_name(spec->timing.quantifier),
                               spec->timing.drift);
}

static void put_always(const SpecPrinter *printer, const Always *always) {
    const bool starts = !expr_is_bool(always->start, true), assumes = !expr_is_bool(always->assumption, true);
    if (starts) put_expr_operand(printer, always->start);
    if (assumes) {
        put(printer, starts ? " & always " : "always ");
        put_expr(printer, always->assumption, BINDS_NEGATION);
    }
    put(printer, starts || assumes ? " -> always " : "always ");
    put_expr(printer, always->goal, BINDS_NEGATION);
}

static void put_term(const SpecPrinter *printer, const void *item) {
    static const char *const words[] = {[TERM_DONE] = "done",
                                        [TERM_TOTAL] = "total(",
                                        [TERM_SETTLED] = "settled(",
                                        [TERM_FINISH] = "finish("};
    const ObjectiveTerm *term = item;
    put(printer, words[term->kind]);
    if (term->expr) put_expr(printer, term->expr, BINDS_JUNCTION);
    if (term->formula) put_formula(printer, term->formula);
    if (term->kind != TERM_DONE) put(printer, ")");
}

static SpecPrinter printer_for(const Spec *spec, GString *out) {
    return (SpecPrinter){.spec = spec, .spelling = spec->spelling, .out = out};
}

void print_objective(const Spec *spec, const Objective *objective, GString *out) {
    const SpecPrinter printer = printer_for(spec, out);
    g_autofree const void **terms = g_new(const void *, objective->term_count);
    for (size_t i = 0; i < objective->term_count; i++) terms[i] = &objective->terms[i];
    put_series(&printer, terms, objective->term_count, " + ", "sum", put_term);
}

void print_spec(const Spec *spec, GString *out) {
    const SpecPrinter printer = printer_for(spec, out);
    put_prefix(&printer);
    if (!spec->body) {
        put_always(&printer, &spec->always);
    } else if (spec->premise) {
        put_formula_operand(&printer, spec->premise);
        put(&printer, " -> ");
        put_formula_operand(&printer, spec->conclusion);
    } else {
        put_formula(&printer, spec->body);
    }
    for (size_t i = 0; i < spec->objective_count; i++) {
        put(&printer, i ? ", " : " minimize ");
        print_objective(spec, &spec->objectives[i], out);
    }
}

void print_formula(const Spec *spec, const Formula *formula, GString *out) {
    const SpecPrinter printer = printer_for(spec, out);
    put_formula(&printer, formula);
}

void print_state(const Spec *spec, const Expr *state, GString *out) {
    const SpecPrinter printer = printer_for(spec, out);
    put_expr(&printer, state, BINDS_JUNCTION);
}

static size_t items_of_team(const Spec *spec, const void *const *items, size_t count,
                            OperandPrinter *operand) {
    const SpecPrinter printer = printer_for(spec, NULL);
    g_autofree char *alias = unused_trace_name(spec->spelling);
    g_autofree char *said = said_of_team(&printer, items, count, operand, alias);
    return said ? spec->spelling->team_count : 0;
}

size_t formulas_of_team(const Spec *spec, const Formula *const *items, size_t count) {
    return items_of_team(spec, (const void *const *)items, count, put_formula_operand);
}

size_t states_of_team(const Spec *spec, const Expr *const *items, size_t count) {
    return items_of_team(spec, (const void *const *)items, count, put_expr_operand);
}
