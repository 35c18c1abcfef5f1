#include "model/cell_set.h"

#include <string.h>

size_t cell_runs_find(const CellRun *runs, size_t count, Cell cell) {
    if (!count) return count;
    const CellRun *run = runs;
    for (size_t left = count; left > 1; left -= left / 2) run += run[left / 2].first <= cell ? left / 2 : 0;
    return cell - run->first < run->length ? (size_t)(run - runs) : count;
}

bool cell_set_has(const CellSet *set, Cell cell) {
    return cell_runs_find(set->runs, set->run_count, cell) < set->run_count;
}

GArray *cell_runs_new(void) { return g_array_new(false, false, sizeof(CellRun)); }

void cell_runs_add(GArray *runs, Cell first, uint32_t length) {
    CellRun *last = runs->len ? &g_array_index(runs, CellRun, runs->len - 1) : NULL;
    if (last && last->first + last->length == first)
        last->length += length;
    else
        g_array_append_vals(runs, &(CellRun){first, length}, 1);
}

int cell_run_compare(const void *left, const void *right) {
    const CellRun *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

static CellSet copy_runs(Arena *arena, const CellRun *runs, size_t count) {
    CellSet set = {arena_copy(arena, runs, count * sizeof *runs), count, 0};
    for (size_t i = 0; i < count; i++) set.size += runs[i].length;
    return set;
}

CellSet cell_set_of(Arena *arena, GArray *runs) {
    g_array_sort(runs, cell_run_compare);
    CellRun *run = (CellRun *)runs->data;
    size_t count = 0;
    for (size_t i = 0; i < runs->len; i++) {
        CellRun *last = count ? &run[count - 1] : NULL;
        if (last && run[i].first <= last->first + last->length)
            last->length = MAX(last->length, run[i].first + run[i].length - last->first);
        else
            run[count++] = run[i];
    }
    return copy_runs(arena, run, count);
}

static bool is_within(const CellSet *set, const uint8_t *mask) {
    for (size_t i = 0; i < set->run_count; i++)
        if (memchr(mask + set->runs[i].first, 0, set->runs[i].length)) return false;
    return true;
}

CellSet cell_set_within(Arena *arena, const CellSet *set, const uint8_t *mask) {
    if (is_within(set, mask)) return *set;
    g_autoptr(GArray) kept = cell_runs_new();
    for (size_t i = 0; i < set->run_count; i++) {
        const uint8_t *at = mask + set->runs[i].first, *end = at + set->runs[i].length;
        while (at < end && (at = memchr(at, 1, (size_t)(end - at)))) {
            const uint8_t *gap = memchr(at, 0, (size_t)(end - at));
            if (!gap) gap = end;
            cell_runs_add(kept, (Cell)(at - mask), (uint32_t)(gap - at));
            at = gap;
        }
    }
    return copy_runs(arena, (const CellRun *)kept->data, kept->len);
}

CellSet cell_set_minus(Arena *arena, const CellSet *set, const CellSet *removed) {
    g_autoptr(GArray) kept = cell_runs_new();
    size_t next = 0; /* the first run of `removed` that may still matter */
    for (size_t i = 0; i < set->run_count; i++) {
        Cell at = set->runs[i].first;
        const Cell end = at + set->runs[i].length;
        for (; next < removed->run_count && removed->runs[next].first < end; next++) {
            const CellRun gap = removed->runs[next];
            if (gap.first > at) cell_runs_add(kept, at, gap.first - at);
            at = MAX(at, gap.first + gap.length);
            if (at > end) break;
        }
        if (at < end) cell_runs_add(kept, at, end - at);
    }
    return copy_runs(arena, (const CellRun *)kept->data, kept->len);
}

void cell_set_paint(const CellSet *set, uint8_t *mask, uint8_t value) {
    for (size_t i = 0; i < set->run_count; i++) memset(mask + set->runs[i].first, value, set->runs[i].length);
}
