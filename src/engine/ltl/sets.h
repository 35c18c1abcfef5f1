/* Small sets of numbers, each kept once and known by a number. Number 0 is the
 * empty set. */
#pragma once

#include "base/interner.h"

#include <stdbool.h>

enum { SETS_EMPTY = 0 };

typedef struct Sets Sets;

Sets *sets_new(void);
void sets_free(Sets *sets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sets, sets_free)

/* `members` must be sorted, without repeats. */
uint32_t sets_of(Sets *sets, const uint32_t *members, uint32_t count);
const Sequence *sets_members(const Sets *sets, uint32_t set);
uint32_t sets_union(Sets *sets, uint32_t a, uint32_t b);
uint32_t sets_intersection(Sets *sets, uint32_t a, uint32_t b);
bool sets_subset(const Sets *sets, uint32_t part, uint32_t whole);
