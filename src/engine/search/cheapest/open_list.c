#include "engine/search/cheapest/open_list.h"

void open_list_init(Arena *arena, OpenList *open, size_t width) {
    *open = (OpenList){.width = width};
    arena_adopt(arena, &open->rows, vector_clear);
}

static Cost *row_at(const OpenList *open, size_t index) {
    return open->rows.items + index * (open->width + 1);
}

static bool comes_first(const OpenList *open, const Cost *a, const Cost *b) {
    return costs_compare(a, b, open->width + 1) < 0;
}

static void put(OpenList *open, size_t index, const Cost *row) {
    for (size_t i = 0; i <= open->width; i++) row_at(open, index)[i] = row[i];
}

void open_list_add(OpenList *open, const Score *score, uint32_t value) {
    Cost row[LIMIT_OBJECTIVES + 2];
    memcpy(row, score->of, sizeof score->of);
    row[open->width] = (Cost)((uint64_t)(INT32_MAX - (open->arrivals++ & INT32_MAX)) << 32 | value);
    size_t at = open->rows.count / (open->width + 1);
    (void)VECTOR_EXTEND(&open->rows, open->width + 1);
    for (; at && comes_first(open, row, row_at(open, (at - 1) / 2)); at = (at - 1) / 2)
        put(open, at, row_at(open, (at - 1) / 2));
    put(open, at, row);
}

bool open_list_peek(const OpenList *open, Score *score) {
    *score = (Score){0};
    for (size_t i = 0; open->rows.count && i < open->width; i++) score->of[i] = open->rows.items[i];
    return open->rows.count;
}

uint32_t open_list_take(OpenList *open) {
    const uint32_t value = (uint32_t)open->rows.items[open->width];
    const size_t count = (open->rows.count -= open->width + 1) / (open->width + 1);
    const Cost *last = row_at(open, count);
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_first(open, row_at(open, child + 1), row_at(open, child));
        if (!comes_first(open, row_at(open, child), last)) break;
        put(open, at, row_at(open, child));
    }
    put(open, at, last);
    return value;
}
