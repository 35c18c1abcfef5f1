/* A proof that no run gives away `once(s)`, `initially(s)` or a disjunction of such facts.
 *
 * An alibi that is where the real robot is can copy it until that next meets s. So only two kinds of path
 * need companions: those within some radius of s, and those that no alibi has joined yet, or joined again. A
 * path enters the radius with itself as its one companion. Each state keeps what the companions of its visits
 * have in common, as in simulation.h, and it is proved if none is left without any. If one is, the alibis may
 * need to start their detour sooner, and the radius grows. Small sets are expanded first, since they are the
 * likeliest to last. */
#pragma once

#include "engine/search/two_way/companions.h"

typedef struct LocalSimulation LocalSimulation;

/* For knowledge that lasts (lasting_fact.h). It lives as long as the arena. */
LocalSimulation *local_simulation_new(Arena *arena, const Machine *world, const Knowledge *knowledge,
                                      Work *work);
/* Whether it is proved. If the work is exhausted, another call goes on. */
bool local_simulation_run(LocalSimulation *simulation);
