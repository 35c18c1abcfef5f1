/* The smallest sets for a monotone predicate, against all subsets, at a stop, and at size. */
#include "analysis/opacity/monotone.h"
#include "support/support.h"

enum { MOST_TERMS = 25 };

/* True of a set that contains one of the terms. */
typedef struct Terms {
    size_t element_count, term_count;
    uint64_t terms[MOST_TERMS];
    uint64_t evidence;
    size_t tests, most_tests;
    LeastSet sufficient, cut;
} Terms;

static uint64_t mask_of(const Terms *self, const bool *set) {
    uint64_t mask = 0;
    for (size_t i = 0; i < self->element_count; i++) mask |= (uint64_t)set[i] << i;
    return mask;
}

/* Or NULL. */
static const uint64_t *term_within(const Terms *self, uint64_t mask) {
    for (size_t i = 0; i < self->term_count; i++)
        if (!(self->terms[i] & ~mask)) return &self->terms[i];
    return NULL;
}

static Truth test_terms(void *context, const bool *set) {
    Terms *self = context;
    if (self->tests++ >= self->most_tests) return TRUTH_UNKNOWN;
    const uint64_t *term = term_within(self, mask_of(self, set));
    if (term) self->evidence = *term;
    return term ? TRUTH_TRUE : TRUTH_FALSE;
}

static Truth retest_term(void *context, const bool *set) {
    const Terms *self = context;
    return self->evidence & ~mask_of(self, set) ? TRUTH_FALSE : TRUTH_TRUE;
}

static void keep_bounds(void *context, const LeastSet *sufficient, const LeastSet *cut) {
    Terms *self = context;
    self->sufficient = *sufficient;
    self->cut = *cut;
}

static void minimise(Terms *terms, Arena *arena) {
    g_autoptr(Budget) budget = budget_new(0, 0);
    monotone_minimise(&(MonotonePredicate){terms->element_count, test_terms, retest_term, keep_bounds, terms},
                      arena, budget);
}

static bool qualifies(const Terms *terms, uint64_t mask, bool is_cut) {
    return is_cut ? !term_within(terms, ~mask) : term_within(terms, mask) != NULL;
}

static void check_bounds(const Terms *terms, const LeastSet *found, bool is_cut) {
    size_t least = SIZE_MAX;
    for (uint64_t mask = 0; mask < UINT64_C(1) << terms->element_count; mask++)
        if (qualifies(terms, mask, is_cut)) least = MIN(least, (size_t)__builtin_popcountll(mask));
    assert_true(found->lower_bound <= least && (!found->is_impossible || least == SIZE_MAX));
    assert_true(terms->tests > terms->most_tests || least_set_is_settled(found));
    if (!found->members) return;
    assert_true(qualifies(terms, mask_of(terms, found->members), is_cut));
    assert_int_equal(__builtin_popcountll(mask_of(terms, found->members)), found->size);
}

static void the_bounds_are_right_whenever_it_stops(G_GNUC_UNUSED void **state) {
    for (guint32 seed = 0; seed < 600; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Arena) arena = arena_new();
        Terms terms = {.element_count = 1 + seed % 11, .term_count = seed % 13};
        terms.most_tests = seed % 2 ? SIZE_MAX : (size_t)g_rand_int_range(random, 0, 30);
        for (size_t i = 0; i < terms.term_count; i++)
            for (int left = g_rand_int_range(random, seed % 10 ? 2 : 0, 6); left > 0; left--)
                terms.terms[i] |= UINT64_C(1) << g_rand_int_range(random, 0, (int)terms.element_count);
        minimise(&terms, arena);
        check_bounds(&terms, &terms.sufficient, false);
        check_bounds(&terms, &terms.cut, true);
    }
}

static void fifty_elements_take_few_tests(G_GNUC_UNUSED void **state) {
    g_autoptr(Arena) arena = arena_new();
    Terms pairs = {.element_count = 50, .term_count = 25, .most_tests = 1000};
    for (size_t i = 0; i < pairs.term_count; i++) pairs.terms[i] = UINT64_C(1) << i | UINT64_C(1) << (49 - i);
    minimise(&pairs, arena);
    assert_true(least_set_is_settled(&pairs.sufficient) && least_set_is_settled(&pairs.cut));
    assert_int_equal(pairs.sufficient.size, 2);
    assert_int_equal(pairs.cut.size, 25);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_bounds_are_right_whenever_it_stops),
                                       cmocka_unit_test(fifty_elements_take_few_tests)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
