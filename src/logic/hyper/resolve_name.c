#include "logic/hyper/resolve_name.h"

#include "logic/hyper/lexer.h"
#include <string.h>

/* On a symbolic model `pos` is the whole state, and no variable: a comparison takes it apart. */
static bool is_whole_state(const Resolver *resolver, const char *name) {
    return resolver->spelling->vocabulary.is_symbolic && g_str_equal(name, "pos");
}

bool resolver_model_has(const Resolver *resolver, const char *name) {
    VariableId variable;
    return signature_find(resolver->spelling->vocabulary.signature, name, &variable) ||
           is_whole_state(resolver, name);
}

static bool is_symbol(const Signature *signature, const char *name) {
    const Symbol symbol = symbol_find(name);
    for (VariableId id = 0; symbol && id < signature_size(signature); id++) {
        const Variable *variable = signature_variable(signature, id);
        for (size_t i = 0; i < variable->symbol_count; i++)
            if (variable->symbols[i] == symbol) return true;
    }
    return false;
}

static void unknown_name(Resolver *resolver, const char *name, Span at, bool or_constant) {
    const Signature *signature = resolver->spelling->vocabulary.signature;
    if (is_symbol(signature, name))
        diag_error(resolver->diagnostics, at, "'%s' is a symbol, and needs quotes: \"%s\"", name, name);
    size_t count;
    const char *const *names = signature_names(signature, &count);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) g_ptr_array_add(known, (void *)names[i]);
    for (size_t i = 0; or_constant && i < resolver->file->let_count; i++)
        g_ptr_array_add(known, (void *)resolver->file->let_names[i]);
    diag_unknown(resolver->diagnostics, at, "name", name, (void *)known->pdata, known->len);
}

/* Says why a word with no bound name after an underscore is wrong. */
static void missing_trace(Resolver *resolver, ScopedSyntax use) {
    const char *word = use.node->text, *last = strrchr(word, '_');
    const Span at = use.node->at;
    if (resolver_model_has(resolver, word)) {
        diag_error(resolver->diagnostics, at,
                   lexer_is_bare_name(word) ? "'%s' needs a trace, as in %s_%s"
                                            : "'%s' needs a trace, as in \"%s\"[%s]",
                   word, word, use.scope ? use.scope->aliases->name : resolver->spec->binders[0].name);
        return;
    }
    if (!last || !last[1]) {
        unknown_name(resolver, word, at, true);
        return;
    }
    for (const char *cut = strchr(word, '_'); cut; cut = strchr(cut + 1, '_')) {
        g_autofree char *name = g_strndup(word, (gsize)(cut - word));
        if (resolver_model_has(resolver, name) && cut[1]) last = cut;
    }
    const uint32_t skipped = MIN((uint32_t)(last + 1 - word), at.length);
    resolver_unknown_trace(resolver, use.scope, last + 1,
                           span_at(at.source, at.offset + skipped, at.length - skipped));
}

/* A name that needs quotes may keep the observed trace, which tells it from a symbol. */
static void refuse_suffix(Resolver *resolver, ScopedSyntax use) {
    const char *word = use.node->text, *suffix = NULL;
    Frame frame;
    if (use.node->count) {
        frame = resolve_trace(resolver, scoped_arg(use, 0));
        if (lexer_is_bare_name(word) || frame != resolver->context.observed) suffix = word + strlen(word);
    } else if (use.node->kind == SYNTAX_NAME && !resolver_model_has(resolver, word)) {
        for (const char *cut = strchr(word, '_'); cut && !suffix; cut = strchr(cut + 1, '_'))
            if (cut > word && resolver_find_trace(resolver, use.scope, cut + 1, &frame)) suffix = cut;
    }
    if (suffix)
        diag_error(resolver->diagnostics, use.node->at,
                   "a fact speaks of the trace of its view, and names none: drop the suffix and write '%.*s'",
                   (int)(suffix - word), word);
}

/* The length of the variable's name in `name`, `name_trace` or `name[trace]`. */
static size_t split_name(Resolver *resolver, ScopedSyntax use, Frame *frame) {
    const char *word = use.node->text;
    if (resolver->context.place == IN_FACT) {
        refuse_suffix(resolver, use);
        *frame = resolver->context.observed;
        return strlen(word);
    }
    const bool plain_twtl = !resolver->file->binder_count || resolver->options->is_secret;
    *frame = use.node->count ? resolve_trace(resolver, scoped_arg(use, 0)) : 0;
    if (use.node->count || (plain_twtl && resolver_model_has(resolver, word))) return strlen(word);
    for (const char *cut = strchr(word, '_'); cut; cut = strchr(cut + 1, '_'))
        if (cut > word && resolver_find_trace(resolver, use.scope, cut + 1, frame))
            return (size_t)(cut - word);
    if (!plain_twtl) missing_trace(resolver, use);
    return strlen(word);
}

static void check_defined(Resolver *resolver, const char *name, VariableId variable, Frame frame, Span at) {
    const Vocabulary *vocabulary = &resolver->spelling->vocabulary;
    const Binder *binder = &resolver->spec->binders[frame];
    if (!vocabulary->defines || vocabulary->defines(vocabulary->context, binder->range, variable)) return;
    const Variable *lacked = signature_variable(vocabulary->signature, variable);
    const char *kind = lacked->is_cost ? "cost" : lacked->is_robot_variable ? "variable" : "region";
    if (binder->range.agent == NO_AGENT && resolver->options->is_secret)
        diag_error(resolver->diagnostics, at, "only agents have the %s '%s'; choose one with --agent", kind,
                   name);
    else if (binder->range.agent == NO_AGENT)
        diag_error(resolver->diagnostics, at,
                   "only agents have the %s '%s', and the trace '%s' is none; bind it with 'in AGENT'", kind,
                   name, binder->name);
    else
        diag_error(resolver->diagnostics, at, "the agent '%s' has no %s '%s'",
                   vocabulary->agents[binder->range.agent], kind, name);
}

const Expr *resolve_position(Resolver *resolver, Frame frame) {
    const Vocabulary *vocabulary = &resolver->spelling->vocabulary;
    const Sort sort =
        vocabulary->is_symbolic ? SORT(SORT_CELL) : signature_variable(vocabulary->signature, VAR_POS)->sort;
    return expr_var(resolver->exprs, sort, VAR_POS, frame);
}

const Expr *resolve_variable(Resolver *resolver, ScopedSyntax use) {
    Spelling *spelling = resolver->spelling;
    const Signature *signature = spelling->vocabulary.signature;
    Frame frame;
    g_autofree char *name = g_strndup(use.node->text, split_name(resolver, use, &frame));
    VariableId variable = 0;
    if (!signature_find(signature, name, &variable)) {
        if (is_whole_state(resolver, name)) return resolve_position(resolver, frame);
        if (spelling->guessed)
            variable = signature_add(spelling->guessed, (Variable){.name = name, .sort = SORT(SORT_BOOL)});
        else if (!resolver_failed(resolver))
            unknown_name(resolver, name, use.node->at, g_str_equal(name, use.node->text));
    }
    if (resolver_failed(resolver)) return expr_bool(resolver->exprs, true);
    check_defined(resolver, name, variable, frame, use.node->at);
    if (!g_hash_table_contains(spelling->variables, GUINT_TO_POINTER(variable)))
        g_hash_table_insert(spelling->variables, GUINT_TO_POINTER(variable),
                            (void *)spelling_keep(spelling, name));
    return expr_var(resolver->exprs, signature_variable(signature, variable)->sort, variable,
                    resolver->context.place == IN_FACT ? 0 : frame);
}

static const Expr *resolve_cell(Resolver *resolver, const Syntax *symbol) {
    Spelling *spelling = resolver->spelling;
    const Vocabulary *vocabulary = &spelling->vocabulary;
    Value value = 0;
    if (vocabulary->is_symbolic)
        diag_error(resolver->diagnostics, symbol->at, "the states of this model have no names");
    else if (!vocabulary->cell_named(vocabulary->context, symbol->text, &value))
        diag_error(resolver->diagnostics, symbol->at,
                   "\"%s\" is no cell of the map; cells are named s_<y>_<x>", symbol->text);
    const Expr *cell = expr_const(resolver->exprs, SORT(SORT_CELL), value);
    g_hash_table_insert(spelling->cells, (void *)cell, (void *)spelling_keep(spelling, symbol->text));
    return cell;
}

static void check_symbol(Resolver *resolver, const Syntax *symbol, Symbol value, VariableId id) {
    const Variable *variable = signature_variable(resolver->spelling->vocabulary.signature, id);
    for (size_t i = 0; i < variable->symbol_count; i++)
        if (variable->symbols[i] == value) return;
    g_autofree const char **known = g_new(const char *, variable->symbol_count);
    for (size_t i = 0; i < variable->symbol_count; i++) known[i] = symbol_name(variable->symbols[i]);
    g_autofree char *kind = g_strconcat("value of ", spelling_variable(resolver->spelling, id), NULL);
    diag_unknown(resolver->diagnostics, symbol->at, kind, symbol->text, known, variable->symbol_count);
}

const Expr *resolve_symbol(Resolver *resolver, const Syntax *symbol, const Expr *other) {
    if (other && other->sort.kind == SORT_CELL) return resolve_cell(resolver, symbol);
    const Symbol value = symbol_intern(symbol->text);
    const bool fits = other && other->sort.kind == SORT_SYMBOL;
    if (fits && other->op == EXPR_VAR && !resolver->spelling->guessed)
        check_symbol(resolver, symbol, value, other->variable);
    return expr_const(resolver->exprs, fits ? other->sort : SORT(SORT_SYMBOL), value);
}
