#include "logic/hyper/parse_objectives.h"

#include "base/limits.h"
#include "logic/hyper/parse_formula.h"

static void refuse_weight(Parser *parser) {
    if (parser->ahead[0].kind == TOKEN_NUMBER ? parser_sees(parser, 1, "*") : parser_sees(parser, 0, "*"))
        diag_error(parser->diagnostics, parser->ahead[0].at, NO_WEIGHTS);
}

/* "done" | ("total" | "settled" | "finish") "(" formula ")" | "sum" NAME ":" term */
static const Syntax *term(Parser *parser) {
    Token word = parser->ahead[0];
    if (parser_accept(parser, "sum")) {
        word.text = parser_name(parser, "a name for each agent, as in 'sum r: settled(goal_r)'")->text;
        parser_expect(parser, ":", "after the name");
        parser_descend(parser, &parser->prefixes, word);
        const Syntax *each = term(parser);
        parser->prefixes--;
        return parser_node(parser, SYNTAX_TEAM_SUM, word, &each, 1);
    }
    if (!parser_accept(parser, "total") && !parser_accept(parser, "settled") &&
        !parser_accept(parser, "finish")) {
        if (!parser_accept(parser, "done"))
            parser_missing(
                parser, "a term to minimize: done, total(...), settled(...), finish(...) or 'sum r: term'");
        return parser_node(parser, SYNTAX_TERM, word, NULL, 0);
    }
    parser_expect(parser, "(", "and an argument");
    const Syntax *argument = parse_formula(parser);
    parser_expect(parser, ")", "or an operator");
    return parser_node(parser, SYNTAX_TERM, word, &argument, 1);
}

/* term { "+" term } */
static const Syntax *objective(Parser *parser) {
    const Token first = parser->ahead[0];
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    do {
        refuse_weight(parser);
        g_ptr_array_add(terms, (void *)term(parser));
        refuse_weight(parser);
    } while (parser_accept(parser, "+"));
    return parser_node(parser, SYNTAX_SUM, first, (void *)terms->pdata, terms->len);
}

/* "minimize" objective { "," objective } */
const Syntax *parse_objectives(Parser *parser) {
    if (parser_sees(parser, 0, "maximize") || parser_sees(parser, 0, "maximise"))
        diag_error(parser->diagnostics, parser->ahead[0].at,
                   "there is only 'minimize'; count what is not wanted, as in 'minimize total(!sunny_a)'");
    if (!lexer_is_minimize(parser->ahead[0])) return NULL;
    const Token word = parser_take(parser);
    g_autoptr(GPtrArray) objectives = g_ptr_array_new();
    do {
        if (objectives->len == LIMIT_OBJECTIVES)
            diag_error(parser->diagnostics, parser->ahead[0].at, "more objectives than the limit of %d",
                       LIMIT_OBJECTIVES);
        g_ptr_array_add(objectives, (void *)objective(parser));
    } while (parser_accept(parser, ","));
    return parser_node(parser, SYNTAX_TERM, word, (void *)objectives->pdata, objectives->len);
}
