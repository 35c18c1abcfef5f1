#include "engine/heuristic/cost_heuristic.h"

#include "expr/range.h"

enum { BOUND_NANOSECONDS = 48 };

/* The numbers of each trace's weightings. */
typedef enum Counting { COUNTING_ALL, COUNTING_EXCESS, COUNTING_SECOND } Counting;

typedef struct GuidedTrace {
    Frame frame;
    TracePatterns *patterns;
    TraceBound bound; /* the latest */
} GuidedTrace;

struct CostHeuristic {
    const Problem *problem;
    Work *work;
    Ranking ranking;
    size_t objective_count;
    VECTOR(GuidedTrace) traces;
    /* By objective, for each step: what is the same for all, and the least that it adds. */
    Cost constant[LIMIT_OBJECTIVES], least[LIMIT_OBJECTIVES];
    bool every_step_costs;
};

/* Splits a total into parts that are not negative, as far as it can. */
static void add_parts(const Vocabulary *vocabulary, size_t objective, const Expr *expr, GArray *parts) {
    bool splits = expr->op == EXPR_ADD;
    for (size_t i = 0; splits && i < expr->count; i++)
        splits = expr_range(vocabulary, expr->args[i]).least >= 0;
    if (splits)
        for (size_t i = 0; i < expr->count; i++) add_parts(vocabulary, objective, expr->args[i], parts);
    else
        g_array_append_vals(parts, &(OwnCost){objective, expr}, 1);
}

/* Counts the constants on the way. */
static GArray *parts_of_totals(CostHeuristic *heuristic) {
    const Problem *problem = heuristic->problem;
    GArray *parts = g_array_new(false, false, sizeof(OwnCost));
    for (size_t i = 0; i < heuristic->objective_count; i++) {
        const Objective *objective = &problem->spec->objectives[i];
        for (const ObjectiveTerm *term = objective->terms; term < objective->terms + objective->term_count;
             term++) {
            heuristic->constant[i] += term->kind == TERM_DONE;
            if (term->kind == TERM_TOTAL) add_parts(&problem->model->vocabulary, i, term->expr, parts);
        }
    }
    for (const OwnCost *part = (OwnCost *)parts->data;
         parts->len && part < (OwnCost *)parts->data + parts->len; part++)
        if (part->expr->op == EXPR_CONST) heuristic->constant[part->objective] += part->expr->value;
    return parts;
}

/* The first trace also pays the constants. */
static void add_weightings(CostHeuristic *heuristic, TracePatterns *patterns) {
    Weighting all = {.count = heuristic->objective_count}, excess = all;
    for (size_t i = 0; i < heuristic->objective_count; i++) {
        all.per_step[i] = heuristic->traces.count ? 0 : heuristic->constant[i];
        excess.per_step[i] = -trace_patterns_least_step(patterns, i);
        heuristic->least[i] -= excess.per_step[i];
    }
    trace_patterns_add_weighting(patterns, &all);
    trace_patterns_add_weighting(patterns, &excess);
    all.first = all.count = 1;
    if (heuristic->ranking == RANKING_PARETO) trace_patterns_add_weighting(patterns, &all);
}

static void add_trace(Arena *arena, CostHeuristic *heuristic, PatternTrace trace, const GArray *parts) {
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(OwnCost));
    for (guint i = 0; i < parts->len; i++) {
        const OwnCost *part = &g_array_index(parts, OwnCost, i);
        if (support_is_only(part->expr->support, trace.frame) && !expr_reads_knowledge(part->expr) &&
            machine_abstraction_keeps(trace.machine, part->expr))
            g_array_append_vals(own, part, 1);
    }
    trace.costs = (const OwnCost *)own->data;
    trace.cost_count = own->len;
    TracePatterns *patterns =
        own->len || heuristic->ranking == RANKING_NONE || trace_needs_patterns(trace.machine)
            ? trace_patterns_new(arena, &trace)
            : NULL;
    if (!patterns) return;
    add_weightings(heuristic, patterns);
    *VECTOR_PUSH(&heuristic->traces) = (GuidedTrace){.frame = trace.frame, .patterns = patterns};
}

CostHeuristic *cost_heuristic_new(Arena *arena, const Problem *problem, Ranking ranking, Block leading,
                                  Projection *projection, Residual body, Work *work) {
    CostHeuristic *heuristic = ARENA_NEW(arena, CostHeuristic, 1);
    *heuristic =
        (CostHeuristic){.problem = problem,
                        .work = work,
                        .ranking = ranking,
                        .objective_count = ranking == RANKING_NONE ? 0 : problem->spec->objective_count};
    arena_adopt(arena, &heuristic->traces, vector_clear);
    g_autoptr(GArray) parts = parts_of_totals(heuristic);
    for (const Frame *frame = leading.frames; frame < leading.frames + leading.count; frame++)
        if (*frame < EXACT_FRAMES)
            add_trace(arena, heuristic,
                      (PatternTrace){projection, work, problem->machines[*frame], *frame, body, NULL, 0},
                      parts);
    for (size_t i = 0; i < heuristic->objective_count; i++) {
        heuristic->least[i] += heuristic->constant[i];
        heuristic->every_step_costs |= heuristic->least[i] > 0;
    }
    return heuristic;
}

/* The bounds of the traces, added up. */
typedef struct Sum {
    Cost costs[LIMIT_OBJECTIVES];
    size_t count; /* of the objectives that all have counted */
    Time most_steps, fewest_steps, distance;
    bool pays_more; /* than that, to fill the steps */
    bool is_provisional;
} Sum;

static Sum add_up(CostHeuristic *heuristic, const Outlook *outlook, Counting counting) {
    Sum sum = {.count = heuristic->objective_count, .fewest_steps = FOREVER};
    VECTOR_EACH(GuidedTrace, trace, &heuristic->traces) {
        trace->bound = (TraceBound){0};
        const State state = outlook->states[trace->frame].to;
        if (!(outlook->frames & frame_set_of(trace->frame))) continue;
        const Residual untimed = outlook->untimed(outlook->context, trace_patterns_untiming(trace->patterns));
        const TraceBound bound = trace->bound =
            trace_patterns_bound(trace->patterns, counting, untimed, state);
        for (size_t i = 0; i < heuristic->objective_count; i++) sum.costs[i] += bound.costs[i];
        sum.count = MIN(sum.count, bound.count);
        sum.most_steps = MAX(sum.most_steps, bound.steps);
        sum.fewest_steps = MIN(sum.fewest_steps, bound.steps);
        sum.distance = MIN(sum.distance + bound.steps, FOREVER);
        sum.is_provisional |= bound.is_provisional;
        work_spend(heuristic->work, BOUND_NANOSECONDS);
    }
    if (!sum.count || sum.most_steps == FOREVER) return sum;
    VECTOR_EACH(const GuidedTrace, trace, &heuristic->traces) {
        sum.pays_more |= !trace_bound_may_last(&trace->bound, MAX(outlook->steps, sum.most_steps));
    }
    return sum;
}

static Score score_of(const CostHeuristic *heuristic, const Sum *sum, Time steps, Counting counting) {
    const size_t count = heuristic->objective_count;
    Score score = {0};
    for (size_t i = 0; i < count; i++) {
        if (i < sum->count) score.of[i] = sum->costs[i];
        if (i >= sum->count || counting == COUNTING_EXCESS) score.of[i] += heuristic->least[i] * steps;
    }
    if (sum->pays_more) score.of[sum->count - 1]++;
    score.of[count] = sum->pays_more || sum->count < count ? steps : MAX(steps, sum->most_steps);
    return score;
}

CostBound cost_heuristic_bound(CostHeuristic *heuristic, const Outlook *outlook) {
    const Sum all = add_up(heuristic, outlook, COUNTING_ALL);
    CostBound bound = {.score = score_of(heuristic, &all, outlook->steps, COUNTING_ALL),
                       .distance = all.distance,
                       .is_provisional = all.is_provisional};
    if (all.most_steps == FOREVER) {
        bound.score.of[heuristic->objective_count] = FOREVER;
        return bound;
    }
    const bool idles = all.fewest_steps == FOREVER || all.fewest_steps < MAX(outlook->steps, all.most_steps);
    if (heuristic->every_step_costs && idles) {
        const Sum excess = add_up(heuristic, outlook, COUNTING_EXCESS);
        const Score score = score_of(heuristic, &excess, outlook->steps, COUNTING_EXCESS);
        if (score_compare(&score, &bound.score) > 0) bound.score = score;
        bound.is_provisional |= excess.is_provisional;
    }
    if (heuristic->ranking == RANKING_PARETO) {
        const Sum second = add_up(heuristic, outlook, COUNTING_SECOND);
        bound.second = MAX(second.costs[1], heuristic->least[1] * outlook->steps);
        bound.is_provisional |= second.is_provisional;
    }
    return bound;
}

void cost_heuristic_sharpen(CostHeuristic *heuristic) {
    VECTOR_EACH(const GuidedTrace, trace, &heuristic->traces) trace_patterns_sharpen(trace->patterns);
}
