/* An entry of a saved result's `beliefs`. */
#pragma once

#include "report/member_read.h"

/* Adds it to the reader's result, whose traces have been read. */
void belief_read(ResultReader *reader, const Node *object);
