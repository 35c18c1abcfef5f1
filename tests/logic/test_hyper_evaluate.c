/* The constructors, the printer and the evaluator against the definition, on random formulas and words. */
#include "check/evaluate.h"
#include "expr/evaluate.h"
#include "logic/parsing.h"

enum { CASES = 3000, LONGEST = 14 };

/* A formula as the manual's table has it, with nothing shared or simplified. */
typedef struct Tree {
    char op; /* p q H [ * & | ! w(hile) b(y) B(efore) */
    int low, high;
    struct Tree *left, *right;
} Tree;

typedef struct Letters {
    int length;
    bool p[LONGEST], q[LONGEST];
    VariableId p_variable;
} Letters;

static Tree *random_tree(GRand *random, int depth, GPtrArray *all) {
    Tree *tree = g_new0(Tree, 1);
    g_ptr_array_add(all, tree);
    tree->op = "pqHH[[[**&|!wbB"[g_rand_int_range(random, 0, depth ? 15 : 2)];
    tree->low = g_rand_int_range(random, 0, 3);
    tree->high = tree->low + g_rand_int_range(random, 0, 5);
    if (tree->op == 'p' || tree->op == 'q') return tree;
    tree->left = random_tree(random, depth - 1, all);
    tree->right = random_tree(random, tree->op == 'w' ? 0 : depth - 1, all);
    return tree;
}

static char *text_of(const Tree *tree) {
    if (!tree->left) return g_strndup(&tree->op, 1);
    g_autofree char *left = text_of(tree->left), *right = text_of(tree->right);
    switch (tree->op) {
    case 'H': return g_strdup_printf("H^%d (%s)", tree->low, left);
    case '[': return g_strdup_printf("[%s]^[%d,%d]", left, tree->low, tree->high);
    case '!': return g_strdup_printf("!(%s)", left);
    case 'w': return g_strdup_printf("(%s) while %s", left, right);
    case 'b': return g_strdup_printf("(%s) by (%s)", left, right);
    case 'B': return g_strdup_printf("(%s) before (%s)", left, right);
    default: return g_strdup_printf("(%s) %c (%s)", left, tree->op, right);
    }
}

static int bound(const Tree *tree) {
    if (!tree->left) return 0;
    const int left = bound(tree->left), right = bound(tree->right);
    switch (tree->op) {
    case 'H': return tree->low + left;
    case '[': return tree->high;
    case '*': return left + right + 1;
    case '!':
    case 'w': return left;
    default: return MAX(left, right);
    }
}

static Time done(const Tree *tree, const Letters *word, Time i);

static Time over_starts(const Tree *tree, const Letters *word, Time first, Time last, bool latest) {
    Time best = done(tree, word, first);
    for (Time k = first + 1; k <= last; k++) {
        const Time end = done(tree, word, k);
        best = latest ? MAX(best, end) : MIN(best, end);
    }
    return best;
}

static Time done(const Tree *tree, const Letters *word, Time i) {
    if (i >= word->length) return NEVER;
    if (!tree->left) return (tree->op == 'p' ? word->p : word->q)[i] ? i : NEVER;
    if (tree->op == 'H') return over_starts(tree->left, word, i, i + tree->low, true);
    if (tree->op == '[') {
        const Time first = over_starts(tree->left, word, i + tree->low, i + tree->high, false);
        return first <= i + tree->high ? first : NEVER;
    }
    const Time left = done(tree->left, word, i);
    if (tree->op == '!') return left == NEVER && i + bound(tree) < word->length ? i + bound(tree) : NEVER;
    if (tree->op == '*') return left == NEVER ? NEVER : done(tree->right, word, left + 1);
    if (tree->op == 'w')
        return left != NEVER && over_starts(tree->right, word, i, left, true) != NEVER ? left : NEVER;
    const Time right = done(tree->right, word, i);
    if (tree->op == '&' || tree->op == '|') return tree->op == '&' ? MAX(left, right) : MIN(left, right);
    return left < right || (left == right && tree->op == 'b') ? left : NEVER;
}

typedef struct Moment {
    const Letters *word;
    size_t step;
} Moment;

static Value read_letter(const void *context, VariableId variable, G_GNUC_UNUSED Frame frame) {
    const Moment *now = context;
    return (variable == now->word->p_variable ? now->word->p : now->word->q)[now->step];
}

static bool letter_holds(const void *word, const Expr *state, size_t step) {
    return expr_evaluate(state, read_letter, &(Moment){word, step});
}

static void compare_on_random_words(const Tree *tree, const Parsed *parsed, GRand *random) {
    const Formula *body = parsed->spec->body;
    assert_int_equal(body->bound, bound(tree));
    for (int round = 0; round < 4; round++) {
        Letters letters = {.length = g_rand_int_range(random, 1, LONGEST + 1)};
        assert_true(signature_find(parsed->signature, "p", &letters.p_variable));
        for (int i = 0; i < LONGEST; i++)
            letters.p[i] = g_rand_int_range(random, 0, 4), letters.q[i] = g_rand_boolean(random);
        const Time start = round % 2, expected = done(tree, &letters, start);
        if (formula_done(body, &(Word){(size_t)letters.length, letter_holds, &letters}, start) != expected)
            fail_msg("%s should be done at %d", parsed->source->text, expected);
        assert_true(expected >= start + body->soonest);
    }
}

static void random_formulas_mean_what_the_table_says(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < CASES; i++) {
        g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
        const Tree *tree = random_tree(random, 1 + i % 4, all);
        g_autofree char *text = text_of(tree);
        g_auto(Parsed) parsed = parse_on(ON_GRAPH, text);
        compare_on_random_words(tree, &parsed, random);
        g_auto(Parsed) printed = parse_on(ON_GRAPH, parsed.spec->text);
        assert_string_equal(printed.spec->text, parsed.spec->text);
        compare_on_random_words(tree, &printed, random);
    }
}

static bool counted_truth(const void *reads, G_GNUC_UNUSED const Expr *state, G_GNUC_UNUSED size_t step) {
    return ++*(size_t *)reads;
}

static void nested_windows_read_each_step_once(G_GNUC_UNUSED void **state) {
    g_auto(Parsed) parsed = parse_on(ON_GRAPH, "H^5000 ([H^1000 p]^[1000,4000] while q)");
    size_t reads = 0;
    assert_int_equal(formula_done(parsed.spec->body, &(Word){10000, counted_truth, &reads}, 0), 7000);
    assert_in_range(reads, 1, 2 * 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_formulas_mean_what_the_table_says),
        cmocka_unit_test(nested_windows_read_each_step_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
