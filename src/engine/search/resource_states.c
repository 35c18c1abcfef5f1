#include "engine/search/resource_states.h"

#include "engine/progression/dominance.h"
#include "model/resource.h"

typedef struct HeldResource {
    size_t position; /* in the block */
    const Machine *machine;
    size_t index;
} HeldResource;

struct ResourceStates {
    VECTOR(HeldResource) held;
    Interner numbers;
};

typedef struct Scrutiny {
    const Machine *machine;
    Frame frame;
    MachineResource resource;
    bool may_harm;
} Scrutiny;

/* Whether the sum stays in its range as the term, which is the resource, gets better. */
static bool stays_within(const Scrutiny *job, LinearConstraint constraint, const LinearTerm *term) {
    const bool rises = (term->weight > 0) == job->resource.more_is_better;
    const ValueRange *values = signature_variable(job->machine->signature, job->resource.variable)->range;
    const bool stands_alone = constraint.count == 1 && values && term->weight == 1;
    const ValueRange sums = stands_alone ? *values : ALL_VALUES;
    if (constraint.outside)
        return rises ? constraint.range.most <= sums.least : constraint.range.least >= sums.most;
    return rises ? constraint.range.most >= sums.most : constraint.range.least <= sums.least;
}

static bool better_level_helps(const Scrutiny *job, const Expr *atom, bool wanted) {
    if (atom->op == EXPR_VAR) return wanted == job->resource.more_is_better;
    LinearConstraint constraint;
    if (!linear_constraint_of(atom, wanted, &constraint)) return false;
    for (const LinearTerm *term = constraint.terms; term < constraint.terms + constraint.count; term++) {
        if (!support_has(term->expr->support, job->frame) ||
            !machine_reads(job->machine, term->expr, job->resource.variable))
            continue;
        if (term->expr->variable != job->resource.variable || !stays_within(job, constraint, term))
            return false;
    }
    return true;
}

/* A PolarityVisitor. */
static void scrutinise(void *context, const Atom *atom, Truth better) {
    Scrutiny *job = context;
    if (!support_has(atom->expr->support, job->frame) ||
        !machine_reads(job->machine, atom->expr, job->resource.variable))
        return;
    job->may_harm |= better == TRUTH_UNKNOWN || !better_level_helps(job, atom->expr, better == TRUTH_TRUE);
}

ResourceStates *resource_states_new(Arena *arena, const Query *query, const Tallies *tallies) {
    const Solver *solver = query->solver;
    if (!solver_tuning(solver)->search_resource_dominance || solver->problem->spec->timing.present)
        return NULL;
    ResourceStates *resources = ARENA_NEW(arena, ResourceStates, 1);
    arena_adopt(arena, &resources->held, vector_clear);
    interner_init_in(arena, &resources->numbers, 0);
    for (size_t position = 0; position < query->blocks[0].count; position++) {
        const Frame frame = query->blocks[0].frames[position];
        const Machine *machine = solver_machine(solver, frame);
        for (size_t i = 0; !query_observes(query, frame) && i < machine_resource_count(machine); i++) {
            Scrutiny job = {machine, frame, machine_resource(machine, i), false};
            residual_each_polarity(solver->store, query->body, scrutinise, &job);
            if (!job.may_harm && !(tallies && tallies_read(tallies, machine, frame, job.resource.variable)))
                *VECTOR_PUSH(&resources->held) = (HeldResource){position, machine, i};
        }
    }
    return resources->held.count ? resources : NULL;
}

void resource_states_remove(const ResourceStates *resources, State *states) {
    VECTOR_EACH(const HeldResource, held, &resources->held) {
        State *state = &states[held->position];
        if (*state != NO_STATE) *state = resource_with_level(held->machine, held->index, *state, 0);
    }
}

uint32_t resource_states_number(ResourceStates *resources, const Step *moves) {
    uint32_t number = 0;
    VECTOR_EACH(const HeldResource, held, &resources->held) {
        number = 1 + interner_add(&resources->numbers, WORDS(number, moves[held->position].to));
    }
    return number;
}

bool resource_states_dominate(const ResourceStates *resources, const State *place, const Step *better,
                              const Step *worse) {
    VECTOR_EACH(const HeldResource, held, &resources->held) {
        const State a = better[held->position].to, b = worse[held->position].to;
        if (a != b && place[held->position] != NO_STATE &&
            resource_level(held->machine, held->index, a) < resource_level(held->machine, held->index, b))
            return false;
    }
    return true;
}
