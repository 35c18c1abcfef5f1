/* Separation of a residual into one factor for each of some traces. A factor reads no other of them, so that
 * their states need not be combined. */
#pragma once

#include "engine/progression/residual.h"

typedef enum Junction { JUNCTION_AND, JUNCTION_OR } Junction;

/* Gives a factor for each of the frames, such that on any runs their junction is done when the residual is.
 * False if it finds none. */
bool residual_separate(Residuals *store, Residual residual, const Frame *frames, size_t count,
                       Junction junction, Residual *factors);
