/* The part of a zone that meets a condition, as a union of zones. */
#pragma once

#include "engine/invariant/difference.h"

/* Gets each zone, which it may not keep. Returns false to end the search. */
typedef bool ImageVisitor(void *context, const Box *box);

typedef struct ImageSearch {
    ImageVisitor *found;
    void *context;
    uint64_t work, most_work; /* roughly, bounds that were looked at */
    const Budget *budget;
} ImageSearch;

/* Spoils the box. False if the search was ended, by `found`, the budget or the limit on its work. */
bool image_search(ImageSearch *search, Box *box, const Condition *condition);
