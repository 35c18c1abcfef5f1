#include "logic/hyper/resolve_prefix.h"

#include "base/limits.h"
#include "logic/hyper/resolve_value.h"

enum { DEFAULT_DRIFT = 2 };

typedef struct PrefixBuilder {
    Resolver *resolver;
    GArray *binders;
    GPtrArray *agents;
    GHashTable *indices; /* an agent's name -> its index + 1 */
} PrefixBuilder;

static int add_agent(PrefixBuilder *prefix, const char *name) {
    g_ptr_array_add(prefix->agents, (void *)name);
    g_hash_table_insert(prefix->indices, (void *)name, GUINT_TO_POINTER(prefix->agents->len));
    return (int)prefix->agents->len - 1;
}

static int find_agent(const PrefixBuilder *prefix, const char *name) {
    return GPOINTER_TO_INT(g_hash_table_lookup(prefix->indices, name)) - 1;
}

static int named_agent(PrefixBuilder *prefix, const Syntax *name, bool or_variant) {
    Spelling *spelling = prefix->resolver->spelling;
    const int agent = find_agent(prefix, name->text);
    if (agent != NO_AGENT) return agent;
    if (spelling->guessed) return add_agent(prefix, spelling_keep(spelling, name->text));
    g_autoptr(GPtrArray) known = g_ptr_array_copy(prefix->agents, NULL, NULL);
    if (or_variant && spelling->vocabulary.is_grid) {
        g_ptr_array_add(known, "crash");
        g_ptr_array_add(known, "bump");
    }
    diag_unknown(prefix->resolver->diagnostics, name->at, "agent", name->text, (void *)known->pdata,
                 known->len);
    return NO_AGENT;
}

static Range written_range(PrefixBuilder *prefix, const WrittenBinder *written) {
    Diagnostics *diagnostics = prefix->resolver->diagnostics;
    const Syntax *range = written->range;
    if (!range) return (Range){find_agent(prefix, written->name->text), VARIANT_PLAIN};
    const Variant variant = g_str_equal(range->text, "crash")  ? VARIANT_CRASH
                            : g_str_equal(range->text, "bump") ? VARIANT_BUMP
                                                               : VARIANT_PLAIN;
    if (range->count > (variant != VARIANT_PLAIN))
        diag_error(diagnostics, range->at,
                   "after 'in' comes AGENT, crash, bump, crash(AGENT) or bump(AGENT)");
    if (variant == VARIANT_PLAIN) return (Range){named_agent(prefix, range, true), variant};
    if (!prefix->resolver->spelling->vocabulary.is_grid)
        diag_error(diagnostics, range->at, "only a grid has the agent '%s'", range->text);
    return (Range){range->count ? named_agent(prefix, range->args[0], false) : NO_AGENT, variant};
}

static void bind(PrefixBuilder *prefix, Binder binder, Span at) {
    Spelling *spelling = prefix->resolver->spelling;
    const Vocabulary *vocabulary = &spelling->vocabulary;
    Diagnostics *diagnostics = prefix->resolver->diagnostics;
    if (prefix->binders->len == LIMIT_TRACES)
        diag_error(diagnostics, at, "more traces than the limit of %d", LIMIT_TRACES);
    if (g_hash_table_contains(spelling->frames, binder.name))
        diag_error(diagnostics, at, "the trace '%s' is bound twice", binder.name);
    if (resolver_failed(prefix->resolver)) return;
    if (vocabulary->has_runs && !vocabulary->has_runs(vocabulary->context, binder.range))
        diag_error(diagnostics, at, "the trace '%s' has no initial state%s", binder.name,
                   binder.range.agent == NO_AGENT && vocabulary->agent_count
                       ? "; say whose runs it ranges over, with 'in AGENT'"
                       : "");
    binder.name = spelling_keep(spelling, binder.name);
    g_array_append_val(prefix->binders, binder);
    g_hash_table_insert(spelling->frames, (void *)binder.name, GUINT_TO_POINTER(prefix->binders->len));
}

static void bind_team(PrefixBuilder *prefix, const WrittenBinder *written) {
    Spelling *spelling = prefix->resolver->spelling;
    const Span at = written->name->at;
    if (written->range)
        diag_error(prefix->resolver->diagnostics, written->range->at, "'agents' takes no 'in'");
    const guint first = spelling->guessed ? prefix->agents->len : 0;
    if (spelling->guessed) { /* two stand for however many the model has */
        add_agent(prefix, "agent1");
        add_agent(prefix, "agent2");
    }
    const size_t count = prefix->agents->len - first;
    if (!count) diag_error(prefix->resolver->diagnostics, at, "the model has no agents");
    Frame *team = ARENA_NEW(spelling->arena, Frame, count);
    for (guint i = 0; i < count; i++) {
        team[i] = prefix->binders->len;
        const Range range = {(int)(first + i), VARIANT_PLAIN};
        bind(prefix, (Binder){prefix->agents->pdata[first + i], written->quantifier, range}, at);
    }
    spelling->team = team;
    spelling->team_count = count;
    spelling->binds_team = true;
}

static void bind_traces(Resolver *resolver) {
    const SyntaxFile *file = resolver->file;
    Vocabulary *vocabulary = &resolver->spelling->vocabulary;
    g_autoptr(GArray) binders = g_array_new(false, false, sizeof(Binder));
    g_autoptr(GPtrArray) agents = g_ptr_array_new();
    g_autoptr(GHashTable) indices = g_hash_table_new(g_str_hash, g_str_equal);
    PrefixBuilder prefix = {resolver, binders, agents, indices};
    for (size_t i = 0; i < vocabulary->agent_count; i++) add_agent(&prefix, vocabulary->agents[i]);
    for (size_t i = 0; i < file->binder_count && !resolver_failed(resolver); i++) {
        const WrittenBinder *written = &file->binders[i];
        if (syntax_is_agents(written->name))
            bind_team(&prefix, written);
        else
            bind(&prefix, (Binder){written->name->text, written->quantifier, written_range(&prefix, written)},
                 written->name->at);
    }
    const Quantifier implicit =
        file->objectives && resolver->options->may_plan ? EXISTS : resolver->options->implicit;
    if (!file->binder_count) bind(&prefix, (Binder){"run", implicit, WHOLE_MODEL}, file->start);
    Arena *arena = resolver->spelling->arena;
    resolver->spec->binders = arena_copy(arena, binders->data, binders->len * sizeof(Binder));
    resolver->spec->binder_count = binders->len;
    vocabulary->agents = arena_copy(arena, agents->pdata, agents->len * sizeof(char *));
    vocabulary->agent_count = agents->len;
}

void resolve_prefix(Resolver *resolver) {
    const SyntaxFile *file = resolver->file;
    bind_traces(resolver);
    if (!file->has_timing) return;
    const Time drift =
        file->drift ? resolve_steps(resolver, (ScopedSyntax){file->drift, NULL}, "a drift") : DEFAULT_DRIFT;
    resolver->spec->timing = (Timing){true, file->timing, drift};
}
