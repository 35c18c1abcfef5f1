#include "engine/invariant/horizon.h"

#define FARTHEST ((int64_t)1 << 50)

typedef struct Survey {
    size_t size;
    int64_t *limits;
    bool *below; /* [a * size + p]: a step bounds a from above by p; `above` likewise from below */
    bool *above;
    GHashTable *seen;
} Survey;

/* Only a bound on j - i can refute one on i - j. */
static void survey(const Survey *job, const Condition *condition) {
    if (!g_hash_table_add(job->seen, (void *)condition)) return;
    for (size_t k = 0; k < condition->count; k++) survey(job, condition->parts[k]);
    if (condition->kind != CONDITION_BOUND) return;
    const size_t size = job->size;
    const bool next_i = condition->i >= size, next_j = condition->j >= size;
    const size_t i = condition->i - next_i * (size - 1), j = condition->j - next_j * (size - 1);
    job->limits[j * size + i] = MAX(job->limits[j * size + i], ABS(bound_constant(condition->bound)));
    if (next_i) job->below[i * size + j] = true;
    if (next_j) job->above[j * size + i] = true;
}

/* What matters of a - b after a step matters of the variables that bound them before it. */
static bool hand_back(const Survey *job) {
    const size_t size = job->size;
    bool changed = false;
    for (size_t a = 0; a < size; a++)
        for (size_t b = 0; b < size; b++)
            for (size_t p = 1; a != b && p < size; p++) {
                const int64_t limit = job->limits[a * size + b];
                int64_t *first = &job->limits[p * size + b], *second = &job->limits[a * size + p];
                if (job->below[a * size + p] && *first < limit) *first = limit, changed = true;
                if (job->above[b * size + p] && *second < limit) *second = limit, changed = true;
            }
    return changed;
}

int64_t *horizon_new(const Differences *differences, const Safety *safety) {
    const size_t size = differences->numbers;
    g_autofree bool *below = g_new0(bool, size *size), *above = g_new0(bool, size *size);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Survey job = {size, g_new(int64_t, size * size), below, above, seen};
    for (size_t i = 0; i < size * size; i++) job.limits[i] = -1;
    survey(&job, differences->step);
    for (size_t i = 0; i < safety->count; i++) survey(&job, differences->failures[i]);
    while (hand_back(&job)) continue;
    for (VariableId id = 0; id < safety->system->variable_count; id++)
        if (system_variable(safety->system, id)->sort.kind ==
            SORT_SYMBOL) /* a range of symbols has no expression */
            job.limits[differences->places[id]] = job.limits[differences->places[id] * size] = FARTHEST;
    return job.limits;
}

bool horizon_raise(int64_t *horizon, const Differences *differences) {
    bool raised = false;
    for (size_t i = 0; i < differences->numbers * differences->numbers; i++) {
        if (horizon[i] >= FARTHEST) continue;
        horizon[i] = 4 * (MAX(horizon[i], 0) + differences->scale);
        raised = true;
    }
    return raised;
}

void horizon_apply(const int64_t *horizon, Box *box) {
    const size_t size = box->numbers;
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++) {
            Bound *bound = box_bound(box, i, j);
            const int64_t limit = horizon[i * size + j];
            if (i == j) continue;
            if (limit < 0 || *bound > bound_of(limit, false))
                *bound = UNBOUNDED;
            else
                *bound = MAX(*bound, bound_of(-limit, true));
        }
    box_close(box);
}
