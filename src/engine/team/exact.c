#include "engine/team/exact.h"

#include "engine/team/clauses.h"

enum {
    TICKS_PER_POSE = 200, /* roughly, to encode it and solve for it */
    FEW_POSES = 1500,     /* so many cost less than another round would */
    REPAIR_SHARE = 40,
};

typedef struct Core {
    Repair *repair;
    Clauses *clauses;
    bool *considered; /* by crew: it is in the core, or too large */
    size_t size, poses, most_poses;
} Core;

/* Doubles the core. False if nobody could join. */
static bool widen(Core *core, Ticks limit) {
    Team *team = core->repair->team;
    const size_t before = core->size;
    while ((core->size < MAX(2 * before, 2) || core->poses < FEW_POSES) && !work_past(team->work, limit)) {
        Crew *crew = team_next_quarreller(team, core->considered);
        if (!crew) break;
        core->considered[crew->id] = true;
        crew_drop_appointments(crew);
        Diagram *diagram = diagram_new(team, crew, core->most_poses - core->poses);
        if (!diagram) continue;
        core->poses += diagram->poses.count;
        core->size++;
        core->repair->frozen[crew->id] = core->repair->rerouted[crew->id] = true;
        clauses_add(core->clauses, diagram);
    }
    return core->size > before;
}

Outcome exact_decide(Repair *repair, Smt *smt, Ticks allowance) {
    Team *team = repair->team;
    const Ticks limit = team->work->spent + allowance;
    g_autoptr(Clauses) clauses = clauses_new(team, smt);
    g_autofree bool *considered = g_new0(bool, team->crews->len);
    Core core = {repair, clauses, considered, .most_poses = allowance / TICKS_PER_POSE};
    while (widen(&core, limit)) {
        const Outcome outcome = clauses_solve(clauses, repair->traffic, limit);
        if (outcome != OUTCOME_SOLVED) return outcome;
        for (size_t id = 0; id < team->crews->len; id++)
            if (repair->frozen[id]) repair_review(repair, team_crew(team, id));
        if (repair_resolve(repair, MIN(allowance / REPAIR_SHARE, core.poses * TICKS_PER_POSE / 4)))
            return OUTCOME_SOLVED;
    }
    return OUTCOME_UNDECIDED;
}
