#include "engine/search/subset_construction.h"

#include <stdlib.h>

enum { CASE_NANOSECONDS = 96 };

typedef VECTOR(uint32_t) Words;

typedef struct Subsets {
    BeliefSpace space;
    Interner sets; /* the depth, then the cases in order -> BeliefFacts */
    Interner shapes;
    Words *pending; /* by depth: the set being made */
    GArray *scratch;
} Subsets;

static size_t width_at(const Subsets *subsets, size_t depth) {
    return subsets->space.query.blocks[depth].count + 1;
}
static bool is_leaf(const Subsets *subsets, size_t depth) {
    return depth == subsets->space.query.block_count;
}

static BeliefFacts facts_at(const Subsets *subsets, size_t depth, Belief belief) {
    if (!is_leaf(subsets, depth) && belief > RESIDUAL_NOW)
        return *(BeliefFacts *)interner_value(&subsets->sets, belief);
    const Residuals *store = subsets->space.query.solver->store;
    return (BeliefFacts){
        .frames = residual_frames(store, belief), .shape = residual_shape(store, belief), .size = 1};
}

/* The cases of a set, from `at` to `end` in strides of `width` words. */
typedef struct CaseList {
    const uint32_t *at, *end;
    size_t width;
} CaseList;

static CaseList list_at(const Subsets *subsets, size_t depth, Belief belief) {
    const Sequence *set = subsets->sets.sequences[belief];
    return (CaseList){set->words + 1, set->words + set->length, width_at(subsets, depth)};
}

static int compare_words(const uint32_t *a, const uint32_t *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int compare_cases(const void *a, const void *b, void *width) {
    return compare_words(a, b, *(const size_t *)width);
}

static bool dominates_at(const Subsets *subsets, size_t depth, Belief better, Belief worse);

/* Whether a case adds nothing to a set that has another with the same states. */
static bool is_covered(const Subsets *subsets, size_t depth, Belief child, Belief other) {
    const bool universal = block_is_universal(depth);
    return dominates_at(subsets, depth + 1, universal ? child : other, universal ? other : child);
}

static bool dominates_at(const Subsets *subsets, size_t depth, Belief better, Belief worse) {
    const Solver *solver = subsets->space.query.solver;
    if (better == worse || !solver_tuning(solver)->search_dominance) return better == worse;
    if (is_leaf(subsets, depth)) return residual_dominates(solver->store, better, worse);
    if (MIN(better, worse) <= RESIDUAL_NOW) return better == RESIDUAL_NOW;
    const bool universal = block_is_universal(depth);
    CaseList part = list_at(subsets, depth, universal ? better : worse);
    CaseList whole = list_at(subsets, depth, universal ? worse : better);
    const size_t last = part.width - 1;
    for (; part.at < part.end; part.at += part.width) {
        while (whole.at < whole.end && compare_words(whole.at, part.at, last) < 0) whole.at += whole.width;
        for (const uint32_t *other = whole.at;; other += whole.width) {
            if (other == whole.end || compare_words(other, part.at, last) != 0) return false;
            if (is_covered(subsets, depth, part.at[last], other[last])) break;
        }
    }
    return true;
}

/* Sorts the cases, and drops those that add nothing. Returns how many words are left. */
static size_t prune(const Subsets *subsets, size_t depth, uint32_t *words, size_t length) {
    size_t width = width_at(subsets, depth), kept = 0;
    const size_t last = width - 1;
    qsort_r(words, length / width, width * sizeof *words, compare_cases, &width);
    for (const uint32_t *fresh = words; fresh < words + length; fresh += width) {
        bool covered = false;
        for (size_t at = kept; !covered && at && compare_words(words + at - width, fresh, last) == 0;
             at -= width) {
            covered = is_covered(subsets, depth, fresh[last], words[at - 1]);
            if (covered || !is_covered(subsets, depth, words[at - 1], fresh[last])) continue;
            memmove(words + at - width, words + at, (kept - at) * sizeof *words);
            kept -= width;
        }
        if (covered) continue;
        memmove(words + kept, fresh, width * sizeof *words);
        kept += width;
    }
    return kept;
}

static BeliefFacts describe(Subsets *subsets, size_t depth, Belief belief) {
    BeliefFacts facts = {0};
    GArray *shapes = g_array_set_size(subsets->scratch, 0);
    for (CaseList list = list_at(subsets, depth, belief); list.at < list.end; list.at += list.width) {
        const BeliefFacts child = facts_at(subsets, depth + 1, list.at[list.width - 1]);
        facts.frames |= child.frames;
        facts.size += child.size;
        guint at = 0;
        while (at < shapes->len && g_array_index(shapes, uint32_t, at) < child.shape) at++;
        if (at == shapes->len || g_array_index(shapes, uint32_t, at) != child.shape)
            g_array_insert_val(shapes, at, child.shape);
    }
    facts.shape = interner_add(&subsets->shapes, (uint32_t *)shapes->data, shapes->len);
    return facts;
}

/* The set that is pending at that depth, which has a case at least. */
static Belief intern_pending(Subsets *subsets, size_t depth) {
    const Words *pending = &subsets->pending[depth];
    const size_t length = 1 + prune(subsets, depth, pending->items + 1, pending->count - 1);
    const uint32_t known = subsets->sets.count;
    const Belief belief = interner_add(&subsets->sets, pending->items, length);
    if (belief == known)
        *(BeliefFacts *)interner_value(&subsets->sets, belief) = describe(subsets, depth, belief);
    return belief;
}

typedef struct Gathering {
    Subsets *subsets;
    size_t depth;
    bool starting;
    Belief child;   /* of the case whose moves are being tried */
    Belief settled; /* the best or worst of the children that are settled or NOW, as the quantifier has it */
} Gathering;

static Belief step_at(Subsets *subsets, size_t depth, Belief belief, bool starting);

static bool gather(void *context) {
    Gathering *gathering = context;
    Subsets *subsets = gathering->subsets;
    const size_t depth = gathering->depth, width = width_at(subsets, depth);
    const Belief decisive = block_is_universal(depth) ? RESIDUAL_FAILED : RESIDUAL_DONE;
    const Belief child = step_at(subsets, depth + 1, gathering->child, gathering->starting);
    if (child == decisive || child == RESIDUAL_NOW) gathering->settled = child;
    if (child <= RESIDUAL_NOW) return child != decisive;

    uint32_t *added = VECTOR_EXTEND(&subsets->pending[depth], width);
    const FrameSet frames = facts_at(subsets, depth + 1, child).frames;
    joint_move_copy_states(subsets->space.move, &subsets->space.query.blocks[depth], frames, added);
    added[width - 1] = child;
    work_spend(&subsets->space.query.solver->work, CASE_NANOSECONDS);
    return true;
}

/* In the last block, moves that settle a case in its quantifier's disfavour need not be tried. Filtering them
 * pays from three traces on. */
static Residual wanted_at(const Subsets *subsets, size_t depth, Belief child) {
    Residuals *store = subsets->space.query.solver->store;
    if (!is_leaf(subsets, depth + 1) || subsets->space.query.blocks[depth].count < 3) return RESIDUAL_NOW;
    return block_is_universal(depth) ? residual_fails(store, residual_done_if(store, child))
                                     : residual_survives_if(store, child);
}

static Belief step_at(Subsets *subsets, size_t depth, Belief belief, bool starting) {
    JointMove *move = subsets->space.move;
    if (is_leaf(subsets, depth))
        return joint_move_look_ahead(move, starting ? belief : joint_move_progress(move, belief));
    const Block *block = &subsets->space.query.blocks[depth];
    const bool universal = block_is_universal(depth);
    Gathering gathering = {.subsets = subsets,
                           .depth = depth,
                           .starting = starting,
                           .child = belief,
                           .settled = universal ? RESIDUAL_DONE : RESIDUAL_FAILED};
    subsets->pending[depth].count = 1;
    bool open = true;
    if (starting)
        open = joint_move_each(move, block, NULL, RESIDUAL_NOW, gather, &gathering);
    else
        for (CaseList list = list_at(subsets, depth, belief); open && list.at < list.end;
             list.at += list.width) {
            gathering.child = list.at[list.width - 1];
            const Residual wanted = wanted_at(subsets, depth, gathering.child);
            open = joint_move_each(move, block, list.at, wanted, gather, &gathering);
        }
    const bool decided = !open || (!universal && gathering.settled == RESIDUAL_NOW);
    return decided || subsets->pending[depth].count == 1 ? gathering.settled : intern_pending(subsets, depth);
}

static LowerBound bound_at(Subsets *subsets, size_t depth, Belief belief) {
    JointMove *move = subsets->space.move;
    if (is_leaf(subsets, depth))
        return estimate_after(heuristic_estimate(subsets->space.heuristic, belief),
                              joint_move_positions(move), 0);
    const bool universal = block_is_universal(depth);
    LowerBound whole = {.steps = universal ? 0 : FOREVER};
    for (CaseList list = list_at(subsets, depth, belief); list.at < list.end; list.at += list.width) {
        joint_move_place(move, &subsets->space.query.blocks[depth], list.at);
        const LowerBound part = bound_at(subsets, depth + 1, list.at[list.width - 1]);
        whole = universal ? bound_of_both(whole, part) : bound_of_either(whole, part);
        if (whole.steps == (universal ? FOREVER : 0)) break;
    }
    return whole;
}

static Residual untimed_at(const Subsets *subsets, size_t depth, Belief belief, const Untiming *how) {
    if (is_leaf(subsets, depth)) return residual_untimed(how, belief);
    CaseList list = list_at(subsets, depth, belief);
    Residual whole = untimed_at(subsets, depth + 1, list.at[list.width - 1], how);
    while (!block_is_universal(depth) && (list.at += list.width) < list.end)
        whole = untimed_either(how, whole, untimed_at(subsets, depth + 1, list.at[list.width - 1], how));
    return whole;
}

static Residual untimed(BeliefSpace *space, Belief belief, const Untiming *how) {
    return untimed_at((const Subsets *)space, 1, belief, how);
}

static Belief start(BeliefSpace *space) { return step_at((Subsets *)space, 1, space->query.body, true); }
static Belief step(BeliefSpace *space, Belief belief) { return step_at((Subsets *)space, 1, belief, false); }
static LowerBound bound(BeliefSpace *space, Belief belief) { return bound_at((Subsets *)space, 1, belief); }
static BeliefFacts facts(const BeliefSpace *space, Belief belief) {
    return facts_at((const Subsets *)space, 1, belief);
}

static bool dominates(const BeliefSpace *space, Belief better, Belief worse) {
    return dominates_at((const Subsets *)space, 1, better, worse);
}

BeliefSpace *subsets_new(Arena *arena, const Query *query) {
    static const BeliefOps ops = {.start = start,
                                  .step = step,
                                  .bound = bound,
                                  .untimed = untimed,
                                  .facts = facts,
                                  .dominates = dominates};
    Subsets *subsets = ARENA_NEW(arena, Subsets, 1);
    *subsets = (Subsets){.space = belief_space(arena, &ops, query, NULL),
                         .pending = ARENA_NEW(arena, Words, query->block_count),
                         .scratch = arena_array(arena, sizeof(uint32_t))};
    belief_table_init(arena, &subsets->sets);
    interner_init_in(arena, &subsets->shapes, 0);
    for (uint32_t depth = 0; depth < query->block_count; depth++) {
        arena_adopt(arena, &subsets->pending[depth], vector_clear);
        *VECTOR_PUSH(&subsets->pending[depth]) = depth;
    }
    return &subsets->space;
}

const uint32_t *subset_cases(const BeliefSpace *space, Belief belief, size_t *count) {
    const CaseList list = list_at((const Subsets *)space, 1, belief);
    *count = (list.end - list.at) / list.width;
    return list.at;
}

Belief subset_shifted(BeliefSpace *space, Belief belief, State shift) {
    Subsets *subsets = (Subsets *)space;
    const CaseList list = list_at(subsets, 1, belief);
    subsets->pending[1].count = 1;
    for (const uint32_t *words = list.at; words < list.end; words += list.width) {
        uint32_t *added = VECTOR_EXTEND(&subsets->pending[1], list.width);
        for (size_t i = 0; i + 1 < list.width; i++)
            added[i] = words[i] == NO_STATE ? NO_STATE : words[i] + shift;
        added[list.width - 1] = words[list.width - 1];
    }
    return intern_pending(subsets, 1);
}
