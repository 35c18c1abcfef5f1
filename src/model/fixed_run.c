#include "model/fixed_run.h"

const FixedRun *fixed_run_of(const Machine *machine, Arena *arena) {
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    if (machine->initial_count > 1 || machine_moves(machine, machine->initial[0], moves) > 1) return NULL;
    g_autoptr(GHashTable) times = g_hash_table_new(NULL, NULL); /* of each state's visit, from 1 */
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));
    guint time;
    for (State state = machine->initial[0];
         !(time = GPOINTER_TO_UINT(g_hash_table_lookup(times, GUINT_TO_POINTER(state))));
         state = moves[0].to) {
        if (machine_moves(machine, state, moves) > 1 || (machine->abstraction && steps->len > LIMIT_BOUND))
            return NULL;
        g_array_append_val(steps, moves[0]);
        g_hash_table_insert(times, GUINT_TO_POINTER(state), GUINT_TO_POINTER(steps->len));
    }
    const FixedRun run = {arena_copy(arena, steps->data, steps->len * sizeof(Step)), steps->len, time - 1};
    return arena_copy(arena, &run, sizeof run);
}

const FixedRun *const *fixed_runs_of(const Machine *const *machines, size_t count, Arena *arena) {
    const FixedRun **runs = ARENA_NEW(arena, const FixedRun *, count);
    for (size_t i = 0; i < count; i++) runs[i] = fixed_run_of(machines[i], arena);
    return runs;
}

FrameSet fixed_frames(const Machine *const *machines, size_t count) {
    g_autoptr(Arena) arena = arena_new();
    FrameSet fixed = 0;
    for (Frame frame = 0; frame < MIN(count, EXACT_FRAMES); frame++)
        if (fixed_run_of(machines[frame], arena)) fixed |= frame_set_of(frame);
    return fixed;
}
