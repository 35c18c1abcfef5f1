/* The grammar of `minimize`. */
#pragma once

#include "logic/hyper/parser.h"

/* NULL, with nothing taken, if the next word is not `minimize`. */
const Syntax *parse_objectives(Parser *parser);
