/* From the rows of a log with times to steps, in whole nanoseconds, so that nothing is rounded. */
#include "model/plan_steps.h"

/* Unsigned, since two times may be further apart than the largest. */
static uint64_t elapsed(const GArray *rows, size_t index) {
    return (uint64_t)g_array_index(rows, PlanStep, index).time -
           (uint64_t)g_array_index(rows, PlanStep, 0).time;
}

static uint64_t first_step_showing(const GArray *rows, size_t index, Nanoseconds step_length) {
    const uint64_t time = elapsed(rows, index), length = (uint64_t)step_length;
    return time / length + (time % length != 0);
}

uint64_t plan_count_samples(const GArray *rows, Nanoseconds step_length) {
    return first_step_showing(rows, rows->len - 1, step_length) + 1;
}

/* An action leads to the next row, so it is kept only on a step that does the same. */
GArray *plan_sample(const GArray *rows, Nanoseconds step_length) {
    const size_t count = plan_count_samples(rows, step_length);
    GArray *steps = g_array_sized_new(false, false, sizeof(PlanStep), (guint)count);
    for (size_t step = 0, row = 0; step < count; step++) {
        const size_t before = row;
        while (row + 1 < rows->len && first_step_showing(rows, row + 1, step_length) <= step) row++;
        if (step && row != before + 1) g_array_index(steps, PlanStep, step - 1).action = NULL;
        g_array_append_val(steps, g_array_index(rows, PlanStep, row));
    }
    return steps;
}
