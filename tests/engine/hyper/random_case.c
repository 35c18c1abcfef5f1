#include "engine/hyper/random_case.h"

#include "model/random_robot.h"
#include "model/robot_machine.h"
#include <string.h>

enum { MOST_SIDE = 9, MOST_TRACES = 3 };

typedef struct Writer {
    GRand *random;
    GString *out;
    bool on_grid, has_agents, timed, has_observers, has_costs, has_robots;
    int width, height, trace_count, leading_count;
    char cells[MOST_SIDE][MOST_SIDE + 1];
} Writer;

static int between(Writer *writer, int low, int high) {
    return g_rand_int_range(writer->random, low, high + 1);
}
static bool chance(Writer *writer, int percent) { return between(writer, 0, 99) < percent; }
#define PICK(writer, options) ((options)[between(writer, 0, G_N_ELEMENTS(options) - 1)])

/* Adds from one to `most` free cells as a YAML list. */
static void write_cells(Writer *writer, const char *key, int most) {
    g_string_append_printf(writer->out, "%s: [", key);
    for (int left = between(writer, 1, most); left;) {
        const int x = between(writer, 0, writer->width - 1), y = between(writer, 0, writer->height - 1);
        if (writer->cells[y][x] != '#')
            g_string_append_printf(writer->out, "[%d, %d]%s", x, y, --left ? ", " : "]\n");
    }
}

static void write_motion(Writer *writer, const char *indent) {
    static const char *const moves[] = {"eight",
                                        "[up, right]",
                                        "[right, down, stay]",
                                        "[left, right, stay]",
                                        "[left, right, up-left, down-right]",
                                        "[up, down, left, right]"};
    const bool is_turning = writer->has_robots && chance(writer, 30);
    if (is_turning || chance(writer, 35))
        g_string_append_printf(writer->out, "%smoves: %s\n", indent,
                               is_turning ? "turning" : PICK(writer, moves));
    else if (writer->has_robots)
        g_string_append_printf(writer->out, "%smoves: four\n", indent);
    if (writer->has_robots) write_random_robot(writer->random, is_turning, indent, writer->out);
    if (chance(writer, 25))
        g_string_append_printf(writer->out, "%sblocked: %s\n", indent, chance(writer, 50) ? "stay" : "crash");
}

static void write_costs(Writer *writer) {
    static const char *const conditions[] = {
        "action != \"stay\"", "action != \"stay\"", "!p", "q", "x = 1", "y = 0 & action = \"right\"", "true"};
    g_string_append(writer->out, "costs:\n  effort:\n");
    for (int left = between(writer, 1, 3); left; left--) {
        const char *when = PICK(writer, conditions);
        g_string_append_printf(writer->out, "    - {when: '%s', add: %d}\n", when, between(writer, 1, 5));
    }
}

static void write_grid(Writer *writer, int side) {
    GString *out = writer->out;
    writer->width = between(writer, MAX(side - 2, 2), side);
    writer->height = between(writer, MAX(side - 3, 2), side);
    g_string_append_printf(out, "size: [%d, %d]\nobstacles: [", writer->width, writer->height);
    for (int left = between(writer, 0, writer->width * writer->height / 4); left; left--) {
        const int x = between(writer, 0, writer->width - 1), y = between(writer, 0, writer->height - 1);
        writer->cells[y][x] = '#';
        g_string_append_printf(out, "[%d, %d]%s", x, y, left > 1 ? ", " : "");
    }
    g_string_append(out, chance(writer, 30) ? "]\norigin: bottom-left\n" : "]\n");
    write_cells(writer, "initial", 3);
    write_cells(writer, "regions:\n  p", side);
    write_cells(writer, "  q", 2);
    if (chance(writer, 40))
        g_string_append(out, "observe:\n  cam: y\n");
    else
        write_cells(writer, "observe:\n  cam:\n    zone", 2 * side);
    if (strstr(out->str, "zone")) write_cells(writer, "    wide", 3 * side);
    write_motion(writer, "");
    if (writer->has_costs && !writer->has_robots) write_costs(writer);
    for (int agent = 0; writer->has_agents && agent < writer->trace_count; agent++) {
        g_string_append_printf(out, "%s  %c:\n", agent ? "" : "agents:\n", 'a' + agent);
        write_cells(writer, "    initial", chance(writer, 80) ? 1 : 2);
        write_cells(writer, "    regions:\n      goal", 2);
        if (chance(writer, 30)) write_motion(writer, "    ");
    }
}

static void write_graph(Writer *writer, int size) {
    GString *out = writer->out;
    g_string_append(out, "states:\n");
    for (int state = 0; state < size; state++) {
        const bool p = chance(writer, 50), q = chance(writer, 40);
        g_string_append_printf(out, "  n%d: {p: %s, q: %s, cam: %d}\n", state, p ? "true" : "false",
                               q ? "true" : "false", between(writer, 0, 1 + size / 6));
    }
    g_string_append_printf(out, "initial: [n0%s]\nedges:\n", chance(writer, 60) ? ", n1" : "");
    for (int state = 0; state < size; state++) {
        const int first = between(writer, 0, size - 1),
                  count = state && chance(writer, 12) ? 0 : between(writer, 1, 2 + size / 8);
        for (int i = 0; i < count; i++) {
            const char *action = !state && !i ? "go" : chance(writer, 50) ? "go" : "hop";
            g_string_append_printf(out, "  - {from: n%d, to: n%d, action: %s%s", state, (first + i) % size,
                                   action, chance(writer, 12) ? ", duration: 2" : "");
            if (writer->has_costs)
                g_string_append_printf(out, ", costs: {effort: %d}", between(writer, 0, 4));
            g_string_append(out, "}\n");
        }
    }
}

/* Formulas are written from patterns. $a and $b are traces, different if there are two; $e is = or !=; $i is
 * an atom and $s a state formula; $f is a formula within the time bound and $g one within half of it. $T is
 * the bound, $H its half, $d a short duration and $w a window. $k is a `knows`, $v a view, $F a fact and $j
 * an atom of one. */
static void expand(Writer *writer, const char *pattern, int bound, int depth);

static void write_knows(Writer *writer) {
    static const char *const views[] = {"cam_$a",      "cam_$a",        "cam_$a",
                                        "action_$a",   "cam_$a & q_$a", "cam_$a & action_$a",
                                        "p_$a | q_$a", "pos_$a"};
    static const char *const of_grid[] = {"x_$a", "x_$a > 0 & cam_$a", "action_$a = \"right\" & y_$a"};
    static const char *const look_backs[] = {"", "", "", ", 1", ", 2", ", 4", ", ever", ", ever"};
    const bool is_clockless = chance(writer, 30);
    g_string_append(writer->out, is_clockless ? "knows(changes(" : "knows(");
    static const char *const of_robots[] = {"fuel_$a", "key_$a & cam_$a", "effort_$a"};
    expand(writer,
           writer->has_robots && chance(writer, 20) ? PICK(writer, of_robots)
           : writer->on_grid && chance(writer, 15)  ? PICK(writer, of_grid)
                                                    : PICK(writer, views),
           0, 0);
    expand(writer, is_clockless ? "), $F" : ", $F", 0, 0);
    g_string_append_printf(writer->out, "%s)", PICK(writer, look_backs));
}

static void write_fact(Writer *writer) {
    static const char *const facts[] = {"$j",
                                        "$j",
                                        "$j",
                                        "once($j)",
                                        "once($j)",
                                        "initially($j)",
                                        "$j | $j",
                                        "!once($j)",
                                        "once($j & once($j))",
                                        "initially($j) | once($j)",
                                        "$j <-> initially($j)",
                                        "once($j) & $j"};
    expand(writer, PICK(writer, facts), 0, 0);
}

static void write_fact_atom(Writer *writer) {
    static const char *const anywhere[] = {"p", "p", "q", "!p", "!q", "initial"};
    static const char *const of_grid[] = {"action $e \"right\"", "x > 0", "!crashed", "y < 1"};
    static const char *const of_graph[] = {"action $e \"go\"", "pos $e \"n1\""};
    static const char *const of_robots[] = {"key", "fuel < 2", "effort > 0"};
    const char *pattern = writer->has_robots && chance(writer, 25)   ? PICK(writer, of_robots)
                          : writer->has_agents && chance(writer, 25) ? "goal"
                          : chance(writer, 70)                       ? PICK(writer, anywhere)
                          : writer->on_grid                          ? PICK(writer, of_grid)
                                                                     : PICK(writer, of_graph);
    expand(writer, pattern, 0, 0);
}

static void write_atom(Writer *writer) {
    if (writer->has_observers && chance(writer, 35)) {
        expand(writer, chance(writer, 50) ? "$k" : "!$k", 0, 0);
        return;
    }
    static const char *const of_robots[] = {"key_$a",
                                            "!key_$a",
                                            "fuel_$a > 0",
                                            "fuel_$a < 2",
                                            "fuel_$a $e fuel_$b",
                                            "key_$a $e key_$b",
                                            "effort_$a = 0",
                                            "effort_$a $e effort_$b",
                                            "action_$a $e \"use\""};
    if (writer->has_robots && chance(writer, 15)) {
        expand(writer, PICK(writer, of_robots), 0, 0);
        return;
    }
    static const char *const alone[] = {"p_$a", "q_$a", "!p_$a", "!q_$a", "p_$a", "q_$a", "initial_$a"};
    static const char *const paired[] = {"pos_$a $e pos_$b", "action_$a $e action_$b", "cam_$a $e cam_$b",
                                         "p_$a $e p_$b"};
    static const char *const of_grid[] = {
        "action_$a $e \"right\"", "x_$a + 1 > y_$b", "dist($a, $b) <= 1", "crashed_$a",
        "x_$a - x_$b $e y_$a",    "y_$a < 1",        "dist($a, $b) $e 2"};
    static const char *const of_graph[] = {"action_$a $e \"go\"", "cam_$a < cam_$b", "pos_$a $e \"n1\"",
                                           "cam_$a + cam_$b = 1"};
    if (writer->has_costs && chance(writer, 8)) {
        expand(writer, "effort_$a < 3", 0, 0);
        return;
    }
    const bool several = writer->trace_count > 1;
    const char *pattern = several && !writer->timed && chance(writer, 6) ? "apart($a, $b)"
                          : several && chance(writer, 35)                ? PICK(writer, paired)
                          : writer->has_agents && chance(writer, 25)     ? "goal_$a"
                          : chance(writer, 75)                           ? PICK(writer, alone)
                          : writer->on_grid                              ? PICK(writer, of_grid)
                                                                         : PICK(writer, of_graph);
    expand(writer, pattern, 0, 0);
}

static void write_formula(Writer *writer, int bound, int depth) {
    static const char *const leaves[] = {"$s", "H^$d $s", "[$s]^$w", "[$s]^[0,$T]", "[H^$d $s]^$w"};
    static const char *const operators[] = {
        "[$f]^$w", "[$g]^$w",      "[$g]^[0,$T]", "$g * $g",     "$g * $g", "$f & $f",
        "$f & $f", "$f | $f",      "$f -> $f",    "$f <-> $f",   "!$f",     "$f by $f",
        "H^$d $g", "$f before $f", "$f while $s", "$f while $s", "$s & $f", "$s -> $f"};
    g_string_append_c(writer->out, '(');
    expand(writer, depth > 0 && bound > 0 ? PICK(writer, operators) : PICK(writer, leaves), bound, depth - 1);
    g_string_append_c(writer->out, ')');
}

static void write_window(Writer *writer, int bound) {
    const int high = between(writer, (bound + 1) / 2, bound);
    g_string_append_printf(writer->out, "[%d,%d]", chance(writer, 60) ? 0 : between(writer, 0, high), high);
}

static void expand(Writer *writer, const char *pattern, int bound, int depth) {
    static const char *const states[] = {"($i)",      "($i)",      "($i)",       "($i)",       "($i)",
                                         "($i & $i)", "($i | $i)", "($i -> $i)", "($i <-> $i)"};
    const int a = between(writer, 0, writer->trace_count - 1);
    const int b = (a + between(writer, 1, MAX(writer->trace_count - 1, 1))) % writer->trace_count;
    const int half = MAX(bound - 1, 0) / 2;
    for (GString *out = writer->out; *pattern; pattern++) {
        switch (*pattern == '$' ? *++pattern : 0) {
        case 'a': g_string_append_c(out, 'a' + a); break;
        case 'b': g_string_append_c(out, 'a' + b); break;
        case 'e': g_string_append(out, chance(writer, 60) ? "=" : "!="); break;
        case 'i': write_atom(writer); break;
        case 'k': write_knows(writer); break;
        case 'F': write_fact(writer); break;
        case 'j': write_fact_atom(writer); break;
        case 's': expand(writer, PICK(writer, states), 0, 0); break;
        case 'f': write_formula(writer, bound, depth); break;
        case 'g': write_formula(writer, half, depth); break;
        case 'T': g_string_append_printf(out, "%d", bound); break;
        case 'H': g_string_append_printf(out, "%d", half); break;
        case 'd': g_string_append_printf(out, "%d", between(writer, 0, MIN((bound + 1) / 2, 3))); break;
        case 'w': write_window(writer, bound); break;
        default: g_string_append_c(out, *pattern);
        }
    }
}

/* What people ask, which is also what the engines have rules for. */
static const char *motif(Writer *writer) {
    static const char *const missions[] = {
        "[H^$d p_$a]^[0,$H] * [q_$a]^[$d,$T] while $s",
        "[p_$a]^[0,$H] * [q_$a]^[0,$H] by [p_$b]^[0,$H] * [q_$b]^[0,$H]",
        "[action_$a != action_$b]^[0,$T] | [H^$d q_$b]^[0,$T]",
        "[action_$a != action_$b]^[0,$T] | $f",
        "pos_$a != pos_$b | [action_$a != action_$b * [action_$a != action_$b]^$w]^[0,$T] | [p_$b]^[0,$T]",
        "pos_$a != pos_$b & [p_$a]^[0,$T] & [p_$b]^$w while action_$a = action_$b",
        "[p_$a & q_$b]^$w while cam_$a = cam_$b",
        "$s -> $s & H^$T cam_$a = cam_$b",
        "H^$T cam_$a = cam_$b & [$s]^$w",
        "H^$T action_$a = action_$b -> H^$T cam_$a = cam_$b",
        "H^$H (p_$a -> [q_$b]^[0,$H])",
        "[$s]^[0,$H] * $s * $g",
        "[$s * [$s]^[1,1]]^[0,$T]",
    };
    static const char *const teams[] = {
        "[all r: goal_r]^[0,$T] while apart(agents)",
        "(all r: [goal_r]^[0,$T]) while apart(agents)",
        "(all r: ([p_r]^[0,$H] * [H^$d goal_r]^[0,$T])) while apart(agents) & $s",
        "[any r: goal_r]^$w & $f while apart(agents)",
        "([q_$a]^[0,$T] before [goal_$b]^[0,$T]) & [all r: goal_r]^$w while apart(agents)",
    };
    static const char *const secrets[] = {
        "[q_$a]^[0,$T] while !$k",
        "[p_$a]^[0,$H] * [q_$a]^[0,$H] while !$k",
        "[H^$d p_$a]^[0,$H] * [q_$a]^[0,$H] while !$k & !$k",
        "[p_$a]^[0,$T] & [$k]^[0,$T] while !$k",
        "H^$T !$k",
        "[$k]^$w",
        "H^$T ($k -> $i)",
        "[q_$a]^[0,$T] & H^$T !$k",
        "([p_$a]^[0,$T] while !$k) by ([p_$b]^[0,$T] while !$k)",
    };
    if (writer->has_observers && chance(writer, 70)) return PICK(writer, secrets);
    return writer->has_agents && !writer->timed && chance(writer, 70) ? PICK(writer, teams)
                                                                      : PICK(writer, missions);
}

static void write_prefix(Writer *writer) {
    static const char *const quantifiers[] = {"exists", "forall"};
    if (writer->has_agents)
        g_string_append(writer->out,
                        chance(writer, 85) || writer->has_costs ? "exists agents. " : "forall agents. ");
    for (int trace = 0; !writer->has_agents && trace < writer->trace_count; trace++) {
        const char *quantifier = trace < writer->leading_count ? "exists" : PICK(writer, quantifiers);
        g_string_append_printf(writer->out, "%s %c", quantifier, 'a' + trace);
        const bool varied = writer->on_grid && chance(writer, 20);
        g_string_append(writer->out, !varied ? ". " : chance(writer, 50) ? " in crash. " : " in bump. ");
    }
    if (!writer->timed) return;
    g_string_append(writer->out, PICK(writer, quantifiers));
    g_string_append_printf(writer->out, " timing drift %d. ", between(writer, 0, 2));
}

static void write_objectives(Writer *writer, int count, int bound) {
    static const char *const terms[] = {"done",
                                        "done",
                                        "total(effort_$a)",
                                        "total(effort_$a)",
                                        "total(effort_$a)",
                                        "total($s)",
                                        "total($s)",
                                        "total(20 - effort_$a)",
                                        "settled($s)",
                                        "settled($s)",
                                        "finish($f)",
                                        "finish([$i]^[0,$T])"};
    static const char *const of_grid[] = {"total(dist($a, $b) + y_$a)", "total(x_$a + effort_$b)"};
    static const char *const of_team[] = {"sum r: settled(goal_r)", "sum r: total(effort_r)",
                                          "sum r: finish([goal_r]^$w)"};
    writer->trace_count = writer->leading_count;
    for (int i = 0; i < count; i++) {
        g_string_append(writer->out, i ? ", " : " minimize ");
        for (int left = between(writer, 1, 2); left--; g_string_append(writer->out, left ? " + " : ""))
            expand(writer,
                   writer->has_agents && chance(writer, 50) ? PICK(writer, of_team)
                   : writer->on_grid && chance(writer, 15)  ? PICK(writer, of_grid)
                                                            : PICK(writer, terms),
                   bound, 1);
    }
}

static RandomCase draw_case(GRand *random, CaseSize size, bool has_observers, bool has_robots,
                            int objective_count) {
    static const int trace_counts[] = {1, 2, 2, 2, 2, 3};
    static const struct {
        int side, states, bound;
    } scales[][MOST_TRACES] = {[CASE_SMALL] = {{4, 6, 9}, {3, 5, 5}, {2, 4, 3}},
                               [CASE_LARGE] = {{9, 24, 24}, {6, 12, 12}, {4, 8, 6}}};
    Writer state = {.random = random,
                    .has_observers = has_observers,
                    .has_costs = objective_count,
                    .has_robots = has_robots},
           *writer = &state;
    const RandomCase text = {g_string_new(""), g_string_new("")};
    const int count = writer->trace_count =
        (has_observers || objective_count) && chance(writer, 40) ? 1 : PICK(writer, trace_counts);
    writer->on_grid = chance(writer, 65) || has_robots;
    writer->has_agents = writer->on_grid && count > 1 && chance(writer, 20);
    writer->timed = count > 1 && chance(writer, 15) && !objective_count;
    if (objective_count) writer->leading_count = writer->has_agents ? count : between(writer, 1, count);
    writer->out = text.model;
    if (writer->on_grid)
        write_grid(writer, scales[size][count - 1].side);
    else
        write_graph(writer, between(writer, 2, scales[size][count - 1].states));
    writer->out = text.formula;
    write_prefix(writer);
    const int bound = scales[size][count - 1].bound * 2 / (writer->timed || objective_count ? 3 : 2);
    if (objective_count && chance(writer, 70)) /* an errand, so that plans are not all short */
        expand(writer, chance(writer, 50) ? "[p_a]^[$d,$T] & " : "[q_a]^[$d,$T] | H^$T true & ", bound, 0);
    expand(writer, chance(writer, writer->has_agents || has_observers ? 70 : 40) ? motif(writer) : "$f",
           bound, between(writer, 1, 3));
    write_objectives(writer, objective_count, bound);
    if (strstr(text.model->str, "turning")) g_string_replace(text.formula, "\"right\"", "\"forward\"", 0);
    return text;
}

RandomCase random_case(GRand *random, CaseSize size) { return draw_case(random, size, false, false, 0); }

RandomCase random_case_with_robots(GRand *random, CaseSize size) {
    return draw_case(random, size, !g_rand_int_range(random, 0, 3), true, 0);
}

RandomCase random_case_with_knows(GRand *random, CaseSize size) {
    for (;;) {
        RandomCase text = draw_case(random, size, true, false, 0);
        if (strstr(text.formula->str, "knows")) return text;
        random_case_clear(&text);
    }
}

RandomCase random_case_with_costs(GRand *random, CaseSize size, int objective_count) {
    const int kind = g_rand_int_range(random, 0, 24);
    return draw_case(random, size, kind % 6 == 0, kind >= 18, objective_count);
}

void random_case_clear(RandomCase *text) {
    g_string_free(text->model, true);
    g_string_free(text->formula, true);
}

char *random_plan(GRand *random, const Machine *machine, int most_steps) {
    /* Without actions, a step in one cell is read as a wait, which may use up more than a blocked move. */
    const bool has_actions = machine_robot(machine) && machine_terrain(machine)->blocked == BLOCKED_STAY;
    GString *log = g_string_new(has_actions ? "state,action\n" : "");
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    State state = machine->initial[g_rand_int_range(random, 0, (int)machine->initial_count)];
    for (int left = g_rand_int_range(random, 1, most_steps + 1); left; left--) {
        char name[CELL_NAME_SIZE];
        const Step step = moves[g_rand_int_range(random, 0, (int)machine_moves(machine, state, moves))];
        g_string_append_printf(log, "%s%s%s\n", machine_state_name(machine, state, name),
                               has_actions ? "," : "", has_actions ? symbol_name(step.action) : "");
        state = step.to;
    }
    return g_string_free(log, false);
}
