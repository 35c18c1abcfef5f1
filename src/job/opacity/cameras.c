/* With some zones on, the observer sees for each of them whether it reports, and its other values as before.
 * It knows more the more are on, so "some subject leaks" is a monotone predicate. */
#include "job/opacity/cameras.h"

#include "analysis/opacity/disclosure.h"
#include "analysis/opacity/monotone.h"
#include "job/schedule.h"

/* An observer's view, taken apart. */
typedef struct Cameras {
    GPtrArray *names;
    GPtrArray *tests; /* by zone: whether it reports */
    GPtrArray *fixed; /* the values that have no zones */
} Cameras;

static const GridObserver *zones_of(const Grid *grid, const Expr *value) {
    for (size_t i = 0; grid && value->op == EXPR_VAR && i < grid->observer_count; i++)
        if (grid->observers[i].variable == value->variable && grid->observers[i].written_count)
            return &grid->observers[i];
    return NULL;
}

static Cameras cameras_of(const Task *task, Arena *arena) {
    const Model *model = task->problem.model;
    const Knowledge *knowledge = &task->spec->knowledge[0];
    ExprPool *exprs = formula_pool_exprs(task->spec->pool);
    const Cameras cameras = {arena_pointers(arena), arena_pointers(arena), arena_pointers(arena)};
    for (size_t i = 0; i < knowledge->view_count; i++)
        if (!zones_of(model->grid, knowledge->view[i]))
            g_ptr_array_add(cameras.fixed, (void *)knowledge->view[i]);
    const bool is_one_observer = cameras.fixed->len + 1 == knowledge->view_count;
    for (size_t i = 0; i < knowledge->view_count; i++) {
        const Expr *value = knowledge->view[i];
        const GridObserver *observer = zones_of(model->grid, value);
        for (size_t k = 0; observer && k < observer->written_count; k++) {
            const Symbol zone = observer->zones[k].name;
            g_ptr_array_add(cameras.names, is_one_observer ? (char *)symbol_name(zone)
                                                           : arena_format(arena, "%s.%s", observer->name,
                                                                          symbol_name(zone)));
            g_ptr_array_add(cameras.tests,
                            (void *)signature_equality(model->vocabulary.signature, exprs, value,
                                                       expr_const(exprs, value->sort, zone)));
        }
    }
    return cameras;
}

static bool admit_cameras(Job *job, const Subject *subject, const Cameras *cameras,
                          const NotionChoice *notions) {
    if (!cameras->names->len)
        return diag_error(&job->diagnostics, NO_SPAN,
                          "--cameras needs an observer with zones, and '%s' has none",
                          subject->table->observer);
    if (!notions->has[NOTION_K_STEP]) return true;
    if (notions->k == ABSENT)
        return diag_error(&job->diagnostics, NO_SPAN, "--cameras for K-step opacity needs --look-back K");
    return !subject->observer->spec->knowledge[0].is_clockless || notions->k == 0 ||
           diag_error(
               &job->diagnostics, NO_SPAN,
               "--cameras takes no K-step opacity without a clock: K then counts changes, so more zones "
               "can hide a leak");
}

bool cameras_prepare(Job *job, OpacityJob *opacity) {
    OpacityAnswer *answer = &opacity->answer;
    Arena *arena = opacity->store->arena;
    if (!job->request.cameras) return true;
    answer->cameras = ARENA_NEW(arena, CameraAnswer, (size_t)job->tasks->len * NOTION_COUNT);
    for (size_t first = 0; first < answer->table_count; first += opacity->subjects_per_observer) {
        const Subject *subject = &opacity->subjects[first];
        const Cameras cameras = cameras_of(subject->observer, arena);
        if (!admit_cameras(job, subject, &cameras, &answer->notions)) return false;
        for (Notion notion = 0; notion < NOTION_COUNT; notion++)
            if (answer->notions.has[notion])
                answer->cameras[answer->camera_count++] =
                    (CameraAnswer){.observer = subject->table->observer,
                                   .notion = notion,
                                   .zones = (const char *const *)cameras.names->pdata,
                                   .zone_count = cameras.names->len};
    }
    return true;
}

typedef struct CameraSearch {
    Job *job;
    CameraAnswer *answer;
    Cameras cameras;
    const Machine *world;
    Knowledge knowledge;  /* of the notion, with the zones that were last switched on */
    GPtrArray *view;      /* holds its values */
    GPtrArray *runs;      /* that leak with all zones on; the last to leak comes first */
    GPtrArray *undecided; /* the subjects that may have other such runs */
} CameraSearch;

static void switch_on(CameraSearch *search, const bool *zones) {
    g_ptr_array_set_size(search->view, 0);
    g_ptr_array_extend(search->view, search->cameras.fixed, NULL, NULL);
    for (size_t i = 0; i < search->cameras.tests->len; i++)
        if (zones[i]) g_ptr_array_add(search->view, search->cameras.tests->pdata[i]);
    search->knowledge.view = (const Expr *const *)search->view->pdata;
    search->knowledge.view_count = search->view->len;
}

/* Of the first `count` runs. */
static Truth some_run_leaks(CameraSearch *search, size_t count) {
    const Budget *budget = search->job->budget;
    if (!count) return TRUTH_FALSE;
    g_autoptr(Arena) arena = arena_new();
    Observer *observer = observer_new(arena, search->world, &search->knowledge, budget);
    for (guint i = 0; i < count; i++) {
        if (first_known_step(observer, search->runs->pdata[i], budget) == ABSENT) continue;
        g_ptr_array_insert(search->runs, 0, g_ptr_array_steal_index(search->runs, i));
        return TRUTH_TRUE;
    }
    return budget_stopped(budget) ? TRUTH_UNKNOWN : TRUTH_FALSE;
}

static Truth subject_leaks(CameraSearch *search, const Subject *subject) {
    Job *job = search->job;
    g_autoptr(KnowsTask) task = knows_task_new(subject, search->answer->notion, &search->knowledge);
    g_auto(Schedule) alone = {.waiting = G_QUEUE_INIT};
    g_autoptr(GPtrArray) results = schedule_turn(job, &alone, &task->task);
    const Result *result = results->pdata[0];
    const Trace *run = knows_task_conclude(job, task, result);
    if (!run) return result->verdict == VERDICT_HOLDS && !result->fault ? TRUTH_FALSE : TRUTH_UNKNOWN;
    g_ptr_array_insert(search->runs, 0, (void *)run);
    return TRUTH_TRUE;
}

static Truth test_zones(void *context, const bool *zones) {
    CameraSearch *search = context;
    switch_on(search, zones);
    Truth leaks = some_run_leaks(search, search->runs->len);
    for (size_t i = 0; leaks == TRUTH_FALSE && i < search->undecided->len; i++)
        leaks = subject_leaks(search, search->undecided->pdata[i]);
    return leaks;
}

static Truth retest_zones(void *context, const bool *zones) {
    switch_on(context, zones);
    return some_run_leaks(context, 1);
}

static void record_bounds(void *context, const LeastSet *exposing, const LeastSet *protecting) {
    const CameraSearch *search = context;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&search->job->lock);
    search->answer->exposing = *exposing;
    search->answer->protecting = *protecting;
}

/* A subject that is opaque with all zones on needs no more thought. */
static void add_subject(CameraSearch *search, const Subject *subject) {
    const NotionRow *row = &subject->table->rows[search->answer->notion];
    if (row->verdict == VERDICT_HOLDS) return;
    const Trace *run = subject->is_one_run ? subject->plan : row->leak.run;
    if (run) g_ptr_array_add(search->runs, (void *)run);
    if (!subject->is_one_run) g_ptr_array_add(search->undecided, (void *)subject);
}

static void search_zones(Job *job, const Subject *subjects, CameraAnswer *answer) {
    OpacityJob *opacity = job->opacity;
    g_autoptr(Arena) arena = arena_new();
    const Task *observer = subjects->observer;
    CameraSearch search = {.job = job,
                           .answer = answer,
                           .cameras = cameras_of(observer, arena),
                           .world = subject_world(subjects),
                           .knowledge =
                               notion_knowledge(observer->spec, answer->notion, opacity->answer.notions.k),
                           .view = arena_pointers(arena),
                           .runs = arena_pointers(arena),
                           .undecided = arena_pointers(arena)};
    for (size_t i = 0; i < opacity->subjects_per_observer; i++) add_subject(&search, &subjects[i]);
    const MonotonePredicate leaks = {answer->zone_count, test_zones, retest_zones, record_bounds, &search};
    monotone_minimise(&leaks, opacity->store->arena, job->budget);
}

void cameras_solve(Job *job) {
    OpacityJob *opacity = job->opacity;
    const size_t count = opacity->answer.camera_count, each = count / job->tasks->len;
    for (size_t i = 0; i < count && !opacity->store->fault; i++)
        search_zones(job, &opacity->subjects[i / each * opacity->subjects_per_observer],
                     &opacity->answer.cameras[i]);
}
