#include "model/read/robot_reader.h"

#include "base/limits.h"
#include "logic/hyper/lexer.h"
#include "logic/hyper/step_expression.h"
#include "model/read/text.h"
#include <inttypes.h>
#include <string.h>

typedef const Expr *ExpressionParser(const Source *, const Vocabulary *, ExprPool *, Diagnostics *);

/* Where a byte of the scalar stands in the file, past quotes, escapes and folded lines. */
static Span span_within(const Document *document, const Node *scalar, size_t offset) {
    const Span start = document_span(document, scalar);
    const char *file = document->source->text, *at = file + start.offset;
    if (*at == '|' || *at == '>')
        at = strchrnul(at, '\n');
    else if (scalar->style == STYLE_QUOTED)
        at++;
    for (size_t i = 0; i <= offset && i < scalar->count; i++) {
        if (g_ascii_isspace(scalar->text[i])) continue;
        at = strchr(at, scalar->text[i]);
        if (!at) return start;
        at += i < offset;
    }
    return span_at(document->source, (size_t)(at - file), 1);
}

static Span span_of_name(const Document *document, const Node *scalar, const char *name) {
    const char *found = strstr(scalar->text, name);
    return span_within(document, scalar, found ? (size_t)(found - scalar->text) : 0);
}

bool robot_lacks(RobotReader *reader, Span at, const char *name) {
    reader->lacks_name = true;
    if (reader->agent == NO_AGENT)
        return diag_error(reader->document->diagnostics, at, "only agents have '%s'", name);
    return diag_error(reader->document->diagnostics, at, "the agent '%s' has no '%s'",
                      (const char *)reader->model->agent_names->pdata[reader->agent], name);
}

bool robot_within_limit(const RobotReader *reader, const Node *at, size_t count, int limit,
                        const char *what) {
    return count <= (size_t)limit ||
           document_error(reader->document, at, "more %s than the limit of %d", what, limit);
}

static bool check_names(RobotReader *reader, const Node *node, const Expr *expr, bool may_read_move) {
    const Document *document = reader->document;
    const Vocabulary vocabulary = grid_model_vocabulary(reader->model);
    g_autoptr(GPtrArray) parts = expr_parts(expr);
    for (guint i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        if (part->op != EXPR_VAR) continue;
        const Variable *variable = signature_variable(vocabulary.signature, part->variable);
        const char *name = variable->name;
        if (!may_read_move && (variable->is_cost || part->variable == VAR_ACTION))
            return diag_error(document->diagnostics, span_of_name(document, node, name),
                              "'require' speaks of a state, and '%s' belongs to a move", name);
        if (vocabulary.defines(vocabulary.context, (Range){.agent = reader->agent}, part->variable)) continue;
        if (reader->costs && node_get(reader->costs, name))
            return diag_error(document->diagnostics, span_of_name(document, node, name),
                              "a cost may read only the costs before it, and '%s' is none of those", name);
        return robot_lacks(reader, span_of_name(document, node, name), name);
    }
    return true;
}

static bool check_text(RobotReader *reader, const Node *node) {
    const Document *document = reader->document;
    if (node->has_tag) return document_tag_error(document, document_span(document, node));
    if (!document_text(document, node, "an expression")) return false;
    reader->bytes += node->count;
    return reader->bytes <= LIMIT_ROBOT_TEXT ||
           document_error(document, node, "the expressions of all agents are longer than the limit of %d MB",
                          LIMIT_ROBOT_TEXT >> 20);
}

static const Expr *read_expression(RobotReader *reader, const Node *node, ExpressionParser *parse,
                                   bool may_read_move) {
    if (!check_text(reader, node)) return NULL;
    const Document *document = reader->document;
    const Vocabulary vocabulary = grid_model_vocabulary(reader->model);
    const Source source = {document->source->name, (char *)node->text, node->count};
    g_auto(Diagnostics) own = {0};
    const Expr *expr = parse(&source, &vocabulary, reader->model->exprs, &own);
    if (expr) return check_names(reader, node, expr, may_read_move) ? expr : NULL;
    const size_t offset = own.parts.file ? span_at_line(&source, own.parts.line, own.parts.column).offset : 0;
    diag_error(document->diagnostics, span_within(document, node, offset), "%s", own.parts.text);
    return NULL;
}

/* YAML's words for true and false, unless the model has that name. */
static bool is_truth_word(const RobotReader *reader, const Node *node, bool *value) {
    return !node->has_tag && node_is_truth_word(node, value) &&
           !signature_find(reader->model->signature, node->text, &(VariableId){0});
}

static const Expr *read_condition(RobotReader *reader, const Node *node, bool may_read_move) {
    bool value = true;
    if (!node || is_truth_word(reader, node, &value)) return expr_bool(reader->model->exprs, value);
    return read_expression(reader, node, step_condition_parse, may_read_move);
}

const Expr *robot_read_condition(RobotReader *reader, const Node *node) {
    return read_condition(reader, node, true);
}

const Expr *robot_read_when(RobotReader *reader, const Node *mapping) {
    return robot_read_condition(reader, node_get(mapping, "when"));
}

const Expr *robot_read_requirement(RobotReader *reader, const Node *node) {
    return read_condition(reader, node, false);
}

static const Expr *read_number(RobotReader *reader, const Node *node, const RobotVariable *variable) {
    const Document *document = reader->document;
    const char *name = signature_variable(reader->model->signature, variable->id)->name;
    const Expr *expr = read_expression(reader, node, step_value_parse, true);
    if (!expr) return NULL;
    if (expr->sort.kind != SORT_INT) {
        document_error(document, node, "'%s' is a number, and this is none", name);
        return NULL;
    }
    const ValueRange range = variable->range;
    if (expr->op == EXPR_CONST && (expr->value < range.least || expr->value > range.most) &&
        !reader->has_warned) {
        diag_warning(document->diagnostics, document_span(document, node),
                     "'%s' ranges from %" PRId64 " to %" PRId64 ", so this value blocks the move", name,
                     range.least, range.most);
        reader->has_warned = true;
    }
    return expr;
}

/* One of the variable's values, bare or in quotes, or another value of the step that is a symbol. */
static const Expr *read_symbol(RobotReader *reader, const Node *node, const RobotVariable *variable) {
    const Signature *signature = reader->model->signature;
    if (!check_text(reader, node)) return NULL;
    Symbol symbol = symbol_intern(node->text);
    const bool is_expression =
        strpbrk(node->text, "\"'") || signature_find(signature, node->text, &(VariableId){0});
    if (!robot_variable_has(variable, symbol) && is_expression) {
        const Expr *expr = read_expression(reader, node, step_value_parse, true);
        if (!expr || (expr->op == EXPR_VAR && expr->sort.kind == SORT_SYMBOL)) return expr;
        if (expr->sort.kind == SORT_SYMBOL) symbol = (Symbol)expr->value;
    }
    return robot_check_symbol(reader, node, variable, symbol)
               ? expr_const(reader->model->exprs, SORT(SORT_SYMBOL), symbol)
               : NULL;
}

bool robot_check_symbol(const RobotReader *reader, const Node *at, const RobotVariable *variable,
                        Symbol symbol) {
    if (robot_variable_has(variable, symbol)) return true;
    const size_t count = robot_variable_size(variable);
    g_autofree const char **known = g_new(const char *, count);
    for (size_t i = 0; i < count; i++) known[i] = symbol_name(variable->symbols[i]);
    g_autofree char *kind =
        g_strconcat("value of ", signature_variable(reader->model->signature, variable->id)->name, NULL);
    return diag_unknown(reader->document->diagnostics, document_span(reader->document, at), kind,
                        symbol_name(symbol), known, count);
}

const Expr *robot_read_value(RobotReader *reader, const Node *node, const RobotVariable *variable) {
    switch (signature_variable(reader->model->signature, variable->id)->sort.kind) {
    case SORT_BOOL: return robot_read_condition(reader, node);
    case SORT_SYMBOL: return read_symbol(reader, node, variable);
    default: return read_number(reader, node, variable);
    }
}

bool robot_declare(const RobotReader *reader, const Node *name, Variable declared, VariableId *id) {
    static const char *const reserved[] = {"pos", "action", "initial", "x", "y", "crashed", NULL};
    const Document *document = reader->document;
    Signature *signature = reader->model->signature;
    if (!document_text(document, name, "a name")) return false;
    if (g_strv_contains(reserved, name->text))
        return document_error(document, name, "every grid has '%s'; choose another name", name->text);
    if (lexer_is_truth(name->text) || text_to_integer((Text){name->text, name->count}, &(int64_t){0}))
        return document_error(document, name, "'%s' is a value; choose another name", name->text);
    declared.name = name->text;
    if (!signature_find(signature, name->text, id) || *id <= VAR_CRASHED) {
        *id = signature_add(signature, declared);
        return true;
    }
    const Variable *known = signature_variable(signature, *id);
    if (known->is_cost != declared.is_cost)
        return document_error(document, name, "'%s' is both a variable and a cost", name->text);
    return sort_equal(known->sort, declared.sort) ||
           document_error(document, name,
                          "'%s' is of another type elsewhere; it must be a number, a Boolean or a symbol for "
                          "every agent alike",
                          name->text);
}
