/* What is known about each component, and the lemmas that are guessed from it.
 *
 * A guess never contradicts the component: it accepts only what was seen of it, and refuses only what the
 * component cannot do. It speaks of as few actions as possible. At worst it becomes the component's own
 * behaviour on its whole interface, so learning always ends. */
#pragma once

#include "engine/assume/proof.h"

typedef struct Learner Learner;

/* Borrows the proof, and learns nothing about a component that has a given lemma. */
Learner *learner_new(Proof *proof);
void learner_free(Learner *learner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Learner, learner_free)

/* Changes the lemmas so that `broken` no longer refutes `lemma`, which may be freed. That fails only for the
 * goal or a given lemma, where every component that is open to learning can follow the schedule. */
bool learner_learn(Learner *learner, Lemma *lemma, const Schedule *broken);
/* For when the proof's allowance is spent, on guesses that lean on each other and are checked again at each
 * change. From now on a component's exact behaviour, which leans on nothing, is taken wherever it is small.
 */
void learner_economise(Learner *learner);
/* The first component that cannot follow the schedule, or LTS_NONE. */
uint32_t learner_objector(const Learner *learner, const Schedule *schedule);
