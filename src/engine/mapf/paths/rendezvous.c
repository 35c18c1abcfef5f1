#include "engine/mapf/paths/rendezvous.h"

#include "base/limits.h"
#include "engine/core/ties.h"
#include "engine/mapf/heuristic/time_windows.h"
#include "engine/mapf/paths/expansion.h"

enum { LONGEST_ESCORT = 500 /* steps of a meeting that are looked at, which spares the stack */ };
enum { NOISE_PER_ATTEMPT = 6, PAIR_NANOSECONDS = 100, STATE_NANOSECONDS = 12 };

typedef struct Meeting {
    Team *team;
    const Subtask *subtask;
    const TimeWindow *schedule;
    int reach;
    TimeWindow start;
    bool is_start_known;
    Time duration; /* of the part that is looked at: 0 while the start is open */
    AgentMember *members[2];
    const TimeWindows *windows[2];
    Interner tried;                      /* a step and two states */
    State escort[LONGEST_ESCORT + 1][2]; /* the last that was found */
} Meeting;

/* Fills in what follows from the first three fields. False unless it is a meeting on terrains, and is due. */
static bool read_meeting(Meeting *meeting) {
    const Subtask *subtask = meeting->subtask;
    if (!subtask->meeting || !stn_takes(meeting->team->network, meeting->schedule, subtask->period.branch))
        return false;
    meeting->reach = MIN(tie_of(subtask->meeting).reach, 2 * LIMIT_MAP_SIDE);
    meeting->start = stn_window(meeting->schedule, subtask->period.start);
    meeting->is_start_known = meeting->start.first == meeting->start.last;
    meeting->duration = meeting->is_start_known ? MIN(subtask->formula->bound, LONGEST_ESCORT) : 0;
    for (size_t side = 0; side < 2; side++)
        meeting->members[side] = &meeting->team->members[subtask->scope.frames[side]];
    return meeting->members[0]->machine->terrain && meeting->members[1]->machine->terrain;
}

static bool are_together(const Meeting *meeting, Time time, const State *states) {
    const Team *team = meeting->team;
    const Frame *frames = meeting->subtask->scope.frames;
    const PeriodSet apart = separations_between(team->separations, RESOURCE_VERTEX, frames[0], frames[1]);
    const bool are_apart = apart & team->separations->permanent ||
                           (meeting->is_start_known && periods_cover(team->separations, apart, time));
    const Terrain *terrain = meeting->members[0]->machine->terrain;
    if (are_apart && terrain_cell(terrain, states[0]) == terrain_cell(terrain, states[1])) return false;
    for (size_t side = 0; side < 2; side++)
        team->traces->joint.steps[frames[side]] = (Step){.state = states[side]};
    work_spend(team->work, PAIR_NANOSECONDS);
    return joint_step_evaluate(&team->traces->joint, meeting->subtask->meeting);
}

static bool can_be_in(const Meeting *meeting, size_t side, State state, Time time) {
    return time_windows_at(meeting->windows[side], state, (TimeWindow){time, time}).detour != NEVER;
}

/* The states in which one side can be at `time` after that one, which comes first if it is among them. */
static size_t next_states(const Meeting *meeting, size_t side, State state, Time time, State *found) {
    Step *moves = meeting->team->moves;
    size_t count = 0;
    for (size_t i = machine_moves(meeting->members[side]->machine, state, moves); i--;) {
        if (!can_be_in(meeting, side, moves[i].to, time)) continue;
        found[count++] = moves[i].to;
        if (moves[i].to != state) continue;
        found[count - 1] = found[0];
        found[0] = state;
    }
    return count;
}

/* Whether the two, in these states `step` steps into the meeting, can stay together until its end. */
static bool find_escort(Meeting *meeting, Time step, const State *states) {
    const Time time = meeting->start.first + step;
    const uint32_t count = meeting->tried.count;
    if (!are_together(meeting, time, states)) return false;
    if (interner_add(&meeting->tried, WORDS(step, states[0], states[1])) < count) return false;
    bool found = step == meeting->duration || work_exhausted(meeting->team->work);
    State next[2][MOST_ROBOT_MOVES];
    const size_t firsts = found ? 0 : next_states(meeting, 0, states[0], time + 1, next[0]);
    const size_t seconds = found ? 0 : next_states(meeting, 1, states[1], time + 1, next[1]);
    for (size_t i = 0; i < firsts * seconds && !found; i++)
        found = find_escort(meeting, step + 1, (State[]){next[0][i / seconds], next[1][i % seconds]});
    if (found) memcpy(meeting->escort[step], states, sizeof meeting->escort[step]);
    return found;
}

/* Whether two that keep apart have steps into these states, those of the sides before `side` being chosen. */
static bool can_arrive(const Meeting *meeting, const State *states, Step *steps, size_t side) {
    const Frame *frames = meeting->subtask->scope.frames;
    const Time time = meeting->start.first - 1;
    if (time < 0 || !meeting->is_start_known) return true;
    if (side == 2) return !steps_conflict(meeting->team, time, frames[0], steps[0], frames[1], steps[1]);
    const Terrain *terrain = meeting->members[side]->machine->terrain;
    StepInto *before = g_newa(StepInto, terrain->most_steps_into);
    for (size_t i = terrain_steps_into(terrain, states[side], before); i--;) {
        steps[side] = (Step){.state = before[i].source, .to = states[side]};
        if (can_be_in(meeting, side, before[i].source, time) && can_arrive(meeting, states, steps, side + 1))
            return true;
    }
    return false;
}

/* The least detour below `best` with the first side in that state, or else `best`. */
static Time meet_around(Meeting *meeting, State state, Presence first, Time best) {
    const Terrain *terrain = meeting->members[1]->machine->terrain;
    const Grid *grid = terrain->grid;
    const Cell centre = terrain_cell(meeting->members[0]->machine->terrain, state);
    const int x = grid_x(grid, centre), y = grid_y(grid, centre), reach = meeting->reach;
    for (GridMode mode = 0; mode < terrain->mode_count; mode++)
        for (int row = MAX(y - reach, 0); row <= MIN(y + reach, grid->height - 1); row++) {
            const int across = reach - ABS(row - y), last = MIN(x + across, grid->width - 1);
            for (int column = MAX(x - across, 0); column <= last && first.detour < best; column++) {
                const State states[] = {state, terrain_state(terrain, grid_cell(grid, column, row), mode)};
                const Presence second = time_windows_at(meeting->windows[1], states[1], first.times);
                if (second.detour < best - first.detour && can_arrive(meeting, states, (Step[2]){0}, 0) &&
                    find_escort(meeting, 0, states))
                    best = first.detour + second.detour;
                work_spend(meeting->team->work, STATE_NANOSECONDS);
            }
        }
    return best;
}

/* With no `noise` any place will do. Else it takes the least detour, blurred by less than its square. */
static Outcome find_place(Meeting *meeting, int noise) {
    Team *team = meeting->team;
    g_autoptr(Arena) arena = arena_new();
    interner_init_in(arena, &meeting->tried, 0);
    for (size_t side = 0; side < 2; side++)
        meeting->windows[side] = time_windows_new(arena, meeting->members[side]->heuristic);
    const size_t state_count = meeting->members[0]->machine->state_count;
    Time best = NEVER;
    for (State state = 0; state < state_count && (noise || best == NEVER); state++) {
        if (!work_charge(team->work, STATE_NANOSECONDS)) break;
        Presence first = time_windows_at(meeting->windows[0], state, meeting->start);
        if (first.detour >= best) continue;
        if (noise > 1) first.detour += g_rand_int_range(team->random, 0, noise * noise);
        best = meet_around(meeting, state, first, best);
    }
    if (work_exhausted(team->work)) return OUTCOME_UNDECIDED;
    return best == NEVER ? OUTCOME_NONE_EXISTS : OUTCOME_FOUND;
}

bool rendezvous_is_possible(Team *team, const MetaAgent *agent, const TimeWindow *schedule) {
    VECTOR_EACH(const Subtask, subtask, &agent->shared_subtasks) {
        Meeting meeting = {team, subtask, .schedule = schedule};
        if (read_meeting(&meeting) && find_place(&meeting, 0) == OUTCOME_NONE_EXISTS) return false;
    }
    return true;
}

static bool follow_escort(const Meeting *meeting, size_t side) {
    TimeWindow steps = {meeting->start.first, meeting->start.first};
    for (Time step = 0; step <= meeting->duration; step++, steps.last++) {
        const State state = meeting->escort[step][side];
        if (step < meeting->duration && meeting->escort[step + 1][side] == state) continue;
        member_add_waypoint(meeting->team, meeting->members[side], steps, state);
        steps.first = steps.last + 1;
    }
    return member_use_waypoints(meeting->team, meeting->members[side], meeting->schedule);
}

bool rendezvous_set_waypoints(Team *team, MetaAgent *agent, const TimeWindow *schedule, unsigned attempt) {
    agent_drop_waypoints(agent);
    VECTOR_EACH(const Subtask, subtask, &agent->shared_subtasks) {
        Meeting meeting = {team, subtask, .schedule = schedule};
        if (!read_meeting(&meeting)) continue;
        if (find_place(&meeting, 1 + (int)attempt * NOISE_PER_ATTEMPT) != OUTCOME_FOUND) return false;
        if (!follow_escort(&meeting, 0) || !follow_escort(&meeting, 1)) return false;
    }
    return agent->waypoints;
}
