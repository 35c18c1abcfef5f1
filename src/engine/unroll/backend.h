/* What the search for deadlines and short counterexamples asks of a kind of model. */
#pragma once

#include "engine/unroll/circuit/solvers.h"
#include "engine/unroll/encode/body.h"
#include "engine/unroll/encode/objectives.h"
#include "engine/unroll/encode/timing.h"

/* The choice with which the leading quantifiers win. It lives as long as its backend. */
typedef struct BoundedWitness {
    const void *runs;
    const PauseCounts *pauses; /* NULL unless the timing belongs to them */
} BoundedWitness;

typedef struct BoundedQuery {
    const Spec *spec;
    BodyHorizon horizon;
    /* If there are any, the leading `forall`s become `exists`, and begin with that many steps of `pinned`. */
    Time pinned_steps;
    BoundedWitness pinned;
    bool without_z3;        /* leave it undecided if it takes Z3 */
    const CostLimit *limit; /* NULL, or on the plan, were it to end at the last step that is read */
} BoundedQuery;

typedef struct BoundedAnswer {
    Outcome outcome; /* whether the leading quantifiers win */
    Time done; /* the deadline or, if they are existential, an earlier one that the witness also meets */
    BoundedWitness witness;
    Cost costs[LIMIT_OBJECTIVES]; /* under a limit: those of the witness */
} BoundedAnswer;

/* Each kind embeds this at the start of its own struct. */
typedef struct Backend Backend;
struct Backend {
    BoundedAnswer (*decide)(Backend *backend, const BoundedQuery *query);
    /* Fills the steps or the table of a trace. False if the budget stopped it. */
    bool (*show)(Backend *backend, BoundedWitness witness, Trace *trace, Result *result);
    /* The assertions that the leading quantifiers win, for the caller to free. */
    GPtrArray *(*assertions)(Backend *backend, const BoundedQuery *query);
    Solvers *solvers;
    Time earliest; /* the formula is never done before this step */
};

/* Each lives as long as the solvers' arena. */
Backend *finite_backend_new(const Problem *problem, Solvers *solvers);
Backend *symbolic_backend_new(const Problem *problem, Solvers *solvers);

/* Adds the leading traces, with steps 0 to `last`. False, with none added, if the budget stopped it. */
static inline bool backend_show_all(Backend *backend, const Problem *problem, BoundedWitness witness,
                                    Role role, Time last, Result *result) {
    for (Frame frame = 0; frame < problem_leading_count(problem); frame++) {
        if (backend->show(backend, witness, result_add_trace(result, problem, frame, role, last + 1), result))
            continue;
        g_ptr_array_set_size(result->traces, 0);
        return false;
    }
    return true;
}

/* The quantifiers are numbered as the traces are, and then comes the timing's, if there is one. */
static inline size_t query_quantifier_count(const BoundedQuery *query) {
    return query->spec->binder_count + query->spec->timing.present;
}

static inline Quantifier quantifier_written(const Spec *spec, size_t index) {
    return index < spec->binder_count ? spec->binders[index].quantifier : spec->timing.quantifier;
}

static inline bool query_pins(const BoundedQuery *query, size_t index) {
    for (size_t i = 0; query->pinned_steps && i <= index; i++)
        if (quantifier_written(query->spec, i) == EXISTS) return false;
    return query->pinned_steps > 0;
}

static inline Quantifier query_quantifier(const BoundedQuery *query, size_t index) {
    return query_pins(query, index) ? EXISTS : quantifier_written(query->spec, index);
}

/* The first index after `first` that has the other quantifier, or their count. */
static inline size_t query_block_end(const BoundedQuery *query, size_t first) {
    size_t end = first;
    while (end < query_quantifier_count(query) &&
           query_quantifier(query, end) == query_quantifier(query, first))
        end++;
    return end;
}

/* Any timing that the query allows. */
static inline const PauseCounts *query_encode_timing(const BoundedQuery *query, Aig *aig) {
    const PauseCounts *pinned = query_pins(query, query->spec->binder_count) ? query->pinned.pauses : NULL;
    return pauses_encode(aig, query->spec, query->horizon.last_read, pinned, query->pinned_steps);
}
