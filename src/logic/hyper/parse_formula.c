/* Recursive descent. The rules that bind tightest come first. */
#include "logic/hyper/parse_formula.h"

#include "base/limits.h"
#include "logic/hyper/parse_foreign.h"
#include "logic/hyper/parse_product.h"
#include <string.h>

#define NODE(kind, token, ...)                                                                               \
    parser_node(parser, kind, token, (const Syntax *[]){__VA_ARGS__},                                        \
                sizeof((const Syntax *[]){__VA_ARGS__}) / sizeof(Syntax *))

/* "(" inner ")" | "[" inner "]" */
static const Syntax *bracketed(Parser *parser, const Syntax *inner(Parser *)) {
    const Token opener = parser_take(parser);
    parser_descend(parser, &parser->brackets, opener);
    const Syntax *node = inner(parser);
    parser->brackets--;
    const char *closer = *opener.text == '(' ? ")" : "]";
    if (parser->ahead[0].kind == TOKEN_END)
        diag_error(parser->diagnostics, opener.at, "this '%s' is never closed", opener.text);
    parser_expect(parser, closer, "or an operator");
    return node;
}

/* "(" formula ")" | "[" formula "]" [ ["^"] "[" sum "," sum "]" ] */
static const Syntax *group(Parser *parser) {
    const bool square = parser_sees(parser, 0, "[");
    const Syntax *body = bracketed(parser, parse_formula);
    if (!square && parser_sees(parser, 0, "^"))
        diag_error(parser->diagnostics, parser->ahead[0].at, "a window needs square brackets: [f]^[a,b]");
    if (!square || !(parser_accept(parser, "^") || parser_sees(parser, 0, "["))) return body;
    const Token window = parser->ahead[0];
    parser_expect(parser, "[", "to start the window [a,b]");
    parser_descend(parser, &parser->brackets, window);
    const Syntax *low = parse_steps(parser);
    parser_expect(parser, ",", "between the two ends of the window");
    const Syntax *high = parse_steps(parser);
    parser->brackets--;
    parser_expect(parser, "]", "to end the window");
    return NODE(SYNTAX_WITHIN, window, body, low, high);
}

/* NAME [ "(" NAME {"," NAME} ")" ] */
static const Syntax *let_use(Parser *parser, Token name, const Let *let) {
    const uint32_t wanted = let->head->count;
    Syntax *use = wanted && parser_sees(parser, 0, "(") ? parser_call(parser, SYNTAX_LET, name, "a trace")
                                                        : parser_node(parser, SYNTAX_LET, name, NULL, 0);
    use->let = let;
    use->is_constant = let->body->is_constant;
    if (use->count != wanted)
        diag_error(parser->diagnostics, name.at, "'%s' takes %u trace%s, not %u", name.text, wanted,
                   wanted == 1 ? "" : "s", use->count);
    return use;
}

/* "ever" | sum. A constant of that name comes first, as it does for every built-in word. */
static const Syntax *look_back(Parser *parser) {
    const Let *let = g_hash_table_lookup(parser->lets, "ever");
    const bool is_ever = parser_sees(parser, 0, "ever") && !(let && let->body->is_constant) &&
                         !parser_defined(parser, parser->ahead[0]);
    return is_ever ? parser_node(parser, SYNTAX_EVER, parser_take(parser), NULL, 0) : parse_steps(parser);
}

/* "knows" "(" formula "," formula [ "," look_back ] ")" */
static const Syntax *knows(Parser *parser) {
    const Token word = parser_take(parser);
    parser_descend(parser, &parser->brackets, parser_take(parser));
    const Syntax *view = parse_formula(parser);
    parser_expect(parser, ",", "and a fact after the view, as in knows(cam_a, vault)");
    const Syntax *fact = parse_formula(parser);
    const Syntax *back = parser_accept(parser, ",") ? look_back(parser) : NULL;
    parser->brackets--;
    parser_expect(parser, ")", "to end 'knows'");
    return back ? NODE(SYNTAX_KNOWS, word, view, fact, back) : NODE(SYNTAX_KNOWS, word, view, fact);
}

/* None of these names is reserved: each is a function only before "(", and unless a `let` has it. */
static const struct {
    const char *name;
    SyntaxKind kind;
} functions[] = {{"apart", SYNTAX_APART},         {"bound", SYNTAX_BOUND},
                 {"changes", SYNTAX_CHANGES},     {"dist", SYNTAX_DIST},
                 {"initially", SYNTAX_INITIALLY}, {"knows", SYNTAX_KNOWS},
                 {"length", SYNTAX_LENGTH},       {"once", SYNTAX_ONCE}};

static const Syntax *call(Parser *parser, SyntaxKind kind) {
    if (kind == SYNTAX_KNOWS) return knows(parser);
    const Token word = parser_take(parser);
    if (kind == SYNTAX_APART || kind == SYNTAX_DIST || kind == SYNTAX_LENGTH)
        return parser_call(parser, kind, word, "a trace");
    const Syntax *formula = bracketed(parser, parse_formula);
    return NODE(kind, word, formula);
}

/* A use of a `let` or a -D, or a call of a built-in function; NULL, with nothing taken, for another word. */
static const Syntax *known_word(Parser *parser) {
    const Token word = parser->ahead[0];
    const Let *let = g_hash_table_lookup(parser->lets, word.text);
    if (let) return let_use(parser, parser_take(parser), let);
    const Syntax *defined = parser_defined(parser, word);
    if (defined) parser_take(parser);
    if (defined || !parser_sees(parser, 1, "(")) return defined;
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (parser_sees(parser, 0, functions[i].name)) return call(parser, functions[i].kind);
    return NULL;
}

static const Syntax *free_name(Parser *parser) {
    const Syntax *name = parser_node(parser, SYNTAX_NAME, parser_take(parser), NULL, 0);
    if (parser->free_names && !g_hash_table_contains(parser->free_names, name->text))
        g_hash_table_insert(parser->free_names, (void *)name->text, (void *)name);
    return name;
}

static void unknown_function(Parser *parser, Token name) {
    g_autoptr(GPtrArray) known = g_ptr_array_copy(parser->let_names, NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) g_ptr_array_add(known, (void *)functions[i].name);
    diag_unknown(parser->diagnostics, name.at, "function or earlier 'let'", name.text, (void *)known->pdata,
                 known->len);
}

/* group | NUMBER | truth | known_word | (NAME | QUOTED) [ "[" NAME "]" ] */
static const Syntax *primary(Parser *parser) {
    if (parser_sees(parser, 0, "(") || parser_sees(parser, 0, "[")) return group(parser);
    const Token token = parser->ahead[0];
    const bool is_word = token.kind == TOKEN_WORD && !lexer_is_keyword(token.text);
    if (parser_sees(parser, 0, "exists") || parser_sees(parser, 0, "forall"))
        diag_error(parser->diagnostics, token.at, "every quantifier must stand at the start of the formula");
    if (parser_sees(parser, 0, "let"))
        diag_error(parser->diagnostics, token.at, "every 'let' must come before the quantifiers");
    if (!is_word && token.kind != TOKEN_QUOTED) {
        if (token.kind != TOKEN_NUMBER) parser_missing(parser, "a formula or a value");
        return parser_node(parser, SYNTAX_NUMBER, parser_take(parser), NULL, 0);
    }
    if (is_word && lexer_is_truth(token.text))
        return parser_node(parser, SYNTAX_TRUTH, parser_take(parser), NULL, 0);
    const Syntax *known = is_word ? known_word(parser) : NULL;
    if (known) return known;
    if (is_word && parser_sees(parser, 1, "(")) unknown_function(parser, token);
    if (!parser_sees(parser, 1, "["))
        return is_word ? free_name(parser) : parser_node(parser, SYNTAX_SYMBOL, parser_take(parser), NULL, 0);
    parser_take(parser);
    parser_take(parser);
    const Syntax *trace = parser_name(parser, "a trace");
    parser_expect(parser, "]", "after the trace");
    return NODE(SYNTAX_NAME, token, trace);
}

/* primary { "*" primary } */
static const Syntax *product(Parser *parser, SumPlace place) {
    const Token first = parser->ahead[0];
    const Syntax *factor = primary(parser);
    if (!parser_sees_product(parser, place, factor, false)) return factor;
    g_autoptr(GPtrArray) factors = g_ptr_array_new();
    g_ptr_array_add(factors, (void *)factor);
    do {
        parser_take(parser);
        factor = primary(parser);
        g_ptr_array_add(factors, (void *)factor);
    } while (parser_sees_product(parser, place, factor, true));
    return parser_node(parser, SYNTAX_PRODUCT, first, (void *)factors->pdata, factors->len);
}

/* ["-"] product { ("+" | "-") product } */
static const Syntax *sum(Parser *parser, SumPlace place) {
    const Token first = parser->ahead[0];
    const Syntax *term = parser_sees(parser, 0, "-") ? NULL : product(parser, place);
    if (term && !parser_sees(parser, 0, "+") && !parser_sees(parser, 0, "-")) return term;
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    if (term) g_ptr_array_add(terms, (void *)term);
    while (parser_sees(parser, 0, "+") || parser_sees(parser, 0, "-")) {
        const Token sign = parser_take(parser);
        term = product(parser, place);
        g_ptr_array_add(terms, (void *)(*sign.text == '-' ? NODE(SYNTAX_MINUS, sign, term) : term));
    }
    return parser_node(parser, SYNTAX_SUM, first, (void *)terms->pdata, terms->len);
}

const Syntax *parse_steps(Parser *parser) { return sum(parser, SUM_STEPS); }

/* "H" "^" (NUMBER | NAME | call | "(" sum ")" | "[" sum "]"), or H1. NULL, with nothing taken, if not. */
static const Syntax *duration(Parser *parser) {
    Token token = parser->ahead[0];
    if (token.kind != TOKEN_WORD || *token.text++ != 'H') return NULL;
    if (*token.text && !token.text[strspn(token.text, "0123456789")] &&
        lexer_starts_operand(parser->ahead[1])) {
        parser_take(parser);
        return parser_node(parser, SYNTAX_NUMBER, token, NULL, 0);
    }
    if (*token.text || !parser_sees(parser, 1, "^")) return NULL;
    parser_take(parser);
    parser_take(parser);
    if (parser_sees(parser, 0, "(") || parser_sees(parser, 0, "[")) return bracketed(parser, parse_steps);
    if (parser->ahead[0].kind == TOKEN_WORD) {
        const Syntax *known = known_word(parser);
        return known ? known : free_name(parser);
    }
    if (parser->ahead[0].kind != TOKEN_NUMBER) parser_missing(parser, "a duration, as in H^2 or H^(T-1)");
    return parser_node(parser, SYNTAX_NUMBER, parser_take(parser), NULL, 0);
}

/* sum [ COMPARISON [duration] sum ]. `held` is the duration of the hold that it stands in, or NULL. */
static const Syntax *comparison(Parser *parser, const Syntax *held) {
    const Syntax *left = sum(parser, SUM_LEFT);
    if (!lexer_is_comparison(parser->ahead[0])) return left;
    const Token sign = parser_take(parser), next = parser->ahead[0];
    const Syntax *again = duration(parser);
    if (again && !held)
        diag_error(parser->diagnostics, next.at, "a hold on the right of '%s' needs the same one on its left",
                   sign.text);
    const Syntax *right = sum(parser, SUM_RIGHT);
    if (lexer_is_comparison(parser->ahead[0]))
        diag_error(parser->diagnostics, parser->ahead[0].at, "comparisons do not chain; join them with '&'");
    return again ? NODE(SYNTAX_COMPARE, sign, left, right, held, again)
                 : NODE(SYNTAX_COMPARE, sign, left, right);
}

static const Syntax *foreign_operand(Parser *parser);
static const OperandRules foreign_operands = {.formula = foreign_operand, .steps = parse_steps};

/* ("!" | "always" | duration | ("all" | "any") NAME ":") prefixed | comparison */
static const Syntax *prefixed(Parser *parser, const Syntax *held) {
    Token token = parser->ahead[0];
    if (parse_foreign_prefix(parser, &foreign_operands))
        return parser_node(parser, SYNTAX_TRUTH, token, NULL, 0);
    const bool over_agents = (parser_sees(parser, 0, "all") || parser_sees(parser, 0, "any")) &&
                             parser->ahead[1].kind == TOKEN_WORD;
    SyntaxKind kind = SYNTAX_HOLD;
    if (parser_accept(parser, "!")) {
        kind = SYNTAX_NOT;
    } else if (parser_accept(parser, "always")) {
        kind = SYNTAX_ALWAYS;
    } else if (over_agents) {
        kind = g_str_equal(parser_take(parser).text, "all") ? SYNTAX_ALL : SYNTAX_ANY;
        token.text = parser_name(parser, "a name for each agent")->text;
        parser_expect(parser, ":", "after the name");
    } else {
        const Syntax *steps = parser->diagnostics->error ? NULL : duration(parser);
        if (!steps) return comparison(parser, held);
        if (parser_sees(parser, 0, "*") || parser_sees(parser, 0, "+"))
            diag_error(parser->diagnostics, parser->ahead[0].at,
                       "after 'H^', arithmetic needs brackets, as in H^(2*T) or H^(T+1)");
        held = steps;
    }
    parser_descend(parser, &parser->prefixes, token);
    const Syntax *operand = prefixed(parser, kind == SYNTAX_HOLD || kind == SYNTAX_NOT ? held : NULL);
    parser->prefixes--;
    return kind == SYNTAX_HOLD ? NODE(kind, token, operand, held) : NODE(kind, token, operand);
}

static const Syntax *foreign_operand(Parser *parser) { return prefixed(parser, NULL); }

static const Syntax *chain_operand(Parser *parser) {
    const size_t start = parser->ahead[0].at.offset;
    const Syntax *formula = prefixed(parser, NULL);
    parse_foreign_infix(parser, &foreign_operands, start);
    return formula;
}

/* The operators that take any number of operands, loosest first: "|", "&", "*". */
static const Syntax *chain(Parser *parser, SyntaxKind kind) {
    if (kind < SYNTAX_CONCAT) return chain_operand(parser);
    const char *sign = kind == SYNTAX_OR ? "|" : kind == SYNTAX_AND ? "&" : "*";
    const Syntax *first = chain(parser, kind - 1);
    if (!parser_sees(parser, 0, sign)) return first;
    const Token token = parser->ahead[0];
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_ptr_array_add(operands, (void *)first);
    while (parser_accept(parser, sign)) g_ptr_array_add(operands, (void *)chain(parser, kind - 1));
    return parser_node(parser, kind, token, (void *)operands->pdata, operands->len);
}

/* chain { ("while" | "by" | "before") chain } */
static const Syntax *ordered(Parser *parser) {
    const Syntax *left = chain(parser, SYNTAX_OR);
    for (;;) {
        SyntaxKind kind = SYNTAX_WHILE;
        if (parser_sees(parser, 0, "by"))
            kind = SYNTAX_BY;
        else if (parser_sees(parser, 0, "before"))
            kind = SYNTAX_BEFORE;
        else if (!parser_sees(parser, 0, "while"))
            return left;
        const Token token = parser_take(parser);
        const Syntax *right = chain(parser, SYNTAX_OR);
        left = NODE(kind, token, left, right);
    }
}

/* ordered [ "->" implication ] */
static const Syntax *implication(Parser *parser) {
    const Syntax *premise = ordered(parser);
    if (!parser_sees(parser, 0, "->")) return premise;
    const Token token = parser_take(parser);
    parser_descend(parser, &parser->prefixes, token);
    const Syntax *conclusion = implication(parser);
    parser->prefixes--;
    return NODE(SYNTAX_IMPLIES, token, premise, conclusion);
}

/* implication { "<->" implication } */
const Syntax *parse_formula(Parser *parser) {
    const Syntax *left = implication(parser);
    while (parser_sees(parser, 0, "<->")) {
        const Token token = parser_take(parser);
        const Syntax *right = implication(parser);
        left = NODE(SYNTAX_IFF, token, left, right);
    }
    return left;
}
