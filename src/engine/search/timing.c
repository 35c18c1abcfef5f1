#include "engine/search/timing.h"

#include <string.h>

/* A backlog is, for each trace, a count and that many steps. */
enum { STEP_WORDS = sizeof(Step) / sizeof(uint32_t) };

static const uint32_t *next_trace(const uint32_t *queue) { return queue + 1 + STEP_WORDS * queue[0]; }

void timing_place(Scene *scene, State backlog) {
    if (backlog == NO_STATE) return;
    const uint32_t *queue = scene->backlogs.sequences[backlog]->words;
    for (Frame frame = 0; frame < scene->solver->trace_count; frame++, queue = next_trace(queue))
        scene->shown_next[frame] = queue[0] ? queue[1] : scene->states[frame];
}

/* Steps that the formula cannot tell apart should make one backlog. */
static Step as_remembered(const Scene *scene, Frame frame) {
    const Residuals *store = scene->solver->store;
    for (uint32_t id = 0; id < residuals_atom_count(store); id++)
        if (residuals_atom(store, id)->acting & frame_set_of(frame)) return scene->steps[frame];
    return (Step){.state = scene->steps[frame].state};
}

/* NO_STATE if a trace would pause too often. */
static State backlog_after(Scene *scene, const Sequence *before, uint32_t advancing, uint32_t *words) {
    const uint32_t *queue = before->words;
    size_t length = 0;
    for (Frame frame = 0; frame < scene->solver->trace_count; frame++, queue = next_trace(queue)) {
        const uint32_t advances = advancing >> frame & 1, count = queue[0] + 1 - advances;
        if (count > (uint32_t)scene->solver->problem->spec->timing.drift) return NO_STATE;
        words[length++] = count;
        if (count == 0) continue;
        const Step latest = as_remembered(scene, frame);
        memcpy(words + length, queue + 1 + STEP_WORDS * advances, (count - 1) * sizeof latest);
        length += STEP_WORDS * count;
        memcpy(words + length - STEP_WORDS, &latest, sizeof latest);
    }
    return interner_add(&scene->backlogs, words, length);
}

static bool visit_move(Scene *scene, Step step, MoveVisitor *visit, void *context) {
    scene_set(scene, scene->solver->trace_count, step);
    timing_place(scene, step.to);
    return visit(context);
}

bool timing_each_move(Scene *scene, const State *backlog, MoveVisitor *visit, void *context) {
    const size_t count = scene->solver->trace_count;
    const uint32_t everyone = (1U << count) - 1;
    if (!backlog) {
        const State empty = interner_add(&scene->backlogs, (uint32_t[MOST_TIMED_TRACES]){0}, count);
        return visit_move(scene, (Step){NO_STATE, everyone, empty}, visit, context);
    }
    if (*backlog == NO_STATE) return visit_move(scene, (Step){NO_STATE, everyone, NO_STATE}, visit, context);

    const Sequence *before = scene->backlogs.sequences[*backlog];
    const uint32_t *queue = before->words;
    for (Frame frame = 0; frame < count; frame++, queue = next_trace(queue))
        scene->shown[frame] = queue[0] ? (Step){queue[1], queue[2], queue[3]} : scene->steps[frame];
    g_autofree uint32_t *words = g_new(uint32_t, before->length + STEP_WORDS * count);
    for (uint32_t advancing = everyone; advancing; advancing--) {
        scene->solver->ticks += 2 * count;
        if (solver_stopped(scene->solver)) return false;
        const State after = backlog_after(scene, before, advancing, words);
        if (after != NO_STATE && !visit_move(scene, (Step){*backlog, advancing, after}, visit, context))
            return false;
    }
    return true;
}
