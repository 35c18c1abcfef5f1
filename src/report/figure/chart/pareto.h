/* The Pareto fronts among some results, as points on the axes of their two objectives. */
#pragma once

#include "problem/result.h"
#include "report/figure/page/page.h"

/* Whether any of the Results is a point of a front. */
bool pareto_has_points(const GPtrArray *results);
void pareto_draw(Page *page, const GPtrArray *results);
