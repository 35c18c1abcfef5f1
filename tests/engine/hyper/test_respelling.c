/* Speed must not depend on spelling. On seeded maps of rooms, each question is asked again in other words, or
 * with a part that changes little, and the effort of `auto` must stay within a factor of three. Effort is
 * counted work, so this does not depend on the machine. HYPERTWTL_CASES sets the number of maps, and
 * HYPERTWTL_VERBOSE=1 prints the efforts. */
#include "engine/hyper/prepared.h"
#include "support/setting.h"
#include "support/support.h"

enum { SIDE = 48, ROOM = 8, MAPS = 3, FACTOR = 3, MOST_EFFORT = 3000000 };

/* Each body reads the traces `a` and `b`, and `b` is the innermost. */
typedef struct Posed {
    const char *outer, *inner, *range, *body;
} Posed;

static const Posed QUESTIONS[] = {
    {"exists a.", "exists", "", "S_a & T_b & [G_a & G_b]^[0,L] while action_a = action_b"},
    {"exists a.", "exists", "", "S_a & ([P_a]^[0,L] * [G_a]^[0,L]) while zone_a = zone_b & !P_b"},
    {"exists a.", "forall", " in crash", "S_a & ([action_a != action_b]^[0,L] | [G_b]^[0,L])"},
    {"exists a.", "forall", "", "S_a & (!S_b | [G_a]^[0,L] by [G_b]^[0,L])"},
    {"forall a.", "exists", "", "S_a -> M_b & H^L y_a = y_b"},
    {"forall a.", "exists", "", "H^L zone_a = zone_b"},
    {"forall a.", "forall", "", "pos_a = pos_b & H^L action_a = action_b -> H^L zone_a = zone_b"},
    {"exists a in r0.", "exists", " in r1", "[goal_a & goal_b]^[0,L] while apart(a, b)"},
    {"exists a in r0.", "exists", " in r1",
     "[dist(a, b) <= 1]^[0,L] * [goal_a & goal_b]^[0,L] while apart(a, b)"},
};

static char *cell_in_room(GRand *random, int column, int row) {
    return g_strdup_printf("[%d, %d]", column * ROOM + g_rand_int_range(random, 2, ROOM - 1),
                           row * ROOM + g_rand_int_range(random, 2, ROOM - 1));
}

static void draw_rooms(GRand *random, char rows[SIDE][SIDE + 1]) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) rows[y][x] = x % ROOM && y % ROOM ? '.' : '#';
    for (int top = 0; top < SIDE; top += ROOM)
        for (int left = 0; left < SIDE; left += ROOM) {
            const int across = left + g_rand_int_range(random, 1, ROOM - 2),
                      down = top + g_rand_int_range(random, 1, ROOM - 2);
            for (int i = 0; i < 3; i++) {
                if (top) rows[top][across + i] = '.';
                if (left) rows[down + i][left] = '.';
            }
        }
}

/* The rooms and their mirror image, with no door between. It lacks the key `initial`. The guard keeps to a
 * corner that no question needs.
 */
static char *random_model(GRand *random) {
    char rows[SIDE][SIDE + 1] = {0};
    draw_rooms(random, rows);
    GString *model = g_string_new("map: |\n");
    for (int y = 0; y < SIDE; y++) {
        g_string_append_printf(model, "  %s#", rows[y]);
        g_string_append_printf(model, "%s\n", g_strreverse(rows[y]));
    }
    const int last = SIDE / ROOM - 1, corner = SIDE - ROOM + 1;
    g_autofree char *secret = cell_in_room(random, last, g_rand_int_range(random, 0, 2));
    g_autofree char *east = cell_in_room(random, last - 1, 1), *west = cell_in_room(random, 1, 2);
    g_string_append_printf(
        model,
        "regions: {S: [3, 3], T: [4, 3], M: [%d, 3], P: %s, G: {rect: [%d, %d, %d, %d]}}\n"
        "observe: {zone: {east: {rect: [30, 0, 47, 29]}, south: {rect: [0, 30, 47, 47]}}}\n",
        2 * SIDE - 3, secret, corner, corner, SIDE - 1, SIDE - 1);
    g_string_append_printf(
        model,
        "agents:\n  r0: {initial: %s, regions: {goal: %s}}\n  r1: {initial: %s, regions: {goal: [12, 3]}}\n"
        "  guard: {path: [[1, 47], [2, 47], [3, 47], [3, 46], [2, 46], [1, 46]], loop: true}\n",
        west, secret, east);
    return g_string_free(model, false);
}

static char *with_prefix(const Posed *posed, const char *more, const char *body) {
    return g_strdup_printf("let L = %d; %s %s b%s. %s %s", 4 * SIDE, posed->outer, posed->inner, posed->range,
                           more, body);
}

static char *replaced(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

/* Each returns NULL where it does not apply. */
typedef char *Respelling(const Posed *posed, GRand *random);

static char *turn_comparisons(const Posed *posed, G_GNUC_UNUSED GRand *random) {
    g_autofree char *turned = replaced(posed->body, "(\\w+) (!?=) (\\w+)", "\\3 \\2 \\1");
    g_autofree char *body = replaced(turned, "dist\\(a, b\\) <= 1", "2 > dist(b, a)");
    return with_prefix(posed, "", body);
}

static char *pos_for_apart(const Posed *posed, GRand *random) {
    static const char *const spellings[] = {"pos_a != pos_b", "dist(b, a) > 0", "!(x_a = x_b & y_b = y_a)"};
    g_autofree char *body = replaced(posed->body, "apart\\(a, b\\)",
                                     spellings[g_rand_int_range(random, 0, G_N_ELEMENTS(spellings))]);
    return strstr(posed->body, "apart") ? with_prefix(posed, "", body) : NULL;
}

static char *no_drift(const Posed *posed, GRand *random) {
    g_autofree char *body =
        replaced(posed->body, "apart\\(a, b\\)", "pos_a != pos_b"); /* `apart` takes no timing */
    return with_prefix(posed, g_rand_boolean(random) ? "exists timing drift 0." : "forall timing drift 0.",
                       body);
}

static char *repeat_a_trace(const Posed *posed, G_GNUC_UNUSED GRand *random) {
    g_autofree char *binder = g_strdup_printf("%s c%s.", posed->inner, posed->range);
    g_autofree char *again = replaced(posed->body, "(_|, )b\\b", "\\1c");
    g_autofree char *body = g_strdup_printf("(%s) & (%s)", posed->body, again);
    return with_prefix(posed, binder, body);
}

static char *add_true_conjunct(const Posed *posed, GRand *random) {
    static const char *const truths[] = {"x_a >= 0", "(P_b | !P_b)", "pos_a = pos_a", "x_a + y_b + 1 > 0",
                                         "dist(a, b) < 1000"};
    g_autofree char *body = g_strdup_printf("(%s) while %s", posed->body,
                                            truths[g_rand_int_range(random, 0, G_N_ELEMENTS(truths))]);
    return with_prefix(posed, "", body);
}

/* A plan must keep away from the guard, and a run that does not is excused. */
static char *add_distant_guard(const Posed *posed, GRand *random) {
    g_autofree char *body = g_str_has_prefix(posed->outer, "exists")
                                ? g_strdup_printf("(%s) while dist(a, g) > 2", posed->body)
                                : g_strdup_printf("(%s) | [dist(a, g) <= 2]^[0,L]", posed->body);
    return with_prefix(posed, g_rand_boolean(random) ? "exists g in guard." : "forall g in guard.", body);
}

typedef struct Answer {
    Verdict verdict;
    Effort effort;
} Answer;

static Answer answer_to(const char *model, const char *formula) {
    g_autoptr(Job) job = prepared_job("model.yaml", model, formula);
    Problem problem = *job_problem(job);
    problem.earliest = problem.spec->binders[0].quantifier == EXISTS;
    problem.most_effort = MOST_EFFORT;
    g_autoptr(Result) result = engine_ask(&problem);
    if (test_setting("HYPERTWTL_VERBOSE", 0))
        print_message("%9" G_GUINT64_FORMAT " %s %s %s\n", result->effort, verdict_name(result->verdict),
                      result->engine, formula);
    return (Answer){result->verdict, result->effort};
}

/* Returns how many respellings cost too much or change the verdict. */
static size_t count_cliffs(const char *site, const Posed *posed, GRand *random) {
    static Respelling *const respellings[] = {turn_comparisons, pos_for_apart,     no_drift,
                                              repeat_a_trace,   add_true_conjunct, add_distant_guard};
    g_autofree char *model =
        g_strdup_printf("%sinitial: [S, T%s]\n", site, strstr(posed->body, "M_b") ? ", M" : "");
    g_autofree char *plain = with_prefix(posed, "", posed->body);
    const Answer base = answer_to(model, plain);
    assert_int_equal(base.verdict, VERDICT_HOLDS);
    size_t cliffs = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(respellings); i++) {
        g_autofree char *formula = respellings[i](posed, random);
        if (!formula) continue;
        const Answer other = answer_to(model, formula);
        if (other.verdict == base.verdict && other.effort <= FACTOR * base.effort &&
            base.effort <= FACTOR * other.effort)
            continue;
        print_error("%s with %" G_GUINT64_FORMAT " against %" G_GUINT64_FORMAT ": %s\n",
                    verdict_name(other.verdict), other.effort, base.effort, formula);
        cliffs++;
    }
    return cliffs;
}

static void effort_does_not_depend_on_spelling(G_GNUC_UNUSED void **state) {
    size_t cliffs = 0;
    for (guint32 seed = 0; seed < test_setting("HYPERTWTL_CASES", MAPS); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *site = random_model(random);
        for (size_t i = 0; i < G_N_ELEMENTS(QUESTIONS); i++)
            cliffs += count_cliffs(site, &QUESTIONS[i], random);
    }
    assert_int_equal(cliffs, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(effort_does_not_depend_on_spelling)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
