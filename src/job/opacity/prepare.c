/* The notions, the plans, and an empty table for each observer and plan. */
#include "analysis/observation.h"
#include "analysis/opacity/disclosure.h"
#include "base/limits.h"
#include "job/given.h"
#include "job/opacity/cameras.h"
#include "job/opacity/opacity.h"
#include "logic/hyper/print.h"
#include "model/joint_step.h"
#include "model/waiting.h"

/* Letter case does not matter, and the first word of a name is enough. */
static bool choose_notion(Job *job, const char *word, NotionChoice *notions) {
    for (Notion notion = 0; notion < NOTION_COUNT; notion++) {
        g_autofree char *first = g_strndup(notion_names[notion], strcspn(notion_names[notion], "-"));
        if (!g_ascii_strcasecmp(word, notion_names[notion]) || !g_ascii_strcasecmp(word, first))
            return notions->has[notion] = true;
    }
    return diag_unknown(&job->diagnostics, NO_SPAN, "notion", word, notion_names, NOTION_COUNT);
}

static bool choose_notions(Job *job, NotionChoice *notions) {
    const HypertwtlRequest *request = &job->request;
    if (request->has_look_back && request->look_back > LIMIT_BOUND)
        return diag_error(&job->diagnostics, NO_SPAN, "--look-back is larger than the limit of %d",
                          LIMIT_BOUND);
    notions->k = request->has_look_back ? (int32_t)request->look_back : ABSENT;
    if (!request->notions || !*request->notions) {
        const Notion for_cameras = request->has_look_back ? NOTION_K_STEP : NOTION_CURRENT;
        for (Notion notion = 0; notion < NOTION_COUNT; notion++)
            notions->has[notion] = !request->cameras || notion == for_cameras;
    }
    for (const char *const *list = request->notions; list && *list; list++) {
        g_auto(GStrv) words = g_strsplit(**list ? *list : ",", ",", -1);
        for (char **word = words; *word; word++)
            if (!choose_notion(job, g_strstrip(*word), notions)) return false;
    }
    return true;
}

/* Whether all the runs of the plan's machine show that view alike, up to the plan's last step. */
static bool runs_look_alike(const Trace *plan, const Knowledge *knowledge) {
    const Machine *machine = plan->machine;
    if (machine_has_one_run(machine)) return true;
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    g_autoptr(GArray) states = g_array_new(false, false, sizeof(State));
    g_autoptr(GHashTable) next = g_hash_table_new(NULL, NULL);
    g_array_append_vals(states, machine->initial, (guint)machine->initial_count);
    for (size_t step = 0, first = 0; step < plan->length; step++) {
        g_hash_table_remove_all(next);
        for (const size_t end = states->len; first < end; first++)
            for (size_t i = machine_moves(machine, g_array_index(states, State, first), moves); i-- > 0;) {
                if (observations_differ(knowledge, machine, moves[i], plan->steps[step])) return false;
                if (g_hash_table_add(next, GUINT_TO_POINTER(moves[i].to)))
                    g_array_append_val(states, moves[i].to);
            }
    }
    return true;
}

static bool is_never_true(const Expr *fact, const Trace *plan) {
    if (fact_past_count(fact)) return false;
    for (size_t step = 0; step < plan->length; step++)
        if (machine_evaluate(plan->machine, fact, plan->steps[step])) return false;
    return runs_look_alike(plan, &(Knowledge){.view = &fact, .view_count = 1});
}

/* A plan's machine has a loop at its last step only if the plan names no action there. */
static bool sees_assumed_wait(const Knowledge *knowledge, const Trace *plan) {
    const Step last = plan->steps[plan->length - 1];
    for (size_t i = 0; last.to == last.state && i < knowledge->view_count; i++)
        if (knowledge->view[i]->support->acting) return true;
    return false;
}

static void describe_plan(Subject *subject, const Plan *plan) {
    const Knowledge *knowledge = &subject->observer->spec->knowledge[0];
    OpacityTable *table = subject->table;
    table->plan = plan_name(plan);
    table->last_step = (Time)plan_length(plan) - 1;
    subject->is_one_run = runs_look_alike(subject->plan, knowledge);
    g_ptr_array_extend(table->notes, (GPtrArray *)plan_notes(plan), NULL, NULL);
    if (!subject->is_one_run)
        g_ptr_array_add(
            table->notes,
            "The plan does not settle all that the observer sees, such as its actions. It counts as "
            "leaking if any run that follows it leaks.");
    if (sees_assumed_wait(knowledge, subject->plan))
        g_ptr_array_add(table->notes,
                        "The plan names no action at its last step, so the observer sees it wait.");
    if (is_never_true(knowledge->fact, subject->plan))
        g_ptr_array_add(table->notes, "The secret is never true on this plan.");
}

/* A run of each plan. NULL after an error. */
static const Trace **follow_plans(Job *job, GivenPlans *given, Result *store) {
    const Task *task = job->tasks->pdata[0];
    const Trace **runs = ARENA_NEW(store->arena, const Trace *, given->plans->len);
    for (size_t i = 0; i < given->plans->len; i++) {
        Plan *plan = given->plans->pdata[i];
        const Machine *machine = given->machines->pdata[i] =
            plan_machine(plan, task->machines[0], given->ending, &job->diagnostics);
        if (!machine) return NULL;
        const Problem problem = {.spec = task->spec, .machines = &machine};
        Trace *run = result_add_trace(store, &problem, 0, ROLE_WITNESS, plan_length(plan));
        run_extend_idly(machine, run->steps, 0, run->length);
        runs[i] = run;
    }
    return runs;
}

static const char *view_text(const Spec *spec, Result *store) {
    g_autoptr(GString) text = g_string_new(NULL);
    print_view(spec, &spec->knowledge[0], NULL, text);
    return result_text(store, "%s", text->str);
}

/* A run that is left out might be the one that leaks, so only a name from the user narrows the choice. */
static GivenPlans *load_plans(Job *job, const char *const *paths) {
    const Binder *binder = &((const Task *)job->tasks->pdata[0])->spec->binders[0];
    if (job->request.run) return given_load_paths(job, job->request.run, RUNS_NAMED, paths);
    if (binder->range.agent == NO_AGENT) return given_load_paths(job, binder->name, RUNS_ALL, paths);
    return given_load_paths(job, job->model->vocabulary.agents[binder->range.agent], RUNS_OF_AGENT, paths);
}

static bool add_tables(Job *job, OpacityJob *opacity) {
    const char *const *paths = job->request.plans;
    Result *store = opacity->store;
    GivenPlans *given = NULL;
    const Trace **runs = NULL;
    if (paths && *paths) {
        given = load_plans(job, paths);
        if (!given || !(runs = follow_plans(job, given, store))) return false;
    }
    OpacityAnswer *answer = &opacity->answer;
    const size_t each = opacity->subjects_per_observer = given ? given->plans->len : 1;
    answer->table_count = job->tasks->len * each;
    answer->tables = ARENA_NEW(store->arena, OpacityTable, answer->table_count);
    opacity->subjects = ARENA_NEW(store->arena, Subject, answer->table_count);
    for (size_t i = 0; i < answer->table_count; i++) {
        const Task *task = job->tasks->pdata[i / each];
        answer->tables[i] = (OpacityTable){.observer = i % each ? answer->tables[i - 1].observer
                                                                : view_text(task->spec, store),
                                           .k_holds = ABSENT,
                                           .k_fails = EVER,
                                           .notes = arena_pointers(store->arena)};
        opacity->subjects[i] = (Subject){task, runs ? runs[i % each] : NULL, .table = &answer->tables[i]};
        if (given) describe_plan(&opacity->subjects[i], given->plans->pdata[i % each]);
    }
    return true;
}

static void describe_request(const Job *job, OpacityJob *opacity) {
    const HypertwtlRequest *request = &job->request;
    const Spec *spec = ((const Task *)job->tasks->pdata[0])->spec;
    OpacityAnswer *answer = &opacity->answer;
    answer->secret = knowledge_text(spec, &spec->knowledge[0], opacity->store).fact;
    answer->agent = request->agent;
    if ((!request->observers || !*request->observers) && spec->knowledge[0].view_count > 1)
        answer->note =
            "The model's observers pool what they see. To judge one alone, name it with --observer.";
}

bool opacity_prepare(Job *job) {
    OpacityJob *opacity = g_new0(OpacityJob, 1);
    opacity->store = result_new();
    describe_request(job, opacity);
    /* The budget may have stopped the composition of a network. */
    const Task *last = job->tasks->pdata[job->tasks->len - 1];
    const bool is_ready = choose_notions(job, &opacity->answer.notions) &&
                          (!last->machines[0] || (add_tables(job, opacity) && cameras_prepare(job, opacity)));
    if (!is_ready) g_clear_pointer(&opacity, opacity_free);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    job->opacity = opacity;
    return is_ready;
}
