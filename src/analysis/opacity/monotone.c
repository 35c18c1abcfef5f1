/* Implicit hitting sets. Every sufficient set meets every cut, so a minimum hitting set of the cuts found so
 * far is either a smallest sufficient set, or its complement is a new cut, which is then shrunk. The same
 * holds with the two exchanged, and the two searches take turns. */
#include "analysis/opacity/monotone.h"

#include "analysis/opacity/hitting_set.h"
#include <string.h>

typedef enum SetKind { SUFFICIENT, CUT } SetKind;

typedef struct DualSearch {
    const MonotonePredicate *predicate;
    Arena *arena;
    LeastSet least[2];     /* by SetKind */
    HittingSets *found[2]; /* likewise */
    bool is_stopped;
} DualSearch;

static SetKind dual_of(SetKind kind) { return kind == CUT ? SUFFICIENT : CUT; }

static void complement(bool *set, size_t count) {
    for (size_t i = 0; i < count; i++) set[i] = !set[i];
}

static size_t count_members(const bool *set, size_t count) {
    size_t members = 0;
    for (size_t i = 0; i < count; i++) members += set[i];
    return members;
}

/* Whether the set is shown to be of that kind. */
static bool qualifies(DualSearch *search, SetKind kind, const bool *set, bool is_shrinking) {
    const MonotonePredicate *predicate = search->predicate;
    if (search->is_stopped || !hitting_sets_accept(search->found[dual_of(kind)], set)) return false;
    g_autofree bool *tested = g_memdup2(set, predicate->count);
    if (kind == CUT) complement(tested, predicate->count);
    const Truth truth = (kind == SUFFICIENT && is_shrinking ? predicate->retest
                                                            : predicate->test)(predicate->context, tested);
    search->is_stopped = truth == TRUTH_UNKNOWN;
    return truth == (kind == CUT ? TRUTH_FALSE : TRUTH_TRUE);
}

static void report_bounds(const DualSearch *search) {
    search->predicate->report(search->predicate->context, &search->least[SUFFICIENT], &search->least[CUT]);
}

static void offer(DualSearch *search, SetKind kind, const bool *set) {
    const size_t count = search->predicate->count, size = count_members(set, count);
    LeastSet *least = &search->least[kind];
    if (least->members && least->size <= size) return;
    least->members = arena_copy(search->arena, set, count);
    least->size = size;
    LeastSet *dual = &search->least[dual_of(kind)];
    dual->is_impossible = size == 0;
    dual->lower_bound = MAX(dual->lower_bound, 1);
    report_bounds(search);
}

/* Takes these members out, if the set can spare them. */
static void drop_members(DualSearch *search, SetKind kind, bool *set, const uint32_t *members, size_t count) {
    for (size_t i = 0; i < count; i++) set[members[i]] = false;
    const bool is_spare = qualifies(search, kind, set, true);
    for (size_t i = 0; i < count; i++) set[members[i]] = !is_spare;
    if (is_spare) offer(search, kind, set);
}

/* Shrinks a set of that kind, by blocks that halve, and adds it to those found. That serves the search for
 * the other kind, and so it ends with that. */
static void learn(DualSearch *search, SetKind kind, bool *set) {
    const LeastSet *served = &search->least[dual_of(kind)];
    g_autofree uint32_t *members = g_new(uint32_t, search->predicate->count);
    offer(search, kind, set);
    for (size_t block = count_members(set, search->predicate->count); block > 0; block /= 2) {
        size_t count = 0;
        for (uint32_t number = 0; number < search->predicate->count; number++)
            if (set[number]) members[count++] = number;
        for (size_t first = 0; first < count && !least_set_is_settled(served); first += block)
            drop_members(search, kind, set, members + first, MIN(block, count - first));
    }
    hitting_sets_add(search->found[kind], set);
}

static void improve(DualSearch *search, SetKind kind) {
    LeastSet *least = &search->least[kind];
    if (search->is_stopped || least_set_is_settled(least)) return;
    HittingSets *duals = search->found[dual_of(kind)];
    g_autofree bool *set = g_new(bool, search->predicate->count);
    search->is_stopped = hitting_sets_solve(duals, set) != OUTCOME_FOUND;
    least->lower_bound = MAX(least->lower_bound, hitting_sets_lower_bound(duals));
    report_bounds(search);
    if (least_set_is_settled(least)) return;
    if (qualifies(search, kind, set, false)) {
        offer(search, kind, set);
        hitting_sets_add(search->found[kind], set);
    } else if (!search->is_stopped) {
        complement(set, search->predicate->count);
        learn(search, dual_of(kind), set);
    }
}

void monotone_minimise(const MonotonePredicate *predicate, Arena *arena, Budget *budget) {
    g_autoptr(Arena) scratch = arena_new();
    Work *work = ARENA_NEW(scratch, Work, 1);
    *work = work_unlimited(budget);
    DualSearch search = {.predicate = predicate, .arena = arena};
    for (SetKind kind = SUFFICIENT; kind <= CUT; kind++)
        search.found[kind] = hitting_sets_new(scratch, predicate->count, work);
    while (!search.is_stopped &&
           !(least_set_is_settled(&search.least[SUFFICIENT]) && least_set_is_settled(&search.least[CUT]))) {
        improve(&search, CUT);
        improve(&search, SUFFICIENT);
    }
}
