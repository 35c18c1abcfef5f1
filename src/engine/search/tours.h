/* A trace with several errands must run them in some order, which takes longer than any one of them. */
#pragma once

#include "engine/search/ways.h"

/* Adds the way, or in its place at most `room` ways that each say which errands come first. Every field of
 * the way is surveyed. */
void tours_add(Atlas *atlas, Drafts *drafts, const Draft *draft, size_t room);
