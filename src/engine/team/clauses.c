#include "engine/team/clauses.h"

enum { TICKS_PER_CLAUSE = 60, TICKS_PER_MODEL_POSE = 5 };

typedef struct Encoded {
    Diagram *diagram;
    Z3_ast *poses; /* NULL where not alive */
} Encoded;

/* A pose that takes a place, or two in a row that take a passage. */
typedef struct Claim {
    Frame frame;
    Z3_ast from, to; /* `to` is NULL for a place */
} Claim;

/* A place or a passage at one time. */
typedef struct Spot {
    GArray *claims; /* those of one trace are in a row */
    size_t guarded; /* so many of them are kept from each other */
} Spot;

struct Clauses {
    Team *team;
    Smt *smt;
    Z3_solver solver;
    int variables;
    GArray *encoded;
    bool *added; /* by crew */
    Interner spot_ids;
    GArray *spots;
};

Clauses *clauses_new(Team *team, Smt *smt) {
    Clauses *clauses = g_new(Clauses, 1);
    *clauses = (Clauses){team,
                         smt,
                         Z3_mk_solver_for_logic(smt->z3, Z3_mk_string_symbol(smt->z3, "QF_FD")),
                         .encoded = g_array_new(false, false, sizeof(Encoded)),
                         .added = g_new0(bool, team->crews->len),
                         .spots = g_array_new(false, false, sizeof(Spot))};
    Z3_solver_inc_ref(smt->z3, clauses->solver);
    interner_init(&clauses->spot_ids);
    return clauses;
}

void clauses_free(Clauses *clauses) {
    Z3_solver_dec_ref(clauses->smt->z3, clauses->solver);
    for (size_t i = 0; i < clauses->encoded->len; i++) {
        diagram_free(g_array_index(clauses->encoded, Encoded, i).diagram);
        g_free(g_array_index(clauses->encoded, Encoded, i).poses);
    }
    for (size_t i = 0; i < clauses->spots->len; i++)
        g_array_unref(g_array_index(clauses->spots, Spot, i).claims);
    g_array_unref(clauses->encoded);
    g_array_unref(clauses->spots);
    interner_clear(&clauses->spot_ids);
    g_free(clauses->added);
    g_free(clauses);
}

static Z3_ast new_variable(Clauses *clauses) {
    Z3_context z3 = clauses->smt->z3;
    return Z3_mk_const(z3, Z3_mk_int_symbol(z3, clauses->variables++), Z3_mk_bool_sort(z3));
}

/* Asserts that one of the literals holds, and empties the array. */
static void require(Clauses *clauses, GPtrArray *literals) {
    Z3_context z3 = clauses->smt->z3;
    if (!budget_stopped(clauses->smt->budget))
        Z3_solver_assert(z3, clauses->solver,
                         literals->len ? Z3_mk_or(z3, literals->len, (Z3_ast *)literals->pdata)
                                       : Z3_mk_false(z3));
    g_ptr_array_set_size(literals, 0);
    clauses->team->work->spent += TICKS_PER_CLAUSE;
}

static Spot *spot_at(Clauses *clauses, Time time, MarkKind kind, Value value) {
    const uint32_t key[] = {(uint32_t)time, kind, (uint32_t)value, (uint32_t)(value >> 32)};
    const uint32_t id = interner_add(&clauses->spot_ids, key, G_N_ELEMENTS(key));
    if (id == clauses->spots->len)
        g_array_append_val(clauses->spots, ((Spot){g_array_new(false, false, sizeof(Claim)), 0}));
    return &g_array_index(clauses->spots, Spot, id);
}

static void file_claims(Clauses *clauses, const Encoded *encoded, size_t member) {
    const Diagram *diagram = encoded->diagram;
    const Frame frame = diagram->crew->frames[member];
    for (uint32_t id = 0; id < diagram->poses.count; id++) {
        const Time time = pose_numbered(&diagram->poses, id)->time;
        bool placed = false;
        for (const Arc *arc = diagram_arcs(diagram, id); arc < diagram_arcs(diagram, id + 1); arc++) {
            if (!diagram->alive[arc->to]) continue;
            const Step step = diagram_step(diagram, id, arc, member);
            const Mark mark = mark_of(team_machine(clauses->team, frame), step);
            const Claim place = {frame, encoded->poses[id], NULL},
                        passage = {frame, place.from, encoded->poses[arc->to]};
            if (!placed)
                g_array_append_val(spot_at(clauses, time, MARK_PLACE, mark.of[MARK_PLACE])->claims, place);
            if (step.state != step.to)
                g_array_append_val(spot_at(clauses, time, MARK_PASSAGE, mark.of[MARK_PASSAGE])->claims,
                                   passage);
            placed = true;
        }
    }
}

void clauses_add(Clauses *clauses, Diagram *diagram) {
    const Encoded encoded = {diagram, g_new0(Z3_ast, diagram->poses.count)};
    g_array_append_val(clauses->encoded, encoded);
    clauses->added[diagram->crew->id] = true;
    g_autoptr(GPtrArray) literals = g_ptr_array_new();
    for (uint32_t id = diagram->poses.count; id--;) {
        if (budget_stopped(clauses->smt->budget)) return;
        if (!diagram->alive[id]) continue;
        encoded.poses[id] = new_variable(clauses);
        for (const Arc *arc = diagram_arcs(diagram, id); arc < diagram_arcs(diagram, id + 1); arc++)
            if (diagram->alive[arc->to]) g_ptr_array_add(literals, encoded.poses[arc->to]);
        if (!literals->len) continue;
        g_ptr_array_add(literals, Z3_mk_not(clauses->smt->z3, encoded.poses[id]));
        require(clauses, literals);
    }
    for (uint32_t id = 0; id < diagram->start_count; id++)
        if (diagram->alive[id]) g_ptr_array_add(literals, encoded.poses[id]);
    require(clauses, literals);
    for (size_t member = 0; member < diagram->crew->size; member++) file_claims(clauses, &encoded, member);
}

static void deny(const Clauses *clauses, Claim claim, GPtrArray *literals) {
    g_ptr_array_add(literals, Z3_mk_not(clauses->smt->z3, claim.from));
    if (claim.to) g_ptr_array_add(literals, Z3_mk_not(clauses->smt->z3, claim.to));
}

/* Replaces each trace's unguarded claims, if they are several, by one that they all imply. */
static void merge_claims(Clauses *clauses, Spot *spot) {
    g_autoptr(GPtrArray) literals = g_ptr_array_new();
    Claim *claims = (void *)spot->claims->data;
    size_t kept = spot->guarded;
    for (size_t first = kept, end; first < spot->claims->len; first = end) {
        for (end = first + 1; end < spot->claims->len && claims[end].frame == claims[first].frame;) end++;
        const Claim merged =
            end - first > 1 ? (Claim){claims[first].frame, new_variable(clauses), NULL} : claims[first];
        for (size_t i = first; i < end && end - first > 1; i++) {
            deny(clauses, claims[i], literals);
            g_ptr_array_add(literals, merged.from);
            require(clauses, literals);
        }
        claims[kept++] = merged;
    }
    g_array_set_size(spot->claims, kept);
}

static void guard_spot(Clauses *clauses, Time time, MarkKind kind, Value value) {
    Spot *spot = spot_at(clauses, time, kind, value);
    merge_claims(clauses, spot);
    g_autoptr(GPtrArray) literals = g_ptr_array_new();
    const Claim *claims = (void *)spot->claims->data;
    for (; spot->guarded < spot->claims->len; spot->guarded++)
        for (size_t i = 0; i < spot->guarded; i++) {
            if (!rules_separate(clauses->team->rules, kind, claims[i].frame, claims[spot->guarded].frame,
                                time))
                continue;
            deny(clauses, claims[i], literals);
            deny(clauses, claims[spot->guarded], literals);
            require(clauses, literals);
        }
}

static bool is_true(const Clauses *clauses, Z3_model model, Z3_ast pose) {
    Z3_context z3 = clauses->smt->z3;
    Z3_ast value =
        pose ? Z3_model_get_const_interp(z3, model, Z3_get_app_decl(z3, Z3_to_app(z3, pose))) : NULL;
    return pose && (!value || Z3_get_bool_value(z3, value) == Z3_L_TRUE);
}

static void read_route(const Clauses *clauses, const Encoded *encoded, Z3_model model, Traffic *traffic) {
    const Diagram *diagram = encoded->diagram;
    const Crew *crew = diagram->crew;
    uint32_t id = 0;
    while (id + 1 < diagram->start_count && !is_true(clauses, model, encoded->poses[id])) id++;
    traffic_unlist(traffic, crew);
    for (Time time = 0; diagram_arcs(diagram, id) < diagram_arcs(diagram, id + 1); time++) {
        const Arc *arc = diagram_arcs(diagram, id);
        while (arc + 1 < diagram_arcs(diagram, id + 1) && !is_true(clauses, model, encoded->poses[arc->to]))
            arc++;
        for (size_t member = 0; member < crew->size; member++)
            traffic_route(traffic, crew->frames[member])[time] = diagram_step(diagram, id, arc, member);
        id = arc->to;
    }
    traffic_list(traffic, crew);
}

/* Guards the spots where the added crews clash with each other. False if there are none. */
static bool guard_clashes(Clauses *clauses, const Traffic *traffic) {
    g_autoptr(GArray) clashes = g_array_new(false, false, sizeof(Clash));
    bool any = false;
    for (size_t i = 0; i < clauses->encoded->len; i++) {
        traffic_clashes(traffic, g_array_index(clauses->encoded, Encoded, i).diagram->crew, clashes);
        for (size_t j = 0; j < clashes->len; j++) {
            const Clash clash = g_array_index(clashes, Clash, j);
            if (!clauses->added[clauses->team->crew_of[clash.other]->id]) continue;
            guard_spot(clauses, clash.time, clash.kind, clash.value);
            any = true;
        }
    }
    return any;
}

static Z3_lbool check(Clauses *clauses, Ticks limit) {
    Work *work = clauses->team->work;
    Smt *smt = clauses->smt;
    if (work_past(work, limit)) return Z3_L_UNDEF;
    smt->effort = 0;
    smt->most_effort = (MIN(limit, work->most) - work->spent) / TICKS_PER_EFFORT + 1;
    const Z3_lbool answer = smt_check(smt, clauses->solver, NULL, 0);
    work->spent += smt->effort * TICKS_PER_EFFORT + (Ticks)clauses->variables * TICKS_PER_MODEL_POSE;
    return answer;
}

Outcome clauses_solve(Clauses *clauses, Traffic *traffic, Ticks limit) {
    Z3_context z3 = clauses->smt->z3;
    do {
        const Z3_lbool answer = check(clauses, limit);
        Z3_model model = answer == Z3_L_TRUE ? Z3_solver_get_model(z3, clauses->solver) : NULL;
        if (!model) return answer == Z3_L_FALSE ? OUTCOME_REFUTED : OUTCOME_UNDECIDED;
        Z3_model_inc_ref(z3, model);
        for (size_t i = 0; i < clauses->encoded->len; i++)
            read_route(clauses, &g_array_index(clauses->encoded, Encoded, i), model, traffic);
        Z3_model_dec_ref(z3, model);
    } while (guard_clashes(clauses, traffic));
    return OUTCOME_SOLVED;
}
