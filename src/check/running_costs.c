#include "check/running_costs.h"

#include "base/interner.h"

enum { TERM_NANOSECONDS = 25, STATE_NANOSECONDS = 40 };

/* One for each objective, with the sum of its totals, and then one for each `settled` and `finish`. */
typedef struct Memory {
    Cost value;
    uint64_t obligation; /* of a `finish` */
} Memory;

struct RunningCosts {
    const Spec *spec;
    ScoreLimit limit;
    Progression *progression;
    Allowance *allowance;
    Reads reads;
    Interner states;
    GArray *memory; /* the state in hand */
};

typedef struct Reading {
    VariableReader *read;
    const void *context;
} Reading;

static CostState number_of_state(RunningCosts *costs) {
    const GArray *memory = costs->memory;
    return interner_add(&costs->states, (const uint32_t *)memory->data,
                        memory->len * sizeof(Memory) / sizeof(uint32_t));
}

static void begin_term(RunningCosts *costs, const ObjectiveTerm *term) {
    if (term->kind == TERM_DONE) return;
    costs->reads.ever |= objective_term_support(term)->set;
    costs->reads.actions |= objective_term_support(term)->acting;
    if (term->kind == TERM_TOTAL) return;
    const Memory first = {.obligation =
                              term->formula ? progression_begin(costs->progression, term->formula) : 0};
    g_array_append_val(costs->memory, first);
}

RunningCosts *running_costs_new(Arena *arena, const Spec *spec, const ScoreLimit *limit,
                                Progression *progression, Allowance *allowance) {
    RunningCosts *costs = ARENA_NEW(arena, RunningCosts, 1);
    *costs =
        (RunningCosts){spec, *limit, progression, allowance, .memory = arena_array(arena, sizeof(Memory))};
    interner_init_in(arena, &costs->states, 0);
    for (size_t i = 0; i < spec->objective_count; i++) g_array_append_vals(costs->memory, &(Memory){0}, 1);
    for (size_t i = 0; i < spec->objective_count; i++)
        for (size_t k = 0; k < spec->objectives[i].term_count; k++)
            begin_term(costs, &spec->objectives[i].terms[k]);
    number_of_state(costs);
    return costs;
}

Reads running_costs_reads(const RunningCosts *costs) { return costs->reads; }

static bool is_true(const void *context, const Expr *state) {
    const Reading *reading = context;
    return expr_evaluate(state, reading->read, reading->context);
}

/* Returns the value of a `settled` or a `finish`, were the plan to end at this step. */
static Cost step_term(const RunningCosts *costs, const ObjectiveTerm *term, Memory *memory, Time time,
                      const Reading *reading) {
    if (term->kind == TERM_SETTLED) {
        if (!is_true(reading, term->expr)) memory->value = time + 1;
        return memory->value;
    }
    if (memory->obligation == OBLIGATION_DONE) return memory->value;
    if (memory->obligation != OBLIGATION_FAILED)
        memory->obligation =
            progression_step(costs->progression, (Obligation)memory->obligation, is_true, reading);
    return memory->value = time;
}

CostState running_costs_step(RunningCosts *costs, CostState state, Time time, VariableReader *read,
                             const void *context) {
    const Spec *spec = costs->spec;
    Memory *totals = memcpy(costs->memory->data, costs->states.sequences[state]->words,
                            costs->memory->len * sizeof(Memory));
    Memory *next = totals + spec->objective_count;
    Score score = {0};
    score.of[spec->objective_count] = time;
    for (size_t i = 0; i < spec->objective_count; i++) {
        const Objective *objective = &spec->objectives[i];
        allowance_take(costs->allowance, objective->term_count * TERM_NANOSECONDS);
        score.of[i] = totals[i].value;
        for (const ObjectiveTerm *term = objective->terms; term < objective->terms + objective->term_count;
             term++) {
            if (term->kind == TERM_TOTAL)
                totals[i].value += expr_evaluate(term->expr, read, context);
            else
                score.of[i] += term->kind == TERM_DONE
                                   ? time
                                   : step_term(costs, term, next++, time, &(Reading){read, context});
        }
    }
    if (score_compare(&score, &costs->limit.below) >= 0 || score.of[1] > costs->limit.ceiling)
        return TOO_DEAR;
    allowance_take(costs->allowance, STATE_NANOSECONDS);
    return number_of_state(costs);
}

static Memory memory_of(const RunningCosts *costs, CostState state, size_t index) {
    Memory memory;
    memcpy(&memory, (const char *)costs->states.sequences[state]->words + index * sizeof memory,
           sizeof memory);
    return memory;
}

bool running_costs_dominate(const RunningCosts *costs, CostState first, CostState second) {
    for (guint i = 0; i < costs->memory->len; i++) {
        const Memory own = memory_of(costs, first, i), other = memory_of(costs, second, i);
        if (own.value > other.value || own.obligation != other.obligation) return false;
    }
    return true;
}
