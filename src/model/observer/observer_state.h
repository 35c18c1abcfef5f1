/* The states of an observer, which automaton.h describes. */
#pragma once

#include <stdint.h>

enum { NOT_KNOWN = -1 };

/* It is what the observer remembers before it reads the step from some real state, and has a meaning only
 * beside that state. Equal numbers have equal futures. */
typedef uint32_t ObserverState;
#define NO_OBSERVER_STATE UINT32_MAX

typedef struct ObserverAutomaton ObserverAutomaton;
