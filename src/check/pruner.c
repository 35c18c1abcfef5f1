#include "check/pruner.h"

#include "check/arrival.h"

#define EVERY_START UINT32_MAX

void lateness_pruner_clear(LatenessPruner *pruner) { g_clear_pointer(&pruner->bounds, g_hash_table_unref); }

/* Whether no run from that initial state, or from any, has the part done in time. */
static bool is_late(LatenessPruner *pruner, Part part, const Machine *machine, State start) {
    if (!pruner->bounds) pruner->bounds = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    const uint64_t key = (uint64_t)(2 * part.formula->id + part.may_tie) << 32 | start;
    void *late;
    if (g_hash_table_lookup_extended(pruner->bounds, &key, NULL, &late)) return late;
    const Time limit = part.may_tie ? pruner->deadline : pruner->deadline + 1;
    const bool is_every = start == EVERY_START;
    const Time bound =
        arrival_bound(machine, is_every ? machine->initial : &start, is_every ? machine->initial_count : 1,
                      part.formula, limit, pruner->progression, pruner->allowance);
    g_hash_table_insert(pruner->bounds, g_memdup2(&key, sizeof key), GINT_TO_POINTER(bound == limit));
    return bound == limit;
}

Pruning prune_late_part(void *context, Part part) {
    LatenessPruner *pruner = context;
    const TraceSet traces = progression_formula_reads(pruner->progression, part.formula);
    if (!(traces & pruner->free)) return PRUNE_NOTHING;
    const Frame frame = (Frame)__builtin_ctzll(traces);
    const FormulaOp op = part.formula->op;
    if (traces != trace_set_of(frame) || trace_set_of(frame + 1) == traces ||
        part.negative != pruner->seeks_done || op == FORMULA_NOT || op == FORMULA_AND || op == FORMULA_OR)
        return PRUNE_WITHIN;
    const Machine *machine = pruner->problem->machines[frame];
    const bool late = is_late(pruner, part, machine, EVERY_START) ||
                      (machine->initial_count > 1 && is_late(pruner, part, machine, pruner->starts[frame]));
    return late ? PRUNE_PART : PRUNE_NOTHING;
}
