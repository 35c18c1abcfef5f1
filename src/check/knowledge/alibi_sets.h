/* Sets of runs that look like the real one so far. A set keeps only what matters for the future: the state
 * that each run has come to, and its past. Equal sets have equal numbers. */
#pragma once

#include "check/knowledge/alibi_image.h"

typedef uint32_t AlibiSet;
enum { NO_ALIBIS };

typedef struct AlibiSets AlibiSets;

/* They live as long as the arena. Once the allowance is spent, every answer is void. */
AlibiSets *alibi_sets_new(Arena *arena, const Machine *world, AlibiImage *image, Allowance *allowance);
/* Every run, before its first step. */
AlibiSet alibis_at_start(AlibiSets *sets);
/* After one step that shows `seen` and passes the filter. */
AlibiSet alibis_after_step(AlibiSets *sets, AlibiSet set, Observation seen, FactFilter filter);
/* After one or more steps that all show `seen`, one of which passes the filter. */
AlibiSet alibis_after_stretch(AlibiSets *sets, AlibiSet set, Observation seen, FactFilter filter);

bool alibis_include(const AlibiSets *sets, AlibiSet set, PastValues past, State state);
bool alibis_within(const AlibiSets *sets, AlibiSet part, AlibiSet whole);

/* What has been stored since the last call of the next function. */
size_t alibi_sets_bytes(const AlibiSets *sets);
/* Frees all the sets but those in `kept`, which get new numbers. */
void alibi_sets_keep_only(AlibiSets *sets, AlibiSet *const *kept, size_t count);
