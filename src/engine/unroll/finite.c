/* The backend for finite machines: SAT, with CEGAR for alternation. */
#include "engine/unroll/cegar/cegar.h"
#include "engine/unroll/circuit/prenex.h"
#include "engine/unroll/encode/atoms.h"

typedef struct FiniteBackend {
    Backend backend;
    const FiniteComposition *composition;
} FiniteBackend;

static TraceBinding *open_bindings(const FiniteComposition *composition) {
    const Spec *spec = composition->spec;
    TraceBinding *bindings = ARENA_NEW(composition->arena, TraceBinding, spec->binder_count + 1);
    if (!spec->timing.present) bindings[spec->binder_count].pauses = &NO_PAUSES;
    return bindings;
}

static BoundedAnswer decide(Backend *backend, const BoundedQuery *query) {
    const FiniteComposition *composition = ((FiniteBackend *)backend)->composition;
    const Spec *spec = query->spec;
    TraceBinding *bindings = open_bindings(composition);
    BoundedAnswer answer = {.done = query->horizon.deadline, .witness.runs = bindings};
    answer.outcome = cegar_solve(composition, backend->solvers, query, 0, bindings);
    if (spec->timing.present) answer.witness.pauses = bindings[spec->binder_count].pauses;
    if (answer.outcome == OUTCOME_FOUND && query->limit) {
        objectives_evaluate(composition, bindings, query->horizon.last_read, answer.costs);
        if (work_exhausted(composition->work)) answer.outcome = OUTCOME_UNDECIDED;
    } else if (answer.outcome == OUTCOME_FOUND && spec->binders[0].quantifier == EXISTS) {
        const Time done = partially_evaluate(composition, bindings, spec->body, query->horizon).surely_by;
        if (!work_exhausted(composition->work)) answer.done = MIN(answer.done, done);
    }
    return answer;
}

static bool show(Backend *backend, BoundedWitness witness, Trace *trace, G_GNUC_UNUSED Result *result) {
    const FactoredGraph *graph = ((FiniteBackend *)backend)->composition->traces[trace->frame].graph;
    const EdgeId *run = ((const TraceBinding *)witness.runs)[trace->frame].run;
    for (size_t step = 0; step < trace->length; step++) trace->steps[step] = edge_step(graph, run[step]);
    return true;
}

static GPtrArray *assertions(Backend *backend, const BoundedQuery *query) {
    const FiniteComposition *composition = ((FiniteBackend *)backend)->composition;
    const Spec *spec = query->spec;
    g_autoptr(Aig) aig = aig_new(composition->work);
    Prenex *prenex = prenex_new(solvers_z3(backend->solvers), aig);
    TraceBinding *bindings = open_bindings(composition);
    for (size_t i = 0; i < query_quantifier_count(query); i++) {
        prenex_quantify(prenex, query_quantifier(query, i));
        if (work_exhausted(aig->work)) break;
        if (i < spec->binder_count) {
            const FactoredGraph *graph = composition->traces[i].graph;
            const RunMdd *mdd =
                run_mdd_new(aig->arena, aig->work, graph, query->horizon.last_read, (EdgeFilter){0});
            if (mdd) bindings[i].copy = copy_encode(aig, mdd);
        } else {
            bindings[i].pauses = query_encode_timing(query, aig);
        }
        prenex_take_new_inputs(prenex, i < spec->binder_count ? spec->binders[i].name : "timing");
    }
    AtomEncoder *atoms = atoms_new(composition, aig, bindings);
    const BodyGoal goal = {query->horizon, true};
    return prenex_assertions(prenex, goal_encode(composition, aig, goal, atoms_read, atoms));
}

Backend *finite_backend_new(const Problem *problem, Solvers *solvers) {
    const FiniteComposition *composition = finite_composition_new(solvers->arena, solvers->work, problem);
    const Time earliest = work_exhausted(solvers->work) ? 0 : composition->earliest[problem->spec->body->id];
    const FiniteBackend finite = {{decide, show, assertions, solvers, earliest}, composition};
    return arena_copy(solvers->arena, &finite, sizeof finite);
}
