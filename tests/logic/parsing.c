#include "logic/parsing.h"

#include <string.h>

static void add_symbolic(Signature *signature, const char *name, const char *first, const char *second) {
    const Symbol symbols[] = {symbol_intern(first), symbol_intern(second)};
    signature_add(signature,
                  (Variable){.name = name, .sort = SORT(SORT_SYMBOL), .symbols = symbols, .symbol_count = 2});
}

static void add(Signature *signature, const char *name, SortKind kind) {
    signature_add(signature, (Variable){.name = name, .sort = SORT(kind)});
}

static void add_finite(Signature *signature, bool grid) {
    if (grid)
        add(signature, "pos", SORT_CELL);
    else
        add_symbolic(signature, "pos", "idle", "busy");
    add_symbolic(signature, "action", "up", "stay");
    add(signature, "initial", SORT_BOOL);
    for (VariableId id = VAR_ORIGIN; id <= VAR_PASSAGE; id++) add(signature, NULL, SORT_INT);
    add(signature, "x", SORT_INT);
    add(signature, "y", SORT_INT);
    static const char *const regions[] = {"crashed", "p",  "q",        "pick_up", "pick",
                                          "G",       "P1", "odd name", "home"};
    for (size_t i = 0; i < G_N_ELEMENTS(regions); i++) add(signature, regions[i], SORT_BOOL);
    add_symbolic(signature, "cam", "west", "east");
    signature_alias(signature, "A", VAR_ACTION);
    signature_alias(signature, "I", VAR_INITIAL);
}

static void add_system(Signature *signature) {
    static ExprPool *pool;
    if (!pool) pool = expr_pool_new();
    add(signature, "n", SORT_INT);
    add(signature, "level", SORT_REAL);
    signature_add(signature, (Variable){.name = "byte", .sort = {SORT_BITS, 8}});
    signature_add(signature, (Variable){.name = "go", .sort = SORT(SORT_BOOL), .is_input = true});
    const Expr *low =
        expr_binary(pool, EXPR_LT, expr_var(pool, SORT(SORT_INT), 0, 0), expr_const(pool, SORT(SORT_INT), 3));
    signature_add(signature, (Variable){.name = "low", .sort = SORT(SORT_BOOL), .definition = low});
}

static bool only_agents_have_home(const void *signature, Range range, VariableId variable) {
    return range.agent != NO_AGENT || g_strcmp0(signature_variable(signature, variable)->name, "home") != 0;
}

static bool bumping_blue_has_no_runs(G_GNUC_UNUSED const void *context, Range range) {
    return range.agent != 1 || range.variant != VARIANT_BUMP;
}

static bool one_cell(G_GNUC_UNUSED const void *context, const char *name, Value *cell) {
    *cell = 7;
    return g_str_equal(name, "s_1_2");
}

Parsed parse_with(Setting setting, const SpecOptions *options, const char *text) {
    static const char *const agents[] = {"red", "blue"};
    Parsed parsed = {.signature = signature_new()};
    Vocabulary vocabulary = {.signature = parsed.signature, .is_symbolic = setting == ON_SYSTEM};
    if (setting == ON_SYSTEM)
        add_system(parsed.signature);
    else
        add_finite(parsed.signature, setting == ON_GRID);
    if (setting == ON_GRID)
        vocabulary = (Vocabulary){.signature = parsed.signature,
                                  .agents = agents,
                                  .agent_count = 2,
                                  .map = {8, 5},
                                  .is_grid = true,
                                  .context = parsed.signature,
                                  .has_runs = bumping_blue_has_no_runs,
                                  .defines = only_agents_have_home,
                                  .cell_named = one_cell};
    parsed.source = source_new("f", text, strlen(text), &parsed.diagnostics);
    parsed.spec =
        spec_parse(parsed.source, setting == ON_NO_MODEL ? NULL : &vocabulary, options, &parsed.diagnostics);
    return parsed;
}

Parsed parse_on(Setting setting, const char *text) {
    return parse_with(setting, &(SpecOptions){.implicit = FORALL}, text);
}

void parsed_clear(Parsed *parsed) {
    spec_free(parsed->spec);
    signature_free(parsed->signature);
    source_free(parsed->source);
    diag_clear(&parsed->diagnostics);
}
