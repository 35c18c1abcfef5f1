#include "engine/search/cheapest/tally.h"

#include "engine/progression/node.h"
#include "model/resource.h"

/* A StateReplacer that changes nothing. */
static const Expr *note_state(void *states, const Expr *state) {
    g_ptr_array_add(states, (void *)state);
    return state;
}

static void add_term(Tallies *tallies, FormulaPool *pool, size_t objective, const ObjectiveTerm *term) {
    CountedTerm *counted = VECTOR_PUSH(&tallies->terms);
    *counted = (CountedTerm){objective, term, 0, RESIDUAL_NOW};
    if (term->kind == TERM_SETTLED || term->kind == TERM_FINISH) counted->slot = tallies->width++;
    if (term->kind == TERM_SETTLED)
        counted->residual =
            node_make(tallies->store, NODE_WINDOW, FOREVER, 0,
                      (Residual[]){residual_of_state(tallies->store, term->expr), RESIDUAL_FAILED}, 2);
    if (term->kind == TERM_FINISH) {
        counted->residual = residual_of(tallies->store, term->formula);
        formula_replace_states(pool, term->formula, EVERY_STEP, note_state, tallies->reads);
    } else if (term->kind != TERM_DONE) {
        note_state(tallies->reads, term->expr);
    }
}

Tallies *tallies_new(Arena *arena, Residuals *store, const Problem *problem, Ranking ranking) {
    const Spec *spec = problem->spec;
    const size_t count = ranking == RANKING_NONE ? 0 : spec->objective_count;
    Tallies *tallies = ARENA_NEW(arena, Tallies, 1);
    *tallies = (Tallies){.store = store,
                         .ranking = ranking,
                         .objective_count = count,
                         .width = count,
                         .reads = arena_pointers(arena),
                         .knowledge = arena_array(arena, sizeof(Residual))};
    arena_adopt(arena, &tallies->terms, vector_clear);
    interner_init_in(arena, &tallies->shapes, 0);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < spec->objectives[i].term_count; k++)
            add_term(tallies, spec->pool, i, &spec->objectives[i].terms[k]);
    for (guint i = 0; i < tallies->reads->len; i++) {
        const Expr *read = tallies->reads->pdata[i];
        tallies->frames |= read->support->set;
        g_autoptr(GPtrArray) parts = expr_parts(read);
        for (guint k = 0; k < parts->len; k++)
            if (expr_is_knowledge(parts->pdata[k]))
                g_array_append_val(tallies->knowledge, (Residual){residual_of_state(store, parts->pdata[k])});
    }
    return tallies;
}

Residual tallies_with_knowledge(const Tallies *tallies, Residual body) {
    for (guint i = 0; i < tallies->knowledge->len; i++)
        body = node_intern(tallies->store, NODE_CONCAT, 0, 0,
                           (Residual[]){g_array_index(tallies->knowledge, Residual, i), body}, 2);
    return body;
}

bool tallies_read(const Tallies *tallies, const Machine *machine, Frame frame, VariableId variable) {
    for (guint i = 0; i < tallies->reads->len; i++) {
        const Expr *read = tallies->reads->pdata[i];
        if (support_has(read->support, frame) && machine_reads(machine, read, variable)) return true;
    }
    return false;
}

void tally_start(const Tallies *tallies, Cost *tally) {
    memset(tally, 0, tallies->width * sizeof *tally);
    VECTOR_EACH(const CountedTerm, counted, &tallies->terms) {
        if (counted->term->kind == TERM_FINISH) tally[counted->slot] = counted->residual;
    }
}

void tally_step(const Tallies *tallies, Cost *tally, JointMove *move, bool ends) {
    VECTOR_EACH(const CountedTerm, counted, &tallies->terms) {
        const ObjectiveTerm *term = counted->term;
        Cost *value = &tally[counted->objective], *own = &tally[counted->slot];
        if (ends && term->kind != TERM_SETTLED) continue;
        switch (term->kind) {
        case TERM_DONE: ++*value; break;
        case TERM_TOTAL: *value += joint_step_evaluate(&move->shown, term->expr); break;
        case TERM_SETTLED:
            ++*own;
            if (joint_step_evaluate(&move->shown, term->expr)) break;
            *value += *own;
            *own = 0;
            break;
        case TERM_FINISH:
            *own = joint_move_progress(move, (Residual)*own);
            *value += *own != RESIDUAL_DONE;
            break;
        }
    }
}

uint32_t tally_shape(Tallies *tallies, const Cost *tally) {
    uint32_t shape = 0;
    VECTOR_EACH(const CountedTerm, counted, &tallies->terms) {
        if (counted->term->kind != TERM_FINISH) continue;
        const uint32_t own = residual_shape(tallies->store, (Residual)tally[counted->slot]);
        shape = 1 + interner_add(&tallies->shapes, WORDS(shape, own));
    }
    return shape;
}

TallyOrder tally_compare(const Tallies *tallies, const Cost *a, const Cost *b) {
    Cost excess[LIMIT_OBJECTIVES]; /* the most that it can come to */
    for (size_t i = 0; i < tallies->objective_count; i++) excess[i] = a[i] - b[i];
    for (size_t i = 0; tallies->width > tallies->objective_count && i < tallies->terms.count; i++) {
        const CountedTerm *counted = &tallies->terms.items[i];
        const Cost own = a[counted->slot], other = b[counted->slot];
        if (counted->term->kind == TERM_SETTLED) excess[counted->objective] += MAX(own - other, 0);
        if (counted->term->kind == TERM_FINISH && !residual_dominates(tallies->store, own, other))
            return TALLY_MAY_BE_WORSE;
    }
    TallyOrder order = TALLY_NO_WORSE;
    for (size_t i = 0; i < tallies->objective_count; i++) {
        if (excess[i] > 0) return TALLY_MAY_BE_WORSE;
        if (excess[i] < 0) order = TALLY_BETTER;
        if (order == TALLY_BETTER && tallies->ranking == RANKING_LEXICOGRAPHIC) break;
    }
    return order;
}

void tally_add_bounds(const Tallies *tallies, const Cost *tally, Heuristic *heuristic, const Step *positions,
                      Time steps, Cost *costs) {
    VECTOR_EACH(const CountedTerm, counted, &tallies->terms) {
        const TermKind kind = counted->term->kind;
        if (kind != TERM_SETTLED && kind != TERM_FINISH) continue;
        const Residual left = kind == TERM_FINISH ? (Residual)tally[counted->slot] : counted->residual;
        if (left == RESIDUAL_DONE) continue;
        const Time soonest = left == RESIDUAL_FAILED
                                 ? FOREVER
                                 : estimate_after(heuristic_estimate(heuristic, left), positions, 0).steps;
        if (kind == TERM_FINISH)
            costs[counted->objective] += MIN(soonest, steps);
        else if (soonest)
            costs[counted->objective] += tally[counted->slot] + MIN(soonest, steps + 1);
    }
}
