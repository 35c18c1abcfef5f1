#include "engine/mapf/tasks/decomposition.h"

#include "base/limits.h"
#include "engine/mapf/tasks/projection.h"

typedef struct Splitter {
    Decomposition *result;
    TemporalNetwork *network;
    const TeamTraces *traces;
    FormulaPool *pool;
    PhaseReading reading;
    size_t parts;
} Splitter;

/* Where a subformula lies. It starts at the start; it is done at the end if `is_tight`, and else by then. */
typedef struct Slot {
    Period period;
    bool is_tight;
} Slot;

static void place(Splitter *self, const Formula *formula, Slot slot);

static size_t coupled(const Splitter *self, const Support *support) {
    return scope_of(self->traces, support).count;
}
static TimePoint later(TimePoint point, Time steps) {
    return (TimePoint){point.variable, point.offset + steps};
}
static Slot between(Slot slot, TimePoint start, TimePoint end) {
    return (Slot){{start, end, slot.period.branch}, true};
}
static Slot loosen(Slot slot) { return (Slot){slot.period, false}; }

static void order(Splitter *self, Slot slot, TimePoint first, TimePoint second) {
    *VECTOR_PUSH(&self->network->precedences) = (Period){first, second, slot.period.branch};
}

static TimeVariable add_variable(Splitter *self, Slot slot, TimeDomain domain) {
    domain.branch = slot.period.branch;
    *VECTOR_PUSH(&self->network->variables) = domain;
    return self->network->variables.count - 1;
}

static TimePoint point_within(Splitter *self, Slot slot, bool prefers_early) {
    const TimeDomain domain = {.most = stn_bound(self->network), .prefers_early = prefers_early};
    const TimePoint point = {add_variable(self, slot, domain), 0};
    order(self, slot, slot.period.start, point);
    order(self, slot, point, slot.period.end);
    return point;
}

static TimeVariable add_selector(Splitter *self, Slot slot, Time sides) {
    return add_variable(self, slot, (TimeDomain){sides - 1, .is_selector = true, .prefers_early = true});
}

/* The slot of one side of a choice. */
static Slot side_of(Splitter *self, Slot slot, TimeVariable selector, size_t side) {
    *VECTOR_PUSH(&self->network->branches) = (ChoiceBranch){selector, (Time)side, slot.period.branch};
    slot.period.branch = self->network->branches.count - 1;
    return slot;
}

/* The slot that ends exactly where `formula` is done. */
static Slot tighten(Splitter *self, const Formula *formula, Slot slot) {
    if (!formula->has_fixed_length)
        return slot.is_tight ? slot : between(slot, slot.period.start, point_within(self, slot, false));
    const TimePoint end = later(slot.period.start, formula->bound);
    order(self, slot, end, slot.period.end);
    if (slot.is_tight) order(self, slot, slot.period.end, end);
    return between(slot, slot.period.start, end);
}

static void add_subtask(Splitter *self, Subtask subtask) {
    subtask.id = self->result->subtasks.count;
    subtask.scope = scope_of(self->traces, subtask_support(&subtask));
    self->result->has_meeting |= subtask.meeting != NULL;
    *VECTOR_PUSH(&self->result->subtasks) = subtask;
}

/* A part that is not split further. Each of its traces also gets its projection, for the heuristic. */
static void place_whole(Splitter *self, const Formula *formula, Slot slot) {
    add_subtask(self, (Subtask){slot.period, .formula = formula});
    const TaskScope scope = scope_of(self->traces, formula->support);
    if (scope_is_solo(scope) || scope.count > MOST_MEMBERS || formula->has_fixed_length) return;
    if (scope.count == 1 && formula->op == FORMULA_WHILE) {
        place(self, formula->args[0], loosen(slot));
        return;
    }
    for (size_t i = 0; i < scope.count; i++) {
        const Formula *own =
            formula_projected(self->traces, formula, scope.frames[i], stn_bound(self->network));
        add_subtask(self, (Subtask){slot.period, .formula = own});
    }
}

static bool place_separation(Splitter *self, const Expr *state, Slot slot) {
    const bool is_apart = state->op == EXPR_APART && state->support->count == state->count;
    if (!is_apart && !tie_of(state).separates) return false;
    *VECTOR_PUSH(&self->result->separations) = (Separation){slot.period, state->support, .edges = is_apart};
    return true;
}

static void place_choice(Splitter *self, const Formula *const *sides, size_t count, Slot slot) {
    const TimeVariable selector = add_selector(self, slot, (Time)count);
    for (size_t i = 0; i < count; i++) place(self, sides[i], side_of(self, slot, selector, i));
}

static bool place_disjunction(Splitter *self, const Expr *state, Slot slot) {
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    state_operands(self->traces->exprs, state, EXPR_OR, sides);
    if (sides->len < 2 || coupled(self, state->support) < 2) return false;
    for (size_t i = 0; i < sides->len; i++)
        sides->pdata[i] = (void *)formula_state(self->pool, sides->pdata[i]);
    place_choice(self, (void *)sides->pdata, sides->len, slot);
    return true;
}

/* A hold of conjuncts on the same traces: one subtask if together they are a meeting, else one for each. */
static void place_held(Splitter *self, const Expr *state, Time duration, Slot slot) {
    if (tie_of(state).reach != NO_REACH && coupled(self, state->support) == 2 && !state->support->acting) {
        const Formula *hold = formula_hold(self->pool, duration, formula_state(self->pool, state));
        add_subtask(self, (Subtask){slot.period, .formula = hold, .meeting = state});
        return;
    }
    for (size_t i = 0; i < expr_conjunct_count(state); i++) {
        if (!duration && place_disjunction(self, expr_conjunct(state, i), slot)) continue;
        const Formula *once = formula_state(self->pool, expr_conjunct(state, i));
        add_subtask(self, (Subtask){slot.period, .formula = formula_hold(self->pool, duration, once)});
    }
}

/* H^duration state, in a tight slot. */
static void place_hold(Splitter *self, const Expr *state, Time duration, Slot slot) {
    g_autoptr(GPtrArray) conjuncts = conjuncts_of(self->traces, state);
    g_auto(Interner) pairs = interner_new(sizeof(const Expr *)); /* two frames -> all on their states */
    for (size_t i = 0; i < conjuncts->len; i++) {
        const Expr *conjunct = conjuncts->pdata[i], **joined;
        if (place_separation(self, conjunct, slot)) continue;
        if (conjunct->support->count != 2 || conjunct->support->acting)
            place_held(self, conjunct, duration, slot);
        else if (interner_recall(&pairs, conjunct->support->frames, 2, &joined))
            *joined = expr_binary(self->traces->exprs, EXPR_AND, *joined, conjunct);
        else
            *joined = conjunct;
    }
    for (uint32_t pair = 0; pair < pairs.count; pair++)
        place_held(self, *(const Expr **)interner_value(&pairs, pair), duration, slot);
}

static void place_while(Splitter *self, const Formula *formula, Slot slot) {
    Subtask subtask = {slot.period, .first_covered = self->result->subtasks.count};
    place(self, formula->args[0], slot);
    subtask.end_covered = self->result->subtasks.count;
    g_autoptr(GPtrArray) conjuncts = conjuncts_of(self->traces, formula->state);
    for (size_t i = 0; i < conjuncts->len; i++) {
        subtask.invariant = conjuncts->pdata[i];
        if (!place_separation(self, subtask.invariant, slot)) add_subtask(self, subtask);
    }
}

static void place_within(Splitter *self, const Formula *formula, Slot slot) {
    const Formula *body = formula->args[0];
    const TimePoint start =
        body->has_fixed_length ? later(slot.period.end, -body->bound) : point_within(self, slot, true);
    order(self, slot, later(slot.period.start, formula->low), start);
    order(self, slot, slot.period.end, later(slot.period.start, formula->high));
    place(self, body, between(slot, start, slot.period.end));
}

/* A window is not done early if one conjunct of its state is false until then. The selector's last side has
 * no such invariant, since a window may also be late without any one conjunct staying false. */
static void forbid_early_window(Splitter *self, const Formula *window, Slot slot) {
    const Formula *body = window->args[0], *held = body->op == FORMULA_HOLD ? body->args[0] : body;
    if (held->op != FORMULA_STATE) return;
    g_autoptr(GPtrArray) conjuncts = conjuncts_of(self->traces, held->state);
    const TimeVariable selector = add_selector(self, slot, (Time)conjuncts->len + 1);
    slot = between(slot, later(slot.period.start, window->low), later(slot.period.end, -body->bound - 1));
    for (size_t i = 0; i < conjuncts->len; i++) {
        const Expr *denial = expr_not(self->traces->exprs, conjuncts->pdata[i]);
        if (coupled(self, denial->support) <= 2)
            add_subtask(self, (Subtask){side_of(self, slot, selector, i).period, .invariant = denial});
    }
}

/* Adds what keeps a formula, already placed in this tight slot, from being done before its end. */
static void forbid_early(Splitter *self, const Formula *formula, Slot slot) {
    if (formula->has_fixed_length) {
        tighten(self, formula, slot);
    } else if (coupled(self, formula->support) <= 1) {
        add_subtask(self, (Subtask){slot.period, .formula = formula, .is_punctual = true});
    } else if (formula->op == FORMULA_AND) {
        const TimeVariable selector = add_selector(self, slot, (Time)formula->count);
        for (size_t i = 0; i < formula->count; i++)
            forbid_early(self, formula->args[i], side_of(self, slot, selector, i));
    } else if (formula->op == FORMULA_WHILE) {
        forbid_early(self, formula->args[0], slot);
    } else if (formula->op == FORMULA_WITHIN) {
        forbid_early_window(self, formula, slot);
    }
}

/* The phase from argument `*at` on: that argument, or several in a row that concern the same one trace. */
static const Formula *next_phase(Splitter *self, const Formula *chain, size_t *at) {
    const size_t first = (*at)++;
    const TaskScope scope = scope_of(self->traces, chain->args[first]->support);
    for (; *at < chain->count && scope.count == 1; ++*at) {
        const TaskScope next = scope_of(self->traces, chain->args[*at]->support);
        if (next.count != 1 || next.frames[0] != scope.frames[0]) break;
    }
    return formula_apply(self->pool, FORMULA_CONCAT, chain->args + first, *at - first);
}

static bool place_concat(Splitter *self, const Formula *chain, Slot slot) {
    for (size_t i = 0; i + 1 < chain->count; i++)
        if (self->reading == PHASES_WHOLE && !chain->args[i]->has_fixed_length) return false;
    size_t at = 0;
    const Formula *phase = next_phase(self, chain, &at);
    for (; at < chain->count; phase = next_phase(self, chain, &at)) {
        const TimePoint start = slot.period.start;
        const TimePoint end =
            phase->has_fixed_length ? later(start, phase->bound) : point_within(self, slot, true);
        self->result->is_relaxed |= !phase->has_fixed_length;
        place(self, phase, between(slot, start, end));
        if (self->reading == PHASES_PUNCTUAL) forbid_early(self, phase, between(slot, start, end));
        slot.period.start = later(end, 1);
    }
    place(self, phase, slot);
    return true;
}

/* Takes the conjuncts on several traces out of a `while`, and returns them as one, or NULL. */
static const Expr *take_shared_invariant(const Splitter *self, const Formula **formula) {
    if ((*formula)->op != FORMULA_WHILE) return NULL;
    g_autoptr(GPtrArray) conjuncts = conjuncts_of(self->traces, (*formula)->state);
    g_autoptr(GPtrArray) shared = g_ptr_array_new(), own = g_ptr_array_new();
    for (size_t i = 0; i < conjuncts->len; i++) {
        const Expr *conjunct = conjuncts->pdata[i];
        g_ptr_array_add(coupled(self, conjunct->support) > 1 ? shared : own, (void *)conjunct);
    }
    ExprPool *exprs = self->traces->exprs;
    *formula = (*formula)->args[0];
    if (own->len) *formula = formula_while(self->pool, *formula, expr_join(exprs, EXPR_AND, own));
    return shared->len ? expr_join(exprs, EXPR_AND, shared) : NULL;
}

typedef struct WhileGroup {
    const Expr *invariant;
    GPtrArray *bodies;
} WhileGroup;

/* The conjuncts, with `(f while s) & (g while s)` as `f & g while s`, which has one end and not two. */
static GPtrArray *factored_conjuncts(const Splitter *self, const Formula *conjunction) {
    GPtrArray *conjuncts = g_ptr_array_new();
    g_auto(Interner) groups = interner_new(sizeof(WhileGroup));
    for (size_t i = 0; i < conjunction->count; i++) {
        const Formula *body = conjunction->args[i];
        const Expr *invariant = take_shared_invariant(self, &body);
        WhileGroup *group = NULL;
        if (invariant && !interner_recall(&groups, WORDS(invariant->id), &group))
            *group = (WhileGroup){invariant, arena_pointers(groups.arena)};
        g_ptr_array_add(group ? group->bodies : conjuncts, (void *)body);
    }
    for (uint32_t i = 0; i < groups.count; i++) {
        const WhileGroup *group = interner_value(&groups, i);
        const Formula *body =
            formula_apply(self->pool, FORMULA_AND, (void *)group->bodies->pdata, group->bodies->len);
        g_ptr_array_add(conjuncts, (void *)formula_while(self->pool, body, group->invariant));
    }
    return conjuncts;
}

/* `(f before g) & g` is done where `g` is, with `f` done a step earlier. Places one such pair, if there is
 * one, and takes it out of the conjuncts. */
static bool place_ordered_pair(Splitter *self, GPtrArray *conjuncts, Slot slot) {
    for (guint i = 0; i < conjuncts->len && self->reading != PHASES_WHOLE; i++) {
        const Formula *race = conjuncts->pdata[i];
        if (race->op != FORMULA_BY && race->op != FORMULA_BEFORE) continue;
        if (coupled(self, race->support) < 2 || !g_ptr_array_remove(conjuncts, (void *)race->args[1]))
            continue;
        g_ptr_array_remove(conjuncts, (void *)race);
        slot = tighten(self, race->args[1], conjuncts->len ? loosen(slot) : slot);
        place(self, race->args[1], slot);
        if (race->op == FORMULA_BEFORE) slot.period.end.offset--;
        place(self, race->args[0], loosen(slot));
        self->result->is_relaxed = true;
        return true;
    }
    return false;
}

static void place_conjunction(Splitter *self, const Formula *conjunction, Slot slot) {
    g_autoptr(GPtrArray) conjuncts = factored_conjuncts(self, conjunction);
    while (place_ordered_pair(self, conjuncts, slot)) slot = loosen(slot);
    size_t lasting = 0; /* if only one takes any time, it is done where the conjunction is */
    for (size_t i = 0; i < conjuncts->len; i++) lasting += ((const Formula *)conjuncts->pdata[i])->bound > 0;
    for (size_t i = 0; i < conjuncts->len; i++) {
        const Formula *conjunct = conjuncts->pdata[i];
        place(self, conjunct, lasting == 1 && conjunct->bound > 0 ? slot : loosen(slot));
    }
}

/* `![s]^[a,b]` is a hold of `!s`, and `!(f | g)` is `!f & !g`. */
static bool place_negation(Splitter *self, const Formula *denied, Slot slot) {
    if (denied->op == FORMULA_WITHIN && denied->args[0]->op == FORMULA_STATE) {
        place_hold(self, expr_not(self->traces->exprs, denied->args[0]->state), denied->high - denied->low,
                   between(slot, later(slot.period.start, denied->low), slot.period.end));
        return true;
    }
    for (size_t i = 0; i < denied->count && denied->op == FORMULA_OR; i++)
        place(self, formula_not(self->pool, denied->args[i]), loosen(slot));
    return denied->op == FORMULA_OR;
}

/* False if the operator gives no way to part its traces. */
static bool place_parts(Splitter *self, const Formula *formula, Slot slot) {
    switch (formula->op) {
    case FORMULA_STATE: place_hold(self, formula->state, 0, tighten(self, formula, slot)); return true;
    case FORMULA_HOLD:
        if (formula->args[0]->op != FORMULA_STATE) return false;
        place_hold(self, formula->args[0]->state, formula->high, tighten(self, formula, slot));
        return true;
    case FORMULA_WITHIN: place_within(self, formula, tighten(self, formula, slot)); return true;
    case FORMULA_WHILE: place_while(self, formula, tighten(self, formula, slot)); return true;
    case FORMULA_CONCAT: return place_concat(self, formula, slot);
    case FORMULA_AND: place_conjunction(self, formula, slot); return true;
    case FORMULA_OR: place_choice(self, formula->args, formula->count, slot); return true;
    case FORMULA_NOT: return place_negation(self, formula->args[0], tighten(self, formula, slot));
    case FORMULA_BY:
    case FORMULA_BEFORE: return false;
    }
    g_assert_not_reached();
}

static void place(Splitter *self, const Formula *formula, Slot slot) {
    if (++self->parts > LIMIT_NODES) return;
    order(self, slot, slot.period.start, slot.period.end);
    const TaskScope scope = scope_of(self->traces, formula->support);
    /* Splitting the part of one trace from a fixed one pays only where it takes no new variable. */
    const bool needs_no_variable = formula->op != FORMULA_CONCAT &&
                                   (slot.is_tight || formula->has_fixed_length || formula->op == FORMULA_AND);
    const bool is_worth_splitting = scope.count > 1 || (scope.reads_fixed && needs_no_variable);
    if (!is_worth_splitting || !place_parts(self, formula, slot)) place_whole(self, formula, slot);
}

Decomposition *decomposition_new(Arena *arena, const TeamTraces *traces, PhaseReading reading) {
    const Formula *body = traces->problem->spec->body;
    Decomposition *result = ARENA_NEW(arena, Decomposition, 1);
    result->network = stn_new(arena, body->bound);
    arena_adopt(arena, &result->subtasks, vector_clear);
    arena_adopt(arena, &result->separations, vector_clear);
    Splitter splitter = {result, result->network, traces, traces->pool, .reading = reading};
    place(&splitter, body, (Slot){{{TIME_ZERO, 0}, {TIME_FINISH, 0}, BRANCH_ALWAYS}, .is_tight = true});
    return splitter.parts > LIMIT_NODES ? NULL : result;
}

int32_t subtask_margin(const TeamTraces *traces, const Subtask *subtask) {
    if (!subtask_is_pair_invariant(subtask)) return NO_REACH;
    return tie_of(expr_not(traces->exprs, subtask->invariant)).reach;
}
