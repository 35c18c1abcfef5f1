/* The tuples of states that a search has reached, numbered in the order of their arrival. */
#pragma once

#include "base/budget.h"
#include "model/machine.h"

#define NO_TUPLE UINT32_MAX

typedef struct Tuples Tuples;

/* NULL if a tuple does not fit in 64 bits. Borrows the machines. */
Tuples *tuples_new(const Machine *const *machines, size_t width);
void tuples_free(Tuples *tuples);

/* Adds the states that the steps lead to, unless they are there. False if there is no room. */
bool tuples_add(Tuples *tuples, const Step *steps, uint32_t parent, Budget *budget);
size_t tuples_count(const Tuples *tuples);
void tuples_get(const Tuples *tuples, uint32_t index, State *states);
uint32_t tuples_parent(const Tuples *tuples, uint32_t index);
