#include "engine/core/observed.h"

#include "base/compare.h"
#include "engine/progression/dominance.h"

struct ObservedMachines {
    Arena *arena;
    const Problem *problem;
    Work *work;
    Interner machines; /* a machine of the problem, and variables -> const Machine * */
};

ObservedMachines *observed_machines_new(Arena *arena, const Problem *problem, Work *work) {
    ObservedMachines *cache = ARENA_NEW(arena, ObservedMachines, 1);
    *cache = (ObservedMachines){arena, problem, work, {0}};
    interner_init_in(arena, &cache->machines, sizeof(const Machine *));
    return cache;
}

/* The variables may repeat. */
static const Machine *observed_machine(ObservedMachines *cache, Frame frame, GArray *variables) {
    const Problem *problem = cache->problem;
    const uint32_t address[] = {ADDRESS(problem->machines[frame])};
    g_autoptr(GArray) key =
        g_array_append_vals(g_array_new(false, false, sizeof(uint32_t)), address, G_N_ELEMENTS(address));
    g_array_sort(variables, compare_uint32);
    const VariableId *sorted = (const VariableId *)variables->data;
    for (guint i = 0; i < variables->len; i++)
        if (i == 0 || sorted[i] != sorted[i - 1]) g_array_append_val(key, sorted[i]);
    const Machine **machine;
    if (interner_recall(&cache->machines, (const uint32_t *)key->data, key->len, &machine)) return *machine;
    const Observers observers = {.world = problem_world(problem, frame),
                                 .knowledge = problem->spec->knowledge,
                                 .variables = &g_array_index(key, VariableId, G_N_ELEMENTS(address)),
                                 .count = key->len - G_N_ELEMENTS(address),
                                 .horizon = (size_t)problem->spec->body->bound,
                                 .budget = problem->budget,
                                 .nanoseconds = &cache->work->spent};
    return *machine = observed_machine_new(cache->arena, problem->machines[frame], &observers);
}

const Machine *const *observed_machines_for(ObservedMachines *cache, const Residuals *store,
                                            Residual residual) {
    const Problem *problem = cache->problem;
    const size_t count = problem->spec->binder_count;
    if (!problem->spec->knowledge_count) return problem->machines;
    g_autoptr(Arena) arena = arena_new();
    GArray **variables = ARENA_NEW(arena, GArray *, count);
    for (uint32_t id = 0; id < residuals_atom_count(store); id++) {
        const Atom *atom = residuals_atom(store, id);
        if (!atom->reads_knowledge || !residual_may_read(store, residual, atom)) continue;
        g_autoptr(GPtrArray) parts = expr_parts(atom->expr);
        for (guint i = 0; i < parts->len; i++) {
            const Expr *part = parts->pdata[i];
            if (!expr_is_knowledge(part)) continue;
            if (!variables[part->frame]) variables[part->frame] = arena_array(arena, sizeof(VariableId));
            g_array_append_val(variables[part->frame], part->variable);
        }
    }
    const Machine **machines = NULL;
    for (Frame frame = 0; frame < count; frame++) {
        if (!variables[frame]) continue;
        if (!machines) machines = arena_copy(cache->arena, problem->machines, count * sizeof *machines);
        machines[frame] = observed_machine(cache, frame, variables[frame]);
    }
    return machines ? machines : problem->machines;
}

typedef struct Preferring {
    const Observers *observers;
    Frame frame;
    Preference *preferences;
} Preferring;

/* A PolarityVisitor. Inside a larger atom, a variable may be wanted either way. */
static void note_preference(void *context, const Atom *atom, Truth better) {
    const Preferring *job = context;
    if (!atom->reads_knowledge) return;
    Preference preference = better == TRUTH_TRUE ? PREFERS_TRUE : PREFERS_FALSE;
    if (better == TRUTH_UNKNOWN || atom->expr->count) preference = PREFERS_BOTH;
    g_autoptr(GPtrArray) parts = expr_parts(atom->expr);
    for (guint i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        for (size_t k = 0; k < job->observers->count && expr_is_knowledge(part); k++)
            if (part->frame == job->frame && part->variable == job->observers->variables[k])
                job->preferences[k] |= preference;
    }
}

void observed_preferences(const Residuals *store, Residual residual, const Machine *machine, Frame frame,
                          Preference *preferences) {
    Preferring job = {observed_by(machine), frame, preferences};
    for (size_t i = 0; i < job.observers->count; i++) preferences[i] = PREFERS_NEITHER;
    residual_each_polarity(store, residual, note_preference, &job);
}

const Step *run_observed(Arena *arena, const Machine *machine, const Step *steps, size_t length) {
    if (!machine_is_observed(machine)) return steps;
    Step *run = ARENA_NEW(arena, Step, length);
    for (size_t at = 0; at < length; at++)
        run[at] =
            observed_step(machine, at ? run[at - 1].to : observed_start(machine, steps[0].state), steps[at]);
    return run;
}
