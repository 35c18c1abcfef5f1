/* The grammar of `minimize`. */
#pragma once

#include "logic/hyper/parser.h"

/* NULL, with nothing taken, if the next word is not `minimize`. */
const Syntax *parse_objectives(Parser *parser);

#define NO_WEIGHTS                                                                                           \
    "an objective has no weights; repeat the term, as in 'total(e) + total(e)', or give the model a cost "   \
    "that has them"
