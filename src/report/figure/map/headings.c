#include "report/figure/map/headings.h"

static const RobotVariable *heading_of(const Machine *machine) {
    const Robot *robot = machine_robot(machine);
    return robot ? robot->heading : NULL;
}

static void draw(const Plot *plot, const RobotVariable *heading, Value value, HeadingAnchor anchor) {
    static const Point ways[HEADING_COUNT] = {
        [HEADING_UP] = {0, -1}, [HEADING_RIGHT] = {1, 0}, [HEADING_DOWN] = {0, 1}, [HEADING_LEFT] = {-1, 0}};
    const Point way = ways[robot_variable_index(heading, value)];
    const Point centre = point_moved(anchor.at, way, 2.1 * anchor.radius);
    page_chevron(plot->page, centre, way, 1.3 * anchor.radius, anchor.colour);
    if (anchor.occupancy)
        occupancy_claim(anchor.occupancy, box_around(centre, 2.6 * anchor.radius, 2.6 * anchor.radius),
                        USE_INK);
    legend_add(plot->legend, (Key){.kind = KEY_CHEVRON, .ink = {.stroke = COLOUR_TEXT}}, "heading");
}

void heading_draw(const Plot *plot, const Track *track, Time step, HeadingAnchor anchor) {
    const RobotVariable *heading = heading_of(track->trace->machine);
    if (heading) draw(plot, heading, track_value(track, heading->id, step), anchor);
}

void headings_draw_initial(const Plot *plot, const Machine *machine, HeadingAnchor anchor) {
    const RobotVariable *heading = heading_of(machine);
    for (size_t i = 0; heading && heading->initial_count < HEADING_COUNT && i < heading->initial_count; i++)
        draw(plot, heading, heading->initial[i], anchor);
}
