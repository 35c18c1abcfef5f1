#include "engine/team/stride.h"

static void offer(Guide *guide, Step step, StageId stage, GArray *options) {
    const Heading heading = guide_heading(guide, stage, step.to);
    if (heading.time == NEVER) return;
    const uint64_t rank = (uint64_t)heading.time << 24 | heading.distance << 4 | (step.to != step.state);
    g_array_append_val(options, ((Option){step, stage, rank << TIE_BITS}));
}

static bool meets_fixed_trace(const Team *team, Frame frame, Time time, Step step) {
    if (!team->fixed->len) return false;
    const Mark mark = mark_of(team_machine(team, frame), step);
    for (size_t i = 0; i < team->fixed->len; i++) {
        const Frame other = g_array_index(team->fixed, Frame, i);
        if (rules_between(team->rules, MARK_PLACE, frame, other) &&
            rules_clash(team->rules, time, frame, mark, other,
                        mark_of(team_machine(team, other), cast_fixed_step(team->cast, other, time))))
            return true;
    }
    return false;
}

static void list_options(Team *team, const Crew *crew, const Pose *pose, size_t member) {
    Guide *guide = crew_guide(crew, member);
    const Footing footing = pose->members[member];
    const size_t count = machine_moves(team_machine(team, guide->frame), footing.state, team->moves);
    const bool reads_action = guide->chart->reads_action || !guide->chart->site_count;
    StageId stage = STAGE_FAILED;
    g_array_set_size(team->options[member], 0);
    for (size_t i = 0; i < count; i++) {
        const Step step = team->moves[i];
        if (!i || reads_action) stage = guide_follow(guide, footing.stage, step);
        if (stage && !meets_fixed_trace(team, guide->frame, pose->time, step))
            offer(guide, step, stage, team->options[member]);
    }
    team->work->spent += count;
}

typedef struct Combination {
    Team *team;
    const Crew *crew;
    const Pose *from; /* NULL at the start */
    GArray *strides;
    Stride stride;
    Step steps[MOST_MEMBERS];
} Combination;

static bool meets_earlier_member(const Combination *combination, size_t member) {
    const Team *team = combination->team;
    const Frame *frames = combination->crew->frames;
    for (size_t i = 0; i < member && combination->from; i++)
        if (rules_clash(team->rules, combination->from->time, frames[i],
                        mark_of(team_machine(team, frames[i]), combination->steps[i]), frames[member],
                        mark_of(team_machine(team, frames[member]), combination->steps[member])))
            return true;
    return false;
}

static void complete(Combination *combination) {
    const Crew *crew = combination->crew;
    const Pose *from = combination->from;
    if (from && crew->shared) {
        const Instant instant = {combination->team->cast, from->time, crew->frames, combination->steps,
                                 crew->size};
        combination->stride.next.shared = mission_observe(crew->shared, from->shared, &instant);
        combination->team->work->spent++;
    }
    if (combination->stride.next.shared) g_array_append_val(combination->strides, combination->stride);
}

static void combine(Combination *combination, size_t member, uint64_t rank) {
    if (member == combination->crew->size) {
        combination->stride.rank = rank;
        complete(combination);
        return;
    }
    const GArray *options = combination->team->options[member];
    for (size_t i = 0; i < options->len && !budget_stopped(combination->team->work->budget); i++) {
        const Option *option = &g_array_index(options, Option, i);
        combination->steps[member] = option->step;
        combination->stride.actions[member] = option->step.action;
        combination->stride.next.members[member] = (Footing){option->stage, option->step.to};
        if (!meets_earlier_member(combination, member)) combine(combination, member + 1, rank + option->rank);
    }
}

void strides_to_start(Team *team, const Crew *crew, GArray *strides) {
    for (size_t member = 0; member < crew->size; member++) {
        Guide *guide = crew_guide(crew, member);
        const Machine *machine = team_machine(team, guide->frame);
        g_array_set_size(team->options[member], 0);
        for (size_t i = 0; i < machine->initial_count; i++)
            offer(guide, (Step){machine->initial[i], 0, machine->initial[i]}, guide->start,
                  team->options[member]);
    }
    const Progress shared = crew->shared ? mission_start(crew->shared) : PROGRESS_DONE;
    combine(&(Combination){team, crew, NULL, strides, .stride.next.shared = shared}, 0, 0);
}

void strides_from(Team *team, const Crew *crew, const Pose *pose, GArray *strides) {
    for (size_t member = 0; member < crew->size; member++) list_options(team, crew, pose, member);
    combine(&(Combination){team, crew, pose, strides, .stride.next = {pose->time + 1, PROGRESS_DONE}}, 0, 0);
}

bool pose_is_final(const Crew *crew, const Pose *pose) {
    for (size_t member = 0; member < crew->size; member++)
        if (pose->members[member].stage != STAGE_FINISHED) return false;
    return pose->shared == PROGRESS_DONE;
}

bool strides_allow(Team *team, const Crew *crew, const Step *const *runs, size_t length) {
    g_autoptr(GArray) strides = g_array_new(false, false, sizeof(Stride));
    Pose pose = {.shared = crew->shared ? mission_start(crew->shared) : PROGRESS_DONE};
    for (size_t member = 0; member < crew->size; member++)
        pose.members[member].stage = crew_guide(crew, member)->start;
    for (size_t time = 0; time < length; time++, team->work->spent++) {
        for (size_t member = 0; member < crew->size; member++) {
            Guide *guide = crew_guide(crew, member);
            const Step step = runs[member][time];
            const Option option = {step, guide_follow(guide, pose.members[member].stage, step), 0};
            if (!option.stage || meets_fixed_trace(team, guide->frame, pose.time, step)) return false;
            g_array_append_val(g_array_set_size(team->options[member], 0), option);
        }
        combine(&(Combination){team, crew, &pose, g_array_set_size(strides, 0),
                               .stride.next = {pose.time + 1, PROGRESS_DONE}},
                0, 0);
        if (!strides->len) return false;
        pose = g_array_index(strides, Stride, 0).next;
    }
    return pose_is_final(crew, &pose);
}
