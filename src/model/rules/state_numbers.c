#include "model/rules/state_numbers.h"

StateNumbers *state_numbers_new(void) {
    StateNumbers *numbers = g_new0(StateNumbers, 1);
    g_mutex_init(&numbers->lock);
    numbers->numbers = interner_new(0);
    return numbers;
}

void state_numbers_free(StateNumbers *numbers) {
    if (!numbers) return;
    for (size_t first = 0; first < numbers->numbers.count; first += NUMBERS_CHUNK)
        g_free(numbers->keys[first / NUMBERS_CHUNK]);
    interner_clear(&numbers->numbers);
    g_mutex_clear(&numbers->lock);
    g_free(numbers);
}

State state_numbers_add(StateNumbers *numbers, uint64_t key) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&numbers->lock);
    const State fresh = numbers->numbers.count;
    const State state = interner_add(&numbers->numbers, WORDS((uint32_t)key, (uint32_t)(key >> 32)));
    if (state != fresh) return state;
    g_assert(state < MOST_STATE_NUMBERS);
    uint64_t **chunk = &numbers->keys[state / NUMBERS_CHUNK];
    if (!*chunk) *chunk = g_new(uint64_t, NUMBERS_CHUNK);
    (*chunk)[state % NUMBERS_CHUNK] = key;
    return state;
}
