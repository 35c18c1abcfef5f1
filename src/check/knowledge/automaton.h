/* One `knows` as a deterministic automaton that reads the real run. It is built as far as it is read. */
#pragma once

#include "check/allowance.h"

typedef uint32_t KnowledgeState;
enum { KNOWLEDGE_START }; /* before the first step */

typedef struct KnowledgeAutomaton KnowledgeAutomaton;

/* It lives as long as the arena. Once the allowance is spent, every answer is void. */
KnowledgeAutomaton *knowledge_automaton_new(Arena *arena, const Machine *world, const Knowledge *knowledge,
                                            Allowance *allowance);
/* `step` is the next of a run of the world. */
KnowledgeState knowledge_automaton_step(KnowledgeAutomaton *automaton, KnowledgeState state, Step step);
/* The value of the `knows` at the step that led to this state. */
bool knowledge_automaton_accepts(const KnowledgeAutomaton *automaton, KnowledgeState state);

/* The memory that it has taken since it last forgot anything. */
size_t knowledge_automaton_bytes(const KnowledgeAutomaton *automaton);
/* Forgets every other state. Returns the new number of this one. */
KnowledgeState knowledge_automaton_keep_only(KnowledgeAutomaton *automaton, KnowledgeState state);
