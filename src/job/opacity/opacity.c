#include "job/opacity/opacity.h"

#include "analysis/belief.h"
#include "check/opacity.h"
#include "job/opacity/cameras.h"
#include "job/opacity/tables.h"

void opacity_free(OpacityJob *opacity) {
    if (opacity) result_free(opacity->store);
    g_free(opacity);
}

typedef enum CheckedRows { LEAKING_ROWS, OPAQUE_ROWS } CheckedRows;

/* `first` is the first subject of an observer. */
static void check_observer(Job *job, const Subject *first, CheckedRows rows, Allowance *allowance) {
    const OpacityJob *opacity = job->opacity;
    g_autoptr(Arena) arena = arena_new();
    OpacityChecker *checker = opacity_checker_new(arena, first->observer->spec, subject_world(first),
                                                  &opacity->answer.notions, allowance);
    for (const Subject *subject = first; subject < first + opacity->subjects_per_observer; subject++) {
        if (opacity->store->fault || allowance_spent(allowance)) return;
        if (rows == OPAQUE_ROWS && !subject->is_one_run) continue;
        OpacityTable table = *subject->table;
        const char *fault = rows == LEAKING_ROWS ? check_leaks(checker, &table)
                                                 : check_opaque_rows(checker, subject->plan, &table);
        if (fault) opacity_set_fault(job, "opacity", fault);
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
        *subject->table = table;
    }
}

static void check_tables(Job *job) {
    const Subject *first = job->opacity->subjects;
    const size_t count = job->opacity->answer.table_count, each = job->opacity->subjects_per_observer;
    if (!count) return;
    size_t steps_to_leaks = 0, steps_of_plans = 0;
    for (const Subject *subject = first; subject < first + count; subject++) {
        if (subject->is_one_run) steps_of_plans += subject->plan->length;
        for (const NotionRow *row = subject->table->rows; row < subject->table->rows + NOTION_COUNT; row++)
            if (row->leak.run) steps_to_leaks += (size_t)row->leak.step + 1;
    }
    Allowance allowance = allowance_for_leaks(job->budget, steps_to_leaks, subject_world(first)->state_count);
    for (size_t i = 0; i < count; i += each) check_observer(job, &first[i], LEAKING_ROWS, &allowance);
    allowance = allowance_for_opaque_plans(job->budget, steps_of_plans);
    for (size_t i = 0; i < count; i += each) check_observer(job, &first[i], OPAQUE_ROWS, &allowance);
}

void opacity_solve(Job *job) {
    if (job->opacity->is_solved) return;
    tables_solve(job);
    check_tables(job);
    cameras_solve(job);
    job->opacity->is_solved = true;
}

const OpacityAnswer *opacity_answer(const Job *job) {
    static const OpacityAnswer none = {0};
    return job->opacity ? &job->opacity->answer : &none;
}

bool opacity_is_solved(const Job *job) { return job->opacity && job->opacity->is_solved; }

const Result *opacity_fault(const Job *job) {
    return job->opacity && job->opacity->store->fault ? job->opacity->store : NULL;
}

static Result *illustrate(const Job *job, const Subject *subject, Notion notion, Budget *budget) {
    const OpacityTable *table = subject->table;
    const NotionRow *row = &table->rows[notion];
    const int32_t tested_k = job->opacity->answer.notions.k;
    const int32_t k = tested_k != ABSENT ? tested_k : row->leak.run ? row->leak.lag : EVER;
    const Knowledge knowledge = notion_knowledge(subject->observer->spec, notion, k);
    Result *result = result_new();
    result->verdict = row->verdict;
    result->name = result_text(result, "%s%s%s opacity: %s", table->plan ? table->plan : "",
                               table->plan ? ", " : "", notion_names[notion], opacity_word(row->verdict));
    Trace *trace = result_copy_trace(result, row->leak.run ? row->leak.run : subject->plan);
    trace->role = row->leak.run ? ROLE_COUNTEREXAMPLE : ROLE_WITNESS;
    KnowsProblem knows;
    knows_problem_init(&knows, subject, &knowledge);
    knows.problem.budget = budget;
    g_autoptr(ObserverCache) observers = observer_cache_new(budget);
    add_beliefs(&knows.problem, observers, result);
    return result;
}

Result *opacity_illustration(const Job *job, Budget *budget) {
    const OpacityJob *opacity = job->opacity;
    const NotionChoice *notions = &opacity->answer.notions;
    const Subject *first = opacity->subjects;
    for (size_t i = 0; i < opacity->answer.table_count; i++)
        for (Notion notion = 0; notion < NOTION_COUNT; notion++)
            if (notions->has[notion] && first[i].table->rows[notion].leak.run)
                return illustrate(job, &first[i], notion, budget);
    for (Notion notion = NOTION_COUNT; first && first->plan && notion-- > 0;)
        if (notions->has[notion]) return illustrate(job, first, notion, budget);
    return NULL;
}
