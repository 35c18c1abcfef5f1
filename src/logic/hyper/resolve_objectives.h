/* From the syntax of `minimize` to objectives, which are never negative and cannot overflow. */
#pragma once

#include "logic/hyper/resolver.h"

/* After the body. */
void resolve_objectives(Resolver *resolver);
