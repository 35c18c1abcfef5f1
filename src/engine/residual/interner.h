/* Moved; include "base/interner.h". */
#pragma once

#include "base/interner.h"
