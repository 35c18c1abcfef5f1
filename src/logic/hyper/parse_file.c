#include "logic/hyper/parse_file.h"

#include "base/limits.h"
#include "logic/hyper/parse_formula.h"
#include "logic/hyper/parse_objectives.h"

static bool is_number(const Syntax *node) {
    while (node->kind == SYNTAX_LET) node = node->let->body;
    return node->is_constant || node->kind == SYNTAX_SUM;
}

static void check_head(Parser *parser, const Syntax *head) {
    const Syntax *use = g_hash_table_lookup(parser->free_names, head->text);
    if (use && use->at.offset > head->at.offset)
        diag_error(parser->diagnostics, use->at, "'%s' is used in its own definition", head->text);
    else if (use)
        diag_error(parser->diagnostics, use->at, "'%s' is used before its 'let'", head->text);
    if (g_hash_table_contains(parser->lets, head->text))
        diag_error(parser->diagnostics, head->at, "'%s' is defined twice", head->text);
}

static int compare_parameters(const void *left, const void *right, void *head) {
    const Syntax *const *names = ((const Syntax *)head)->args;
    return strcmp(names[*(const uint32_t *)left]->text, names[*(const uint32_t *)right]->text);
}

static const uint32_t *sort_parameters(Parser *parser, const Syntax *head) {
    uint32_t *places = ARENA_NEW(parser->arena, uint32_t, head->count);
    for (uint32_t i = 0; i < head->count; i++) places[i] = i;
    g_qsort_with_data(places, (int)head->count, sizeof *places, compare_parameters, (void *)head);
    for (size_t i = 1; i < head->count; i++) {
        const Syntax *name = head->args[places[i]];
        if (g_str_equal(name->text, head->args[places[i - 1]]->text))
            diag_error(parser->diagnostics, name->at, "two parameters are called '%s'", name->text);
    }
    return places;
}

/* "let" NAME [ "(" NAME {"," NAME} ")" ] "=" formula ";" */
static void definition(Parser *parser) {
    const Token name = parser->ahead[0];
    if (name.kind == TOKEN_QUOTED) parser_missing(parser, "a name to define");
    Let *let = ARENA_NEW(parser->arena, Let, 1);
    let->head = parser_name(parser, "a name to define");
    if (parser_sees(parser, 0, "(")) let->head = parser_call(parser, SYNTAX_NAME, name, "a parameter");
    parser_expect(parser, "=", "after the name");
    let->body = parse_formula(parser);
    parser_expect(parser, ";", "to end the 'let'");
    check_head(parser, let->head);
    let->by_name = sort_parameters(parser, let->head);
    const Syntax *defined = parser_defined(parser, name);
    if (defined && (let->head->count || !is_number(let->body)))
        diag_error(parser->diagnostics, name.at, "-D sets numbers, and '%s' is not one", name.text);
    if (defined) let->body = defined;
    g_hash_table_insert(parser->lets, (void *)name.text, let);
    g_ptr_array_add(parser->let_names, (void *)name.text);
}

static bool sees_quantifier(const Parser *parser) {
    return parser_sees(parser, 0, "exists") || parser_sees(parser, 0, "forall");
}

static void add_binder(Parser *parser, const SyntaxFile *file, GArray *binders, WrittenBinder binder) {
    if (file->has_timing)
        diag_error(parser->diagnostics, binder.name->at, "the timing must come after every trace quantifier");
    if (binders->len == LIMIT_TRACES)
        diag_error(parser->diagnostics, binder.name->at, "more traces than the limit of %d", LIMIT_TRACES);
    g_array_append_val(binders, binder);
}

/* NAME [ "in" NAME [ "(" NAME ")" ] ] */
static WrittenBinder binder(Parser *parser, Quantifier quantifier) {
    WrittenBinder written = {quantifier, parser_name(parser, "a name for the trace"), NULL};
    if (!parser_accept(parser, "in")) return written;
    const Token range = parser->ahead[0];
    written.range = parser_name(parser, "an agent, 'crash' or 'bump'");
    if (parser_sees(parser, 0, "(")) written.range = parser_call(parser, SYNTAX_NAME, range, "an agent");
    return written;
}

/* ("exists" | "forall") ( binder {"," binder} | "timing" ["drift" sum] ) "." */
static void quantifier(Parser *parser, SyntaxFile *file, GArray *binders) {
    const Quantifier kind = g_str_equal(parser_take(parser).text, "exists") ? EXISTS : FORALL;
    if (parser_accept(parser, "timing")) {
        file->has_timing = true;
        file->timing = kind;
        file->drift = parser_accept(parser, "drift") ? parse_steps(parser) : NULL;
    } else {
        do add_binder(parser, file, binders, binder(parser, kind));
        while (parser_accept(parser, ","));
    }
    if (!sees_quantifier(parser)) parser_expect(parser, ".", "to end the quantifier");
}

/* E_V1 or F_V1, unless V1 is bound already: then it is the proposition E or F on that trace. */
static bool sees_hypersym_binder(const Parser *parser, const GArray *binders) {
    const Token *token = &parser->ahead[0];
    if (token->kind != TOKEN_WORD || parser->diagnostics->error) return false;
    if (!(g_str_has_prefix(token->text, "E_") || g_str_has_prefix(token->text, "F_")) || !token->text[2])
        return false;
    for (size_t i = 0; i < binders->len; i++)
        if (g_str_equal(g_array_index(binders, WrittenBinder, i).name->text, token->text + 2)) return false;
    return !g_hash_table_contains(parser->lets, token->text);
}

/* ("E_P" | "A_P" | "E_" NAME | "F_" NAME) ["."]. False, with nothing taken, if there is none. */
static bool hypersym_quantifier(Parser *parser, SyntaxFile *file, GArray *binders) {
    const bool timing = parser_sees(parser, 0, "E_P") || parser_sees(parser, 0, "A_P");
    if (!timing && !sees_hypersym_binder(parser, binders)) return false;
    Token token = parser_take(parser);
    const Quantifier kind = *token.text == 'E' ? EXISTS : FORALL;
    token.text += 2;
    if (timing) {
        file->has_timing = true;
        file->timing = kind;
    } else {
        add_binder(parser, file, binders,
                   (WrittenBinder){kind, parser_node(parser, SYNTAX_SYMBOL, token, NULL, 0), NULL});
    }
    parser_accept(parser, ".");
    return true;
}

static void prefix(Parser *parser, SyntaxFile *file) {
    g_autoptr(GArray) binders = g_array_new(false, false, sizeof(WrittenBinder));
    while (hypersym_quantifier(parser, file, binders)) file->hypersym = true;
    while (!file->hypersym && sees_quantifier(parser)) quantifier(parser, file, binders);
    const bool stray = parser_sees(parser, 0, "A_P") || sees_hypersym_binder(parser, binders);
    if (sees_quantifier(parser) || (stray && parser_sees(parser, 1, ".")))
        diag_error(parser->diagnostics, parser->ahead[0].at,
                   "write the whole prefix in one notation: 'exists a. forall b.' or 'E_a F_b'");
    file->binders = arena_copy(parser->arena, binders->data, binders->len * sizeof(WrittenBinder));
    file->binder_count = binders->len;
}

static void check_defines(const Parser *parser, Span at) {
    for (size_t i = 0; i < parser->options->define_count; i++)
        if (!parser->defines_used[i])
            diag_unknown(parser->diagnostics, at, "constant for -D", parser->options->defines[i].name,
                         (void *)parser->let_names->pdata, parser->let_names->len);
}

static Parser parser_of(const Source *source, const SpecOptions *options, Arena *arena,
                        Diagnostics *diagnostics) {
    return (Parser){.source = source,
                    .options = options,
                    .arena = arena,
                    .diagnostics = diagnostics,
                    .lets = arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                                        (GDestroyNotify)g_hash_table_unref),
                    .let_names = arena_pointers(arena),
                    .rewrites = arena_array(arena, sizeof(Rewrite)),
                    .defines_used = ARENA_NEW(arena, bool, options->define_count)};
}

static bool sees_full_stop(const Parser *parser) {
    return parser_sees(parser, 0, ";") || parser_sees(parser, 0, ".");
}

/* [";" | "."], and then the end. */
static void expect_end(Parser *parser, const char *or_else) {
    if (parser->ahead[1].kind == TOKEN_END && sees_full_stop(parser)) parser_take(parser);
    if (parser->ahead[0].kind != TOKEN_END) parser_missing(parser, or_else);
}

static const char after_formula[] = "an operator or the end of the formula";

/* { definition } prefix formula [ [";" | "."] objectives ] */
const SyntaxFile *syntax_parse(const Source *source, const SpecOptions *options, Arena *arena,
                               Diagnostics *diagnostics) {
    g_autoptr(GHashTable) free_names = g_hash_table_new(g_str_hash, g_str_equal);
    Parser parser = parser_of(source, options, arena, diagnostics);
    parser.free_names = free_names;
    parser_start(&parser);
    const Span first = parser.ahead[0].at;
    while (parser_accept(&parser, "let")) definition(&parser);
    parser.free_names = NULL;
    SyntaxFile *file = ARENA_NEW(arena, SyntaxFile, 1);
    file->let_names = (const char *const *)parser.let_names->pdata;
    file->let_count = parser.let_names->len;
    file->start = parser.ahead[0].at;
    prefix(&parser, file);
    file->body = parse_formula(&parser);
    if (sees_full_stop(&parser) && lexer_is_minimize(parser.ahead[1])) parser_take(&parser);
    file->objectives = parse_objectives(&parser);
    expect_end(&parser, file->objectives ? "'+', ',' or the end of the objectives" : after_formula);
    check_defines(&parser, first);
    return diagnostics->error ? NULL : file;
}

const Syntax *syntax_parse_formula(const Source *source, Arena *arena, Diagnostics *diagnostics) {
    const SpecOptions none = {0};
    Parser parser = parser_of(source, &none, arena, diagnostics);
    parser_start(&parser);
    if (parser_sees(&parser, 0, "let") || sees_quantifier(&parser))
        parser_missing(&parser, "a formula with no 'let' and no quantifier");
    const Syntax *formula = parse_formula(&parser);
    expect_end(&parser, after_formula);
    return diagnostics->error ? NULL : formula;
}
