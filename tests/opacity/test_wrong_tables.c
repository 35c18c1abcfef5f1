/* The checker on tables of `opacity` that were made wrong by hand. */
#include "check/opacity.h"
#include "job/opacity/opacity.h"
#include "job/opacity/subject.h"
#include "support/support.h"

/* The logs, in the order of their names. */
enum { FAST, INSIDE, PAUSE, SAFE, SLOW, LOG_COUNT };

static int solve_logs(void **state) {
    static const char *const models[] = {"models/opacity-notions.yaml", NULL};
    static const char *const plans[] = {"models/opacity-notions-logs", NULL};
    *state = hypertwtl_new(&(HypertwtlRequest){
        .command = HYPERTWTL_OPACITY, .models = models, .plans = plans, .secret = "vault"});
    return hypertwtl_solve(*state) != HYPERTWTL_VIOLATED;
}

static int free_job(void **state) {
    hypertwtl_free(*state);
    return 0;
}

static OpacityTable unchecked_table(const Job *job, size_t log) {
    OpacityTable table = opacity_answer(job)->tables[log];
    for (Notion notion = 0; notion < NOTION_COUNT; notion++) table.rows[notion].is_checked = false;
    return table;
}

static const char *fault_within(const Job *job, size_t log, OpacityTable *table, int64_t nanoseconds) {
    const Subject *subject = &job->opacity->subjects[log];
    Allowance allowance = {.nanoseconds = nanoseconds, .budget = job->budget};
    g_autoptr(Arena) arena = arena_new();
    OpacityChecker *checker = opacity_checker_new(arena, subject->observer->spec, subject_world(subject),
                                                  &opacity_answer(job)->notions, &allowance);
    const char *fault = check_leaks(checker, table);
    return fault ? fault : check_opaque_rows(checker, subject->plan, table);
}

static const char *fault_of(const Job *job, size_t log, OpacityTable *table) {
    return fault_within(job, log, table, INT32_MAX);
}

static void true_tables_are_confirmed_if_the_allowance_suffices(void **state) {
    for (size_t log = 0; log < LOG_COUNT; log++)
        for (int suffices = false; suffices <= true; suffices++) {
            OpacityTable table = unchecked_table(*state, log);
            assert_null(fault_within(*state, log, &table, suffices ? INT32_MAX : 0));
            for (Notion notion = 0; notion < NOTION_COUNT; notion++)
                assert_int_equal(table.rows[notion].is_checked, suffices);
        }
}

static void any_verdict_that_is_turned_round_is_caught(void **state) {
    const Job *job = *state;
    for (size_t log = 0; log < LOG_COUNT; log++)
        for (Notion notion = 0; notion < NOTION_COUNT; notion++) {
            OpacityTable table = unchecked_table(job, log);
            const Disclosure leak = {.run = job->opacity->subjects[log].plan, .step = table.last_step};
            const bool leaks = table.rows[notion].leak.run;
            table.rows[notion] = leaks ? (NotionRow){.verdict = VERDICT_HOLDS}
                                       : (NotionRow){.verdict = VERDICT_VIOLATED, .leak = leak};
            if (leaks && notion == NOTION_K_STEP) table.k_holds = EVER;
            if (!fault_of(job, log, &table)) fail_msg("%s, %s", table.plan, notion_names[notion]);
        }
}

static void a_wrong_step_or_k_is_caught(void **state) {
    for (int error = -1; error <= 1; error += 2) {
        OpacityTable table = unchecked_table(*state, PAUSE);
        table.rows[NOTION_STRONG].leak.step += error;
        assert_non_null(fault_of(*state, PAUSE, &table));
    }
    OpacityTable too_high = unchecked_table(*state, FAST), too_low = too_high;
    too_high.k_holds++;
    assert_non_null(fault_of(*state, FAST, &too_high));
    too_low.rows[NOTION_K_STEP].leak.lag--;
    assert_non_null(fault_of(*state, FAST, &too_low));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(true_tables_are_confirmed_if_the_allowance_suffices),
                                       cmocka_unit_test(any_verdict_that_is_turned_round_is_caught),
                                       cmocka_unit_test(a_wrong_step_or_k_is_caught)};
    return cmocka_run_group_tests(tests, solve_logs, free_job);
}
