#include "report/figure/map/areas.h"

#include "report/figure/map/observers.h"
#include "report/figure/map/view.h"
#include "report/figure/replay.h"
#include <string.h>

enum { MOST_AGENTS_LABELLED = 4, MOST_AREAS_COMPARED = 64 };

static bool same_cells(const CellSet *a, const CellSet *b) {
    return a->run_count == b->run_count && memcmp(a->runs, b->runs, a->run_count * sizeof(CellRun)) == 0;
}

static bool lies_in(const CellSet *part, const CellSet *whole) {
    const CellRun *around = whole->runs;
    const CellRun *end = whole->runs + whole->run_count;
    for (const CellRun *run = part->runs; run < part->runs + part->run_count; run++) {
        while (around < end && around->first + around->length < run->first + run->length) around++;
        if (around == end || around->first > run->first) return false;
    }
    return true;
}

/* Whether smaller shared regions cover the set. */
static bool unites_regions(const Grid *grid, const CellSet *cells) {
    if (grid->region_count > MOST_AREAS_COMPARED) return false;
    g_autofree uint8_t *covered = g_malloc0(grid->cell_count);
    size_t count = 0;
    for (const Region *region = grid->regions; region < grid->regions + grid->region_count; region++) {
        const CellSet *part = &region->cells;
        if (region->agent != NO_AGENT || part->size >= cells->size || !lies_in(part, cells)) continue;
        for (const CellRun *run = part->runs; run < part->runs + part->run_count; run++)
            for (Cell cell = run->first; cell < run->first + run->length; cell++) {
                count += !covered[cell];
                covered[cell] = 1;
            }
    }
    return count == cells->size;
}

static void add_area(Basemap *basemap, Area area) {
    if (area.cells.size > 0) basemap->areas[basemap->area_count++] = area;
}

static bool is_shown(const Basemap *basemap, const CellSet *cells) {
    for (size_t i = 0; i < MIN(basemap->area_count, MOST_AREAS_COMPARED); i++)
        if (same_cells(&basemap->areas[i].cells, cells)) return true;
    return false;
}

static void add_region(const Plot *plot, Basemap *basemap, const char *name, const Region *region) {
    const Grid *grid = plot->model->grid;
    const CellSet *cells = &region->cells;
    const size_t free_cells = (size_t)grid->width * (size_t)grid->height - basemap->walls.size;
    if (cells->size < free_cells && !is_shown(basemap, cells) && !unites_regions(grid, cells))
        add_area(basemap, (Area){AREA_REGION, name, *cells, region->agent, basemap->area_count, false,
                                 cost_shading_shows(&basemap->costs, region)});
}

static void add_own_regions(const Plot *plot, Basemap *basemap) {
    const Grid *grid = plot->model->grid;
    const Vocabulary *vocabulary = &plot->model->vocabulary;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Region *region = grid->regions; region < grid->regions + grid->region_count; region++) {
        if (region->agent == NO_AGENT) continue;
        if (vocabulary->agent_count <= MOST_AGENTS_LABELLED) {
            add_region(plot, basemap,
                       plot_text(plot, "%s (%s)", region->name, vocabulary->agents[region->agent]), region);
            continue;
        }
        guint number = names->len;
        if (!g_ptr_array_find_with_equal_func(names, region->name, g_str_equal, &number))
            g_ptr_array_add(names, (char *)region->name);
        add_area(basemap, (Area){AREA_OWN, region->name, region->cells, region->agent, number, false, false});
    }
}

/* A few initial cells are marked one by one; more are a region. */
static void add_initial(const Plot *plot, Basemap *basemap) {
    if (!plot_has_runs(plot, WHOLE_MODEL)) return;
    const Machine *machine = model_machine(plot->model, WHOLE_MODEL, plot->budget);
    const CellSet *initial = machine_region(machine, VAR_INITIAL);
    if (initial && initial->size > MOST_STARTS_MARKED)
        add_region(plot, basemap, "initial",
                   &(Region){.variable = VAR_INITIAL, .agent = NO_AGENT, .cells = *initial});
}

static void add_own_walls(const Plot *plot, Basemap *basemap) {
    const Vocabulary *vocabulary = &plot->model->vocabulary;
    const Grid *grid = plot->model->grid;
    for (int agent = 0;
         vocabulary->agent_count <= MOST_AGENTS_LABELLED && agent < (int)vocabulary->agent_count; agent++) {
        const Terrain *terrain =
            machine_terrain(model_machine(plot->model, (Range){agent, VARIANT_PLAIN}, plot->budget));
        if (!terrain || terrain->open == grid->open) continue;
        add_area(basemap, (Area){AREA_CLOSED, plot_text(plot, "closed to %s", vocabulary->agents[agent]),
                                 cells_unlike(grid, terrain->open, grid->open, plot->arena), agent,
                                 (size_t)agent, false, false});
    }
}

static void add_zones(const Plot *plot, Basemap *basemap) {
    const Grid *grid = plot->model->grid;
    for (size_t i = 0; i < plot_observer_count(plot); i++) {
        const GridObserver *observer = &grid->observers[i];
        for (const Zone *zone = observer->zones; zone < observer->zones + observer->zone_count; zone++)
            add_area(basemap,
                     (Area){AREA_ZONE, symbol_name(zone->name), zone->cells, NO_AGENT, i, false, false});
    }
}

static CellSet cells_at_leak(const Plot *plot) {
    CellSet cells = *replay_cells(plot->replay, plot_failing_step(plot, plot_track_of(plot, plot->belief)));
    cells.runs = arena_copy(plot->arena, cells.runs, cells.run_count * sizeof(CellRun));
    return cells;
}

Basemap basemap_gather(const Plot *plot) {
    const Grid *grid = plot->model->grid;
    const Result *result = plot->result;
    size_t most = grid->region_count + 1 + MOST_AGENTS_LABELLED;
    for (size_t i = 0; i < grid->observer_count; i++) most += grid->observers[i].zone_count;
    Basemap basemap = {.walls = cells_unlike(grid, grid->open, NULL, plot->arena),
                       .costs = cost_shading_of(plot),
                       .areas = ARENA_NEW(plot->arena, Area, most)};
    if (result->leak)
        basemap.shaded = cells_listed(result->leak->possible, result->leak->possible_count, plot->arena);
    else if (plot->leak_count)
        basemap.shaded = cells_at_leak(plot);
    else if (result->satisfying)
        basemap.shaded = cells_listed(result->satisfying, result->satisfying_count, plot->arena);
    for (const Region *region = grid->regions; region < grid->regions + grid->region_count; region++)
        if (region->agent == NO_AGENT) add_region(plot, &basemap, region->name, region);
    add_own_regions(plot, &basemap);
    add_initial(plot, &basemap);
    add_own_walls(plot, &basemap);
    add_zones(plot, &basemap);
    return basemap;
}

Ink basemap_area_ink(const Plot *plot, const Area *area) {
    const double em = plot->page->em;
    if (area->kind == AREA_ZONE) return observer_border_ink(plot, area->number);
    if (area->kind == AREA_CLOSED)
        return (Ink){.hatching = COLOUR_WALL, .hatch = (Hatch)(HATCH_RISING + area->number)};
    const bool hatched = area->kind == AREA_REGION && !area->labelled && !view_is_intricate(&area->cells);
    Ink ink = style_of_region(area->number, hatched, plot->page->mono, em);
    if (area->is_clear) ink.fill = 0, ink.stroke = ink.hatching = style_tint(COLOUR_COST, 0.8);
    if (area->agent == NO_AGENT) return ink;
    const Colour colour = plot_agent_style(plot, area->agent).colour;
    if (ink.fill) ink.fill = style_tint(colour, plot->crowd ? 0.07 : 0.16);
    ink.stroke = ink.hatching = style_tint(colour, 0.7);
    ink.width = plot->crowd ? em / 20 : ink.width;
    return ink;
}

static int largest_first(const void *left, const void *right) {
    const Area *a = *(const Area *const *)left;
    const Area *b = *(const Area *const *)right;
    return (a->cells.size < b->cells.size) - (a->cells.size > b->cells.size);
}

GPtrArray *basemap_regions(const Basemap *basemap) {
    GPtrArray *regions = g_ptr_array_new();
    for (Area *area = basemap->areas; area < basemap->areas + basemap->area_count; area++)
        if (area->kind == AREA_REGION || area->kind == AREA_CLOSED) g_ptr_array_add(regions, area);
    g_ptr_array_sort(regions, largest_first);
    return regions;
}
