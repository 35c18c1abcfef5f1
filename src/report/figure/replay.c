#include "report/figure/replay.h"

#include "model/observer/observer.h"
#include "report/seen_value.h"

struct Replay {
    const Track *track;
    const Machine *world;
    Budget *budget;
    Observer *observer;
    Time next;     /* the step of the trace that the observer reads next */
    Arena *recent; /* of `cells` */
    CellSet cells;
};

static void replay_clear(void *replay) { arena_free(((Replay *)replay)->recent); }

static Bits possible_at(Replay *replay, Time step) {
    const Trace *trace = replay->track->trace;
    if (step + 1 < replay->next) {
        observer_restart(replay->observer);
        replay->next = 0;
    }
    while (replay->next <= step && !budget_stopped(replay->budget))
        observer_read(replay->observer, trace->machine, trace->steps[replay->next++]);
    return observer_possible(replay->observer);
}

static Observer *observer_of(const Plot *plot, const Machine *world, const KnowledgeText *about,
                             Diagnostics *diagnostics) {
    if (!machine_can_list_states(world)) {
        diag_error(diagnostics, NO_SPAN,
                   "the robot has too many states for an observer; is the result from another model?");
        return NULL;
    }
    const Expr **view = ARENA_NEW(plot->arena, const Expr *, about->view_count);
    for (size_t i = 0; i < about->view_count; i++) {
        view[i] = seen_value_parse(plot->arena, plot->model, about->view[i]);
        if (view[i]) continue;
        diag_error(diagnostics, NO_SPAN, "the observer's view '%s' is no value of the model", about->view[i]);
        return NULL;
    }
    return observer_new(
        plot->arena, world,
        &(Knowledge){.view = view, .view_count = about->view_count, .is_clockless = about->is_clockless},
        plot->budget);
}

Replay *replay_new(const Plot *plot, Diagnostics *diagnostics) {
    const BeliefHistory *belief = plot->belief;
    const Track *track = plot_track_of(plot, belief);
    const Machine *world = model_machine(plot->model, track->trace->range, plot->budget);
    Observer *observer = world ? observer_of(plot, world, &belief->about, diagnostics) : NULL;
    if (!observer) return NULL;
    Replay *replay = ARENA_NEW(plot->arena, Replay, 1);
    *replay = (Replay){
        .track = track, .world = world, .budget = plot->budget, .observer = observer, .recent = arena_new()};
    arena_adopt(plot->arena, replay, replay_clear);
    for (Time step = 0; (size_t)step < track->trace->length; step++) {
        const size_t count = bits_count(possible_at(replay, step));
        if (budget_stopped(plot->budget)) return NULL;
        if (count == belief->possible[step]) continue;
        diag_error(
            diagnostics, NO_SPAN,
            "at step %d of '%s', the number of states held possible is %u in the result and %zu on this "
            "model; is the result from another model?",
            (int)step, track->trace->name, belief->possible[step], count);
        return NULL;
    }
    return replay;
}

const CellSet *replay_cells(Replay *replay, Time step) {
    const Track *track = replay->track;
    const Bits states = possible_at(replay, track->own[MIN(step, track->last)]);
    const Terrain *terrain = replay->world->terrain;
    g_autoptr(GArray) runs = cell_runs_new();
    FOR_EACH_BIT(state, states)
    cell_runs_add(runs, terrain ? terrain_cell(terrain, state) : (Cell)machine_pos(replay->world, state), 1);
    arena_free(replay->recent);
    replay->recent = arena_new();
    replay->cells = cell_set_of(replay->recent, runs);
    return &replay->cells;
}
