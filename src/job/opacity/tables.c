/* A plan that is one run takes a pass of its observers. For any other subject the engines are asked, from the
 * strongest notion down: a proof settles the weaker ones too, and each counterexample gets such a pass. */
#include "job/opacity/tables.h"

#include "analysis/opacity/disclosure.h"
#include "base/bisection.h"
#include "job/schedule.h"
#include "model/joint_step.h"

/* Whether the secret can be true at all only explains a verdict, so it gets a blink. */
enum { VACUITY_EFFORT = 150000 };

typedef struct TableSolver {
    Job *job;
    const NotionChoice *notions;
    LeakFinder **finders; /* by observer */
    Schedule schedule;
    Bisection *searches; /* by table, for the least K that fails; not open until the first probe */
    bool *is_probing;    /* by table: a question of that search is waiting, or was left undecided */
} TableSolver;

static size_t index_of_subject(const TableSolver *solver, const Subject *subject) {
    return (size_t)(subject - solver->job->opacity->subjects);
}

/* Whether that proof shows a notion opaque. Without a clock, infinite-step opacity speaks of the whole first
 * stretch, and not of step 0. */
static bool proof_covers(const KnowsTask *task, Notion notion, int32_t tested_k) {
    const Knowledge *proved = &task->knows.knowledge;
    if (task->notion == NOTION_STRONG) return true;
    if (task->notion == NOTION_INITIAL) return notion == NOTION_INITIAL;
    switch (notion) {
    case NOTION_INITIAL: return proved->look_back == EVER && !proved->is_clockless;
    case NOTION_CURRENT: return true;
    case NOTION_K_STEP: return proved->look_back >= (tested_k == ABSENT ? EVER : tested_k);
    case NOTION_INFINITE: return proved->look_back == EVER;
    default: return false;
    }
}

static void record_proof(TableSolver *solver, const KnowsTask *task, Checked checked) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&solver->job->lock);
    OpacityTable *table = task->subject->table;
    if (task->notion != NOTION_INITIAL)
        table->k_holds =
            task->notion == NOTION_STRONG ? EVER : MAX(table->k_holds, task->knows.knowledge.look_back);
    for (Notion notion = 0; notion < NOTION_COUNT; notion++) {
        if (!proof_covers(task, notion, solver->notions->k)) continue;
        table->rows[notion].verdict = VERDICT_HOLDS;
        table->rows[notion].is_checked |= checked == CHECKED_ANSWER;
    }
}

static void record_leaks(TableSolver *solver, const Subject *subject, const Disclosures *found) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&solver->job->lock);
    OpacityTable *table = subject->table;
    table->k_fails = MIN(table->k_fails, found->least_lag);
    if (subject->is_one_run) table->k_holds = table->k_fails == EVER ? EVER : table->k_fails - 1;
    for (Notion notion = 0; notion < NOTION_COUNT; notion++) {
        NotionRow *row = &table->rows[notion];
        const Disclosure *leak = &found->of[notion];
        const bool goes_by_lag =
            notion == NOTION_K_STEP && solver->notions->k == ABSENT && leak->lag != row->leak.lag;
        const bool is_better = goes_by_lag ? leak->lag < row->leak.lag : leak->step < row->leak.step;
        if (leak->run && (!row->leak.run || is_better))
            *row = (NotionRow){.verdict = VERDICT_VIOLATED, .leak = *leak};
        if (!leak->run && subject->is_one_run) row->verdict = VERDICT_HOLDS;
    }
}

static bool pass_over(TableSolver *solver, const Subject *subject, const Trace *run, Disclosures *found) {
    const size_t observer = index_of_subject(solver, subject) / solver->job->opacity->subjects_per_observer;
    return find_disclosures(solver->finders[observer], run, found);
}

static bool is_open(const KnowsTask *task) {
    const OpacityTable *table = task->subject->table;
    const int32_t look_back = task->knows.knowledge.look_back;
    if (task->notion != NOTION_K_STEP) return table->rows[task->notion].verdict == VERDICT_UNKNOWN;
    return table->k_holds < look_back && look_back < table->k_fails;
}

static KnowsTask *ask_notion(TableSolver *solver, const Subject *subject, Notion notion, int32_t k) {
    const Knowledge knowledge = notion_knowledge(subject->observer->spec, notion, k);
    KnowsTask *task = knows_task_new(subject, notion, &knowledge);
    g_queue_push_tail(&solver->schedule.waiting, task);
    return task;
}

/* If not, initial-state opacity needs no search of the model. */
static bool may_start_in_secret(const Subject *subject) {
    const Machine *machine = subject->plan ? subject->plan->machine : subject_world(subject);
    const Expr *fact = subject->observer->spec->knowledge[0].fact;
    if (fact_past_count(fact)) return true;
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    for (size_t i = 0; i < machine->initial_count; i++)
        for (size_t move = machine_moves(machine, machine->initial[i], moves); move-- > 0;)
            if (machine_evaluate(machine, fact, moves[move])) return true;
    return false;
}

/* The greatest K lies between what current-state and infinite-step opacity say. */
static void ask_first(TableSolver *solver, const Subject *subject) {
    static const Notion order[] = {NOTION_STRONG, NOTION_INFINITE, NOTION_INITIAL, NOTION_CURRENT};
    const NotionChoice *notions = solver->notions;
    if (!may_start_in_secret(subject)) {
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&solver->job->lock);
        subject->table->rows[NOTION_INITIAL].verdict = VERDICT_HOLDS;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        if (notions->has[order[i]] ||
            (notions->has[NOTION_K_STEP] && (order[i] == NOTION_INFINITE || order[i] == NOTION_CURRENT)))
            ask_notion(solver, subject, order[i], 0);
    if (notions->has[NOTION_K_STEP] && notions->k > 0) ask_notion(solver, subject, NOTION_K_STEP, notions->k);
}

/* A counterexample's lag is often the least, so the search comes from above. */
static void probe_k(TableSolver *solver, const Subject *subject) {
    const OpacityTable *table = subject->table;
    const size_t index = index_of_subject(solver, subject);
    if (!solver->notions->has[NOTION_K_STEP] || solver->is_probing[index] || table->k_holds == ABSENT ||
        table->k_fails == EVER || table_has_greatest_k(table))
        return;
    Bisection *search = &solver->searches[index];
    if (!bisection_is_open(search)) *search = bisection_from_above(table->k_holds + 1, table->k_fails, 1);
    if (table->k_fails < search->high) bisection_holds_at(search, table->k_fails);
    if (table->k_holds >= search->low) bisection_fails_at(search, table->k_holds);
    solver->is_probing[index] = true;
    ask_notion(solver, subject, NOTION_K_STEP, (int32_t)bisection_probe(search))->is_probe = true;
}

static bool contradicts_proof(const OpacityTable *table, const Disclosures *found) {
    for (Notion notion = 0; notion < NOTION_COUNT; notion++)
        if (found->of[notion].run && table->rows[notion].verdict == VERDICT_HOLDS) return true;
    return found->least_lag != EVER && found->least_lag <= table->k_holds;
}

static void take_in(TableSolver *solver, const KnowsTask *task, const Result *result) {
    const Trace *run = knows_task_conclude(solver->job, task, result);
    if (result->verdict == VERDICT_HOLDS && !result->fault) record_proof(solver, task, result->checked);
    Disclosures found;
    if (!run || !pass_over(solver, task->subject, run, &found)) return;
    if (contradicts_proof(task->subject->table, &found))
        opacity_set_fault(solver->job, result->engine, "a run leaks what was proved opaque");
    record_leaks(solver, task->subject, &found);
    if (is_open(task)) opacity_set_fault(solver->job, result->engine, "its counterexample does not leak");
}

static void ask_in_turns(TableSolver *solver) {
    Job *job = solver->job;
    for (KnowsTask *task; (task = g_queue_pop_head(&solver->schedule.waiting));) {
        if (is_open(task) && !budget_stopped(job->budget) && !job->opacity->store->fault) {
            g_autoptr(GPtrArray) results = schedule_turn(job, &solver->schedule, &task->task);
            if (!results) continue;
            take_in(solver, task, results->pdata[0]);
        }
        if (task->is_probe && !is_open(task))
            solver->is_probing[index_of_subject(solver, task->subject)] = false;
        probe_k(solver, task->subject);
        knows_task_free(task);
    }
}

static void note_vacuity(Job *job, const Subject *subject) {
    Spec spec = *subject->observer->spec;
    const Expr *fact = spec.knowledge[0].fact;
    if (fact_past_count(fact)) return;
    spec.knowledge_count = 0;
    spec.always.goal = expr_not(formula_pool_exprs(spec.pool), fact);
    Problem problem = subject->observer->problem;
    problem.spec = &spec;
    problem.most_effort = VACUITY_EFFORT;
    g_autoptr(Result) answer = engine_ask(&problem);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    if (answer->verdict == VERDICT_HOLDS && !answer->fault)
        g_ptr_array_add(subject->table->notes, "The secret is never true on any run.");
}

void tables_solve(Job *job) {
    OpacityJob *opacity = job->opacity;
    const size_t count = opacity->answer.table_count, each = opacity->subjects_per_observer;
    const Subject *subjects = opacity->subjects;
    g_autoptr(Arena) arena = arena_new();
    TableSolver solver = {.job = job,
                          .notions = &opacity->answer.notions,
                          .finders = ARENA_NEW(arena, LeakFinder *, job->tasks->len),
                          .schedule = {.waiting = G_QUEUE_INIT},
                          .searches = ARENA_NEW(arena, Bisection, count),
                          .is_probing = ARENA_NEW(arena, bool, count)};
    for (size_t i = 0; i < count && !budget_stopped(job->budget); i++) {
        const Subject *subject = &subjects[i];
        if (i % each == 0)
            solver.finders[i / each] = leak_finder_new(arena, subject->observer->spec, subject_world(subject),
                                                       solver.notions, opacity->store, job->budget);
        if (subject->plan) budget_note(job->budget, "%s", subject->table->plan);
        Disclosures found;
        if (!subject->is_one_run)
            ask_first(&solver, subject);
        else if (pass_over(&solver, subject, subject->plan, &found))
            record_leaks(&solver, subject, &found);
    }
    ask_in_turns(&solver);
    for (const Subject *subject = subjects; subject < subjects + count; subject++)
        if (!subject->plan && table_verdict(subject->table, solver.notions) == VERDICT_HOLDS)
            note_vacuity(job, subject);
}
