/* A sweep over the ends of the zones' runs cuts the map into pieces, each with its cover: the zones that
 * contain it. A cover is a sorted list of the zones' indices, numbered by an interner. */
#include "model/zones.h"

#include "base/compare.h"
#include "base/interner.h"
#include <stdlib.h>
#include <string.h>

enum { EMPTY_COVER = 0, MEMBERS_PER_WORK = 8 };

/* A cell at which a zone starts or stops. */
typedef struct Boundary {
    Cell cell;
    uint32_t zone;
} Boundary;

typedef struct Piece {
    CellRun run;
    uint32_t cover;
} Piece;

typedef struct Sweep {
    const Zone *zones;
    size_t count;
    size_t work, most_work;
    Interner covers;
    Interner toggles;   /* (cover, zone) */
    GArray *toggled;    /* by toggle: the cover that results */
    GArray *pieces;     /* those that some zone contains */
    GArray **supersets; /* by zone: the later zones that contain all of it; NULL if it is empty */
    uint32_t *members;  /* room for one cover */
} Sweep;

static bool has_member(const Sequence *cover, uint32_t zone) {
    return bsearch(&zone, cover->words, cover->length, sizeof zone, compare_uint32);
}

/* The cover with the zone added, or taken out. */
static uint32_t toggle(Sweep *sweep, uint32_t cover, uint32_t zone) {
    const uint32_t number = interner_add(&sweep->toggles, (uint32_t[]){cover, zone}, 2);
    if (number < sweep->toggled->len) return g_array_index(sweep->toggled, uint32_t, number);
    const Sequence *old = sweep->covers.sequences[cover];
    size_t from = 0, count = 0;
    while (from < old->length && old->words[from] < zone) sweep->members[count++] = old->words[from++];
    if (from < old->length && old->words[from] == zone)
        from++;
    else
        sweep->members[count++] = zone;
    while (from < old->length) sweep->members[count++] = old->words[from++];
    sweep->work += count / MEMBERS_PER_WORK;
    const uint32_t changed = interner_add(&sweep->covers, sweep->members, count);
    g_array_append_val(sweep->toggled, changed);
    return changed;
}

static int compare_boundaries(const void *left, const void *right) {
    const Boundary *a = left, *b = right;
    return (a->cell > b->cell) - (a->cell < b->cell);
}

static void cut_into_pieces(Sweep *sweep) {
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(Boundary));
    for (uint32_t zone = 0; zone < sweep->count; zone++) {
        const CellSet *cells = &sweep->zones[zone].cells;
        for (const CellRun *run = cells->runs; run < cells->runs + cells->run_count; run++)
            g_array_append_vals(list, (Boundary[]){{run->first, zone}, {run->first + run->length, zone}}, 2);
    }
    g_array_sort(list, compare_boundaries);
    const Boundary *boundaries = (const Boundary *)list->data;
    uint32_t cover = interner_add(&sweep->covers, sweep->members, 0);
    for (size_t i = 0; i + 1 < list->len && sweep->work <= sweep->most_work; i++) {
        cover = toggle(sweep, cover, boundaries[i].zone);
        const Piece piece = {{boundaries[i].cell, boundaries[i + 1].cell - boundaries[i].cell}, cover};
        if (piece.run.length && cover != EMPTY_COVER) g_array_append_val(sweep->pieces, piece);
    }
}

/* A superset of a zone is in every cover that the zone is in. */
static void narrow_supersets(Sweep *sweep, const Sequence *cover) {
    for (uint32_t i = 0; i < cover->length && sweep->work <= sweep->most_work; i++) {
        GArray **supersets = &sweep->supersets[cover->words[i]];
        if (!*supersets)
            *supersets = g_array_append_vals(g_array_new(false, false, sizeof(uint32_t)),
                                             cover->words + i + 1, cover->length - i - 1);
        uint32_t *zones = (uint32_t *)(*supersets)->data;
        guint kept = 0;
        for (guint k = 0; k < (*supersets)->len; k++)
            if (has_member(cover, zones[k])) zones[kept++] = zones[k];
        sweep->work += (*supersets)->len / (MEMBERS_PER_WORK * MEMBERS_PER_WORK);
        g_array_set_size(*supersets, kept);
    }
}

/* The cover without the supersets of its members. `silent` is all false, before and after. */
static uint32_t reporting_zones(Sweep *sweep, const Sequence *cover, bool *silent) {
    size_t count = 0;
    for (uint32_t i = 0; i < cover->length; i++) {
        const uint32_t zone = cover->words[i];
        const GArray *supersets = sweep->supersets[zone];
        if (silent[zone]) {
            silent[zone] = false;
            continue;
        }
        sweep->members[count++] = zone;
        for (guint k = 0; k < supersets->len; k++) silent[g_array_index(supersets, uint32_t, k)] = true;
    }
    return interner_add(&sweep->covers, sweep->members, count);
}

/* Leaves each piece with the zones that report it. */
static void silence_supersets(Sweep *sweep) {
    Piece *first = (Piece *)sweep->pieces->data, *end = first + sweep->pieces->len;
    g_autofree bool *narrowed = g_new0(bool, sweep->covers.count);
    for (const Piece *piece = first; piece < end; piece++) {
        if (!narrowed[piece->cover]) narrow_supersets(sweep, sweep->covers.sequences[piece->cover]);
        narrowed[piece->cover] = true;
    }
    g_autofree uint32_t *reporting = g_new0(uint32_t, sweep->covers.count);
    g_autofree bool *silent = g_new0(bool, sweep->count);
    for (Piece *piece = first; piece < end && sweep->work <= sweep->most_work; piece++) {
        if (reporting[piece->cover] == EMPTY_COVER)
            reporting[piece->cover] = reporting_zones(sweep, sweep->covers.sequences[piece->cover], silent);
        piece->cover = reporting[piece->cover];
        sweep->work += sweep->covers.sequences[piece->cover]->length - 1;
    }
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static Symbol name_of_set(const Sweep *sweep, const Sequence *cover) {
    g_autofree const char **names = g_new0(const char *, cover->length + 1);
    for (uint32_t i = 0; i < cover->length; i++) names[i] = symbol_name(sweep->zones[cover->words[i]].name);
    qsort(names, cover->length, sizeof *names, compare_names);
    g_autofree char *joined = g_strjoinv("+", (char **)names);
    return symbol_intern(joined);
}

/* A zone while its runs are gathered. */
typedef struct Draft {
    Symbol name;
    GArray *runs;
} Draft;

static void clear_draft(void *draft) { g_array_unref(((Draft *)draft)->runs); }

static GArray *drafts_new(void) {
    GArray *drafts = g_array_new(false, false, sizeof(Draft));
    g_array_set_clear_func(drafts, clear_draft);
    return drafts;
}

static guint add_draft(GArray *drafts, Symbol name) {
    g_array_append_vals(drafts, &(Draft){name, cell_runs_new()}, 1);
    return drafts->len - 1;
}

static void add_run(GArray *drafts, guint index, CellRun run) {
    cell_runs_add(g_array_index(drafts, Draft, index).runs, run.first, run.length);
}

static const Zone *finish_drafts(Arena *arena, const GArray *drafts, size_t *count) {
    Zone *zones = ARENA_NEW(arena, Zone, drafts->len);
    for (guint i = 0; i < drafts->len; i++) {
        const Draft *draft = &g_array_index(drafts, Draft, i);
        zones[i] = (Zone){draft->name, cell_set_of(arena, draft->runs)};
    }
    *count = drafts->len;
    return zones;
}

static ZoneOverlay gather(const Sweep *sweep, Arena *arena) {
    g_autoptr(GArray) parts = drafts_new(), sharing = drafts_new();
    g_autofree guint *part_of = g_new0(guint, sweep->covers.count); /* of a set of several zones */
    g_autofree guint *place_of = g_new0(guint, sweep->count);       /* in `sharing`, plus one */
    for (size_t zone = 0; zone < sweep->count; zone++) add_draft(parts, sweep->zones[zone].name);
    for (guint i = 0; i < sweep->pieces->len; i++) {
        const Piece *piece = &g_array_index(sweep->pieces, Piece, i);
        const Sequence *cover = sweep->covers.sequences[piece->cover];
        if (cover->length == 1) {
            add_run(parts, cover->words[0], piece->run);
            continue;
        }
        if (!part_of[piece->cover]) part_of[piece->cover] = add_draft(parts, name_of_set(sweep, cover));
        add_run(parts, part_of[piece->cover], piece->run);
        for (const uint32_t *zone = cover->words; zone < cover->words + cover->length; zone++) {
            if (!place_of[*zone]) place_of[*zone] = add_draft(sharing, sweep->zones[*zone].name) + 1;
            add_run(sharing, place_of[*zone] - 1, piece->run);
        }
    }
    for (size_t zone = 0; zone < sweep->count; zone++) {
        const GArray *alone = g_array_index(parts, Draft, zone).runs;
        if (place_of[zone])
            g_array_append_vals(g_array_index(sharing, Draft, place_of[zone] - 1).runs, alone->data,
                                alone->len);
    }
    ZoneOverlay overlay = {.zone_count = sweep->count};
    overlay.parts = finish_drafts(arena, parts, &overlay.part_count);
    overlay.sharing = finish_drafts(arena, sharing, &overlay.sharing_count);
    return overlay;
}

bool zones_overlay(Arena *arena, const Zone *zones, size_t count, size_t *work, size_t most_work,
                   ZoneOverlay *overlay) {
    g_autoptr(GArray) toggled = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Piece));
    g_autofree GArray **supersets = g_new0(GArray *, count);
    g_autofree uint32_t *members = g_new(uint32_t, count + 1);
    Sweep sweep = {.zones = zones,
                   .count = count,
                   .work = *work,
                   .most_work = most_work,
                   .toggled = toggled,
                   .pieces = pieces,
                   .supersets = supersets,
                   .members = members};
    sweep.covers = interner_new(0);
    sweep.toggles = interner_new(0);
    cut_into_pieces(&sweep);
    silence_supersets(&sweep);
    if (sweep.work <= most_work) *overlay = gather(&sweep, arena);
    for (size_t zone = 0; zone < count; zone++) g_clear_pointer(&supersets[zone], g_array_unref);
    interner_clear(&sweep.covers);
    interner_clear(&sweep.toggles);
    *work = sweep.work;
    return sweep.work <= most_work;
}
