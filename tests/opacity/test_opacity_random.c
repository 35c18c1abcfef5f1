/* `opacity` against `verify` with the formulas that define it, on seeded models, views and plans. */
#include "hypertwtl.h"
#include "model/random_models.h"
#include "support/support.h"
#include <string.h>

enum {
    WIDTH = 5,
    HEIGHT = 3,
    NODES = 8,
    MOST_PLANS = 2,
    MOST_ZONES = 5,
    TABLE_CASES = 240,
    CAMERA_CASES = 60
};

typedef struct Sample {
    const char *models[2];
    const char *plans[MOST_PLANS + 1];
    const char *secret, *observer;
    bool no_clock;
    int k; /* or -1 */
    int zone_count;
} Sample;

static int below(GRand *random, int bound) { return g_rand_int_range(random, 0, bound); }

static void keep_plan(Sample *sample, int index, const GString *log) {
    g_autofree char *name = g_strdup_printf("plan%d.log", index);
    sample->plans[index] = scratch_file(name, log->str);
}

/* The top row is free, and runs start at its ends. Zones may overlap. */
static void draw_grid(GRand *random, Sample *sample, int plan_count) {
    static const char *const rules[] = {"forbid", "forbid", "stay"};
    /* Neither is ever blocked on a plan. The second has too many values for a terrain. */
    static const char *const robots[] = {
        "variables: {lamp: {initial: false}}\nrules: [{when: p, set: {lamp: '!lamp'}}]\n",
        "variables: {charge: {range: [0, 300], initial: 14}}\nrules: [{when: 'action != \"stay\"', set: "
        "{charge: charge - 1}}]\n"};
    char rows[HEIGHT][WIDTH + 1] = {0};
    g_autoptr(GString) text = g_string_new("map: |\n");
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) rows[y][x] = "#...pp"[y ? below(random, 6) : 1 + below(random, 5)];
        if (y == 0) rows[0][below(random, WIDTH)] = 'p';
        g_string_append_printf(text, "  %s\n", rows[y]);
    }
    if (!below(random, 4)) g_string_append(text, PICK(random, robots));
    g_string_append_printf(text, "initial: [[0, 0], [%d, 0]]\nblocked: %s\nobserve:\n  cam:\n", WIDTH - 1,
                           PICK(random, rules));
    sample->zone_count = 1 + below(random, MOST_ZONES);
    for (int zone = 0; zone < sample->zone_count;) {
        const int x = below(random, WIDTH), y = below(random, HEIGHT);
        const int right = x + below(random, 2), bottom = y + below(random, 2);
        if (rows[y][x] == '#' || right >= WIDTH || bottom >= HEIGHT) continue;
        g_string_append_printf(text, "    z%d: {rect: [%d, %d, %d, %d]}\n", zone++, x, y, right, bottom);
    }
    sample->models[0] = scratch_file("grid.yaml", text->str);
    for (int plan = 0; plan < plan_count; plan++) {
        g_autoptr(GString) log = g_string_new(NULL);
        for (int x = below(random, 2) * (WIDTH - 1), y = 0, left = 1 + below(random, 12); left > 0; left--) {
            g_string_append_printf(log, "%d,%d\n", x, y);
            const int sign = 2 * below(random, 2) - 1, across = below(random, 3) > 0;
            const int u = x + sign * across, v = y + sign * !across;
            if (u >= 0 && u < WIDTH && v >= 0 && v < HEIGHT && rows[v][u] != '#') x = u, y = v;
        }
        keep_plan(sample, plan, log);
    }
}

/* A ring with chords, seen only late. Two edges between the same states have different actions, which a plan
 * of states does not settle. */
static void draw_graph(GRand *random, Sample *sample, int plan_count) {
    int next[NODES][2];
    g_autoptr(GString) text = g_string_new("states:\n");
    for (int node = 0; node < NODES; node++)
        g_string_append_printf(text, "  n%d: {p: %s, cam: %d}\n", node, below(random, 4) ? "false" : "true",
                               node > NODES / 2 && below(random, 2));
    g_string_append(text, "initial: [n0, n1]\nedges:\n");
    for (int node = 0; node < NODES; node++)
        for (int edge = 0; edge < 2; edge++) {
            next[node][edge] = edge && below(random, 2) ? below(random, NODES) : (node + 1) % NODES;
            g_string_append_printf(text, "  - {from: n%d, to: n%d, action: %c}\n", node, next[node][edge],
                                   edge ? "bc"[below(random, 2)] : 'a');
        }
    sample->models[0] = scratch_file("graph.yaml", text->str);
    for (int plan = 0; plan < plan_count; plan++) {
        g_autoptr(GString) log = g_string_new(NULL);
        for (int node = below(random, 2), left = 1 + below(random, 8); left > 0; left--) {
            g_string_append_printf(log, "n%d\n", node);
            node = next[node][below(random, 2)];
        }
        keep_plan(sample, plan, log);
    }
}

static json_t *answer_to(const HypertwtlRequest *request) {
    HypertwtlJob *job = hypertwtl_new(request);
    const HypertwtlStatus status = hypertwtl_solve(job);
    if (status > HYPERTWTL_VIOLATED) fail_msg("status %d: %s", status, hypertwtl_error(job));
    json_t *json = json_loads(hypertwtl_json(job), 0, NULL);
    hypertwtl_free(job);
    assert_string_equal(json_string_value(json_at(json, "verdict")), status ? "violated" : "holds");
    return json;
}

static json_t *ask_opacity(const Sample *sample, const char *notion, bool cameras) {
    return answer_to(&(HypertwtlRequest){.command = HYPERTWTL_OPACITY,
                                         .models = sample->models,
                                         .plans = sample->plans,
                                         .secret = sample->secret,
                                         .observers = (const char *[]){sample->observer, NULL},
                                         .notions = (const char *[]){notion, NULL},
                                         .no_clock = sample->no_clock,
                                         .has_look_back = sample->k >= 0,
                                         .look_back = (size_t)MAX(sample->k, 0),
                                         .cameras = cameras});
}

/* What follows the view in the `knows` of a notion. A negative K is every K. */
static char *fact_of(const Sample *sample, const char *notion, int k) {
    if (*notion == 's' || g_str_equal(notion, "initial-state"))
        return g_strdup_printf("%s(%s)", *notion == 's' ? "once" : "initially", sample->secret);
    if (*notion == 'i' || (*notion == 'K' && k < 0)) return g_strdup_printf("%s, ever", sample->secret);
    return g_strdup_printf("%s, %d", sample->secret, *notion == 'K' ? k : 0);
}

/* Without a plan, on every run. `steps` is the last that counts, or NULL for all time. */
static bool verify_leaks(const Sample *sample, const char *view, const char *fact, const char *plan,
                         const char *steps) {
    g_autofree char *given = plan ? g_strconcat("a=", plan, NULL) : NULL;
    g_autofree char *formula =
        g_strdup_printf("forall a. %s%s !knows(%s(%s), %s)", steps ? "H^" : "always", steps ? steps : "",
                        sample->no_clock ? "changes" : "", view, fact);
    json_t *json = answer_to(&(HypertwtlRequest){.command = HYPERTWTL_VERIFY,
                                                 .models = sample->models,
                                                 .formula = formula,
                                                 .given = (const char *[]){given, NULL}});
    const bool leaks = g_str_equal(json_string_value(json_at(json, "verdict")), "violated");
    json_decref(json);
    return leaks;
}

static char *view_on_trace(const Sample *sample) {
    g_auto(GStrv) names = g_strsplit(sample->observer, " & ", -1);
    g_autofree char *joined = g_strjoinv("_a & ", names);
    return g_strconcat(joined, "_a", NULL);
}

static bool notion_leaks(const Sample *sample, const char *notion, int k, const char *plan,
                         const char *steps) {
    g_autofree char *view = view_on_trace(sample), *fact = fact_of(sample, notion, k);
    return verify_leaks(sample, view, fact, plan, steps);
}

static int integer_at(json_t *json, const char *path) {
    assert_true(json_is_integer(json_at(json, path)));
    return (int)json_integer_value(json_at(json, path));
}

/* Returns the least K that fails, or -1. */
static int check_greatest_k(const Sample *sample, json_t *row, const char *plan) {
    const char *word = json_string_value(json_at(row, "greatest_k")), *steps = plan ? "length(a)" : NULL;
    const int holds = !word ? integer_at(row, "greatest_k") : -1;
    const bool is_every = word && g_str_equal(word, "every");
    if (holds >= 0 || is_every) assert_false(notion_leaks(sample, "K-step", holds, plan, steps));
    if (!is_every) assert_true(notion_leaks(sample, "K-step", holds + 1, plan, steps));
    return is_every ? -1 : holds + 1;
}

typedef struct Tally {
    int opaque, leaking, finite_k, unsettled_plans;
} Tally;

static void check_row(const Sample *sample, json_t *table, const char *notion, json_t *row, Tally *tally) {
    const char *plan = json_string_value(json_at(table, "plan"));
    const bool leaks = g_str_equal(json_string_value(json_at(row, "verdict")), "violated");
    assert_int_equal(leaks, notion_leaks(sample, notion, sample->k, plan, plan ? "length(a)" : NULL));
    ++*(leaks ? &tally->leaking : &tally->opaque);
    const int least_failing = *notion == 'K' ? check_greatest_k(sample, row, plan) : -1;
    tally->finite_k += least_failing > 0;
    if (!leaks) return;
    assert_string_equal(json_string_value(json_at(row, "checked")), "answer");
    const int k = sample->k >= 0 ? sample->k : least_failing, step = integer_at(row, "step");
    g_autofree char *at = g_strdup_printf("%d", step), *before = g_strdup_printf("%d", step - 1);
    assert_true(notion_leaks(sample, notion, k, plan, at));
    const char *note = json_string_value(json_at(table, "notes/0"));
    const bool is_one_run = plan && !(note && strstr(note, "does not settle"));
    tally->unsettled_plans += plan && !is_one_run;
    if (is_one_run && step > 0) assert_false(notion_leaks(sample, notion, k, plan, before));
    if (*notion == 'K' && sample->k < 0 && !sample->no_clock)
        assert_int_equal(integer_at(row, "revealed"), step - k);
}

static const char *const notions[] = {"initial-state", "current-state", "K-step", "infinite-step", "strong"};

static void tables_agree_with_verify(G_GNUC_UNUSED void **state) {
    static const char *const grid_views[] = {"cam", "cam", "y", "cam & y", "action"};
    static const char *const graph_views[] = {"cam", "cam", "action", "cam & action"};
    static const char *const secrets[] = {"p", "p", "p", "!p", "p & !initially(p)"};
    Tally tally = {0};
    for (guint32 seed = 0; seed < TABLE_CASES; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const bool is_grid = seed % 2;
        Sample sample = {.secret = PICK(random, secrets)};
        sample.observer = is_grid ? PICK(random, grid_views) : PICK(random, graph_views);
        sample.no_clock = !below(random, 4);
        sample.k = below(random, 2) ? -1 : below(random, 3);
        (is_grid ? draw_grid : draw_graph)(random, &sample, below(random, MOST_PLANS + 1));
        json_t *answer = ask_opacity(&sample, below(random, 3) ? NULL : PICK(random, notions), false);
        for (size_t i = 0; i < json_array_size(json_at(answer, "tables")); i++) {
            json_t *table = json_array_get(json_at(answer, "tables"), i), *row;
            const char *notion;
            json_object_foreach(json_at(table, "notions"), notion, row)
                check_row(&sample, table, notion, row, &tally);
        }
        json_decref(answer);
    }
    assert_true(tally.opaque > 100 && tally.leaking > 100 && tally.finite_k > 5 && tally.unsettled_plans > 5);
}

static bool zones_leak(const Sample *sample, const char *notion, unsigned zones) {
    g_autoptr(GString) view = g_string_new("x_a >= 0"); /* which tells nothing */
    for (int zone = 0; zone < sample->zone_count; zone++)
        if (zones >> zone & 1) g_string_append_printf(view, " & cam_a = \"z%d\"", zone);
    g_autofree char *fact = fact_of(sample, notion, sample->k);
    for (const char *const *plan = sample->plans; *plan; plan++)
        if (verify_leaks(sample, view->str, fact, *plan, "length(a)")) return true;
    return !*sample->plans && verify_leaks(sample, view->str, fact, NULL, NULL);
}

/* Returns the least size, or -1 if no set qualifies. */
static int check_fewest(json_t *fewest, const bool *qualifies, unsigned set_count) {
    int least = -1;
    for (unsigned set = 0; set < set_count; set++)
        if (qualifies[set] && (least < 0 || __builtin_popcount(set) < least)) least = __builtin_popcount(set);
    assert_int_equal(json_is_true(json_at(fewest, "impossible")), least < 0);
    if (least < 0) return least;
    json_t *zones = json_at(fewest, "zones");
    unsigned set = 0;
    for (size_t i = 0; i < json_array_size(zones); i++)
        set |= 1U << (json_string_value(json_array_get(zones, i))[1] - '0');
    assert_true(qualifies[set] && json_is_true(json_at(fewest, "least")));
    assert_int_equal(json_array_size(zones), least);
    assert_int_equal(integer_at(fewest, "lower_bound"), least);
    return least;
}

static void cameras_agree_with_every_subset(G_GNUC_UNUSED void **state) {
    int never_exposed = 0, several_off = 0;
    for (guint32 seed = 0; seed < CAMERA_CASES; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const char *notion = PICK(random, notions);
        Sample sample = {.secret = "p", .observer = "cam", .k = *notion == 'K' ? 1 : -1};
        sample.no_clock = *notion != 'K' && !below(random, 4);
        draw_grid(random, &sample, below(random, MOST_PLANS + 1));
        const unsigned set_count = 1U << sample.zone_count;
        bool exposes[1 << MOST_ZONES], protects[1 << MOST_ZONES];
        for (unsigned set = 0; set < set_count; set++) {
            exposes[set] = zones_leak(&sample, notion, set);
            protects[set_count - 1 - set] = !exposes[set];
        }
        json_t *answer = ask_opacity(&sample, notion, true);
        never_exposed += check_fewest(json_at(answer, "cameras/0/expose"), exposes, set_count) < 0;
        several_off += check_fewest(json_at(answer, "cameras/0/switch_off"), protects, set_count) > 1;
        json_decref(answer);
    }
    assert_true(never_exposed > 5 && several_off > 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tables_agree_with_verify),
                                       cmocka_unit_test(cameras_agree_with_every_subset)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
