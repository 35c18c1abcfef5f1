/* What is taken of a map's area, so that each label can go where it hides nothing. */
#pragma once

#include "report/figure/page/trail.h"

typedef enum {

    USE_TINTED = 1, /* a region: type can be read on it */
    USE_BUSY = 2,   /* a wall, a hatching or the lines of a crowd: type needs a plate */
    USE_INK = 4,    /* a line, a marker or a label: never covered */
} Use;

typedef struct Space Space;

Space *space_new(Box bounds, double em);
void space_free(Space *space);

void space_claim(Space *space, Box box, Use use);
void space_claim_line(Space *space, Point from, Point to, double width, Use use);
void space_claim_trail(Space *space, const Trail *trail, double width, Use use);

/* The mean use under the box, and 1 more if it straddles an edge; infinite if it would cover ink or leave the
 * bounds. */
double space_cost(const Space *space, Box box);

bool space_has(const Space *space, Box box, Use use);

/* In ems: how much ink a line from the anchor to the label would run over. */
double space_ink_between(const Space *space, Box anchor, Box label);

/* Finds the best free place for a box of the size of *label near the anchor, and moves *label there.
 * A label that is `plated` anyway keeps close, and minds only covering a region. */
bool space_find_beside(const Space *space, Box anchor, bool plated, Box *label);
