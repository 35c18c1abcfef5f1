#include "engine/mapf/random_team.h"

#include "model/random_robot.h"
#include <string.h>

enum { MOST_CELLS = 256 };

typedef struct Dice {
    GRand *random;
    GString *out;
    int width, height;
    int cells[MOST_CELLS]; /* shuffled; the walls come last */
    int free_count, agents;
    bool has_robots, starts_anywhere;
    int extra_steps; /* of each window */
} Dice;

static int roll(Dice *dice, int sides) { return g_rand_int_range(dice->random, 0, sides); }

static void write_cell(Dice *dice, int cell) {
    g_string_append_printf(dice->out, "[%d, %d]", cell % dice->width, cell / dice->width);
}

static void write_region(Dice *dice, const char *name, int most_cells) {
    g_string_append_printf(dice->out, "%s: [", name);
    for (int left = roll(dice, most_cells); left >= 0; left--) {
        write_cell(dice, dice->cells[roll(dice, dice->free_count)]);
        g_string_append(dice->out, left ? ", " : "]");
    }
}

/* It paces between its cell and a neighbour, if it has one. */
static void write_guard(Dice *dice, int cell) {
    g_string_append_printf(dice->out, "  guard: {loop: %s, regions: {p: [], q: [], g: []}, path: [",
                           roll(dice, 2) ? "true" : "false");
    write_cell(dice, cell);
    for (int i = 0; i < dice->free_count; i++) {
        const int next = dice->cells[i];
        if (ABS(next % dice->width - cell % dice->width) + ABS(next / dice->width - cell / dice->width) != 1)
            continue;
        for (int left = roll(dice, 2); left >= 0; left--) {
            g_string_append(dice->out, ", ");
            write_cell(dice, next);
        }
        break;
    }
    g_string_append(dice->out, "]}\n");
}

/* Mostly one that only turns, as few of the others can go far. */
static void write_robot(Dice *dice) {
    const bool is_turning = roll(dice, 2);
    if (is_turning) g_string_append(dice->out, ", moves: turning");
    if (is_turning && roll(dice, 4)) return;
    const size_t start = dice->out->len;
    write_random_robot(dice->random, is_turning, ", ", dice->out);
    for (size_t at = start; at < dice->out->len; at++)
        if (dice->out->str[at] == '\n') dice->out->str[at] = ' ';
}

static void write_model(Dice *dice) {
    static const char *const habits[] = {", moves: eight", ", moves: [up, down, left, right]",
                                         ", blocked: crash", ", blocked: stay",
                                         ", moves: [right, down, up-left, stay]"};
    g_string_append_printf(dice->out, "size: [%d, %d]\nobserve: {seen: y}\nobstacles: [", dice->width,
                           dice->height);
    for (int i = dice->free_count; i < dice->width * dice->height; i++) {
        g_string_append(dice->out, i > dice->free_count ? ", " : "");
        write_cell(dice, dice->cells[i]);
    }
    g_string_append(dice->out, "]\nregions:\n  ");
    write_region(dice, "risk", 2);
    g_string_append(dice->out, "\n  ");
    write_region(dice, "hall", 6);
    g_string_append(dice->out, "\nagents:\n");
    for (int agent = 0; agent < dice->agents; agent++) {
        g_string_append_printf(dice->out, "  %c: {initial: [", 'a' + agent);
        write_cell(dice, dice->cells[agent]);
        for (int i = dice->agents + 1; dice->starts_anywhere && i < dice->free_count; i++) {
            g_string_append(dice->out, ", ");
            write_cell(dice, dice->cells[i]);
        }
        g_string_append(dice->out, "], regions: {");
        for (const char *name = "pqg"; *name; name++) {
            write_region(dice, (char[]){*name, 0}, roll(dice, 4) ? 1 : 3);
            g_string_append(dice->out, name[1] ? ", " : "}");
        }
        const bool is_robot = dice->has_robots && roll(dice, 4);
        if (is_robot) write_robot(dice);
        g_string_append_printf(dice->out, "%s}\n",
                               roll(dice, 6) || is_robot ? "" : habits[roll(dice, G_N_ELEMENTS(habits))]);
    }
    write_guard(dice, dice->cells[dice->agents]);
}

/* A grammar. In a rule, a capital after `$` is a rule, `$#` a small number and `$w` a window; `$@` is the
 * agent in question, `$1` and `$2` are two agents, `$*` all of them, and `${…}` repeats for each, joined by
 * `&`. */
static const char *const *rules_for(char name) {
    static const char *const bodies[] = {"$T while $S",
                                         "$T while $S",
                                         "$T while $S",
                                         "$T & $T while $S",
                                         "$T & $C while $S",
                                         "$T & $C while $S",
                                         "$T * $T while $S",
                                         "$T * $C * $T while $S",
                                         "($T while $S) & $T",
                                         "($T while $S) * $T",
                                         "${($M while apart($*))}",
                                         "$T & H^9 ($S)",
                                         "$T & $T",
                                         "($T | $T) while $S",
                                         "$T & ![!apart($*)]$w",
                                         "(($T before [${g_$@}]^[2,9]) & [${g_$@}]^[2,9]) while $S",
                                         "$T & H^$# apart($1, $2) & !p_$1",
                                         "([$T * $T]^[0,12] while $S)",
                                         NULL};
    static const char *const teams[] = {"[${g_$@}]$w", "[${g_$@}]$w",     "(${$M})",
                                        "(${$M})",     "(${$M})",         "[H^$# (${p_$@})]$w",
                                        "[${$M}]$w",   "[p_$1 | p_$2]$w", NULL};
    static const char *const missions[] = {"[g_$@]$w",
                                           "[H^$# p_$@]$w",
                                           "([p_$@]$w * [H^$# g_$@]$w)",
                                           "([p_$@]$w & [q_$@]$w)",
                                           "([p_$@]$w | [q_$@]$w)",
                                           "([g_$@]$w while !risk_$@)",
                                           "([p_$@]$w before [g_$@]$w)",
                                           "([q_$@]$w while dist($@, guard) > 1)",
                                           "[H^1 (hall_$@ & action_$@ = \"stay\")]$w",
                                           "([hall_$@]$w * [!hall_$@]$w)",
                                           "(![risk_$@]$w & [x_$@ >= 2]$w)",
                                           "([p_$@]$w * !p_$@ * [q_$@]$w)",
                                           NULL};
    static const char *const couplings[] = {"[dist($1, $2) <= 1]$w",
                                            "[H^$# dist($1, $2) < 3]$w",
                                            "[H^1 dist($1, $2) = 1]$w",
                                            "[hall_$1 & hall_$2]$w",
                                            "H^$# (seen_$1 != seen_$2)",
                                            "([p_$1]$w by [q_$2]$w)",
                                            "[x_$1 = x_$2 & p_$1]$w",
                                            "!([p_$1]$w | [p_$2]$w)",
                                            "[dist($1, guard) <= 1]$w",
                                            "[H^$# (x_$1 = x_$2 & y_$1 = y_$2 + 1)]$w",
                                            "[H^$# pos_$1 = pos_$2]$w",
                                            "[pos_$1 = pos_$2 | dist($1, $2) = 2 & p_$1]$w",
                                            NULL};
    static const char *const separations[] = {"apart($*)",
                                              "apart($*)",
                                              "apart($*)",
                                              "apart($*, guard)",
                                              "apart($1, $2)",
                                              "apart($1, $2) & apart(guard, $1)",
                                              "pos_$1 != pos_$2",
                                              "apart($*) & ${!risk_$@}",
                                              "dist($1, $2) <= 3 & apart($*)",
                                              "dist($1, $2) > 0 & !risk_$1",
                                              "apart($*) & dist($1, guard) > 1",
                                              "apart($*) & ${dist($@, a) <= 3}",
                                              "${x_$@ != y_a + 1}",
                                              NULL};
    return name == 'B'   ? bodies
           : name == 'T' ? teams
           : name == 'M' ? missions
           : name == 'C' ? couplings
                         : separations;
}

/* The further rules of a group. */
static const char *const *group_rules_for(char name) {
    static const char *const groups[] = {"${$V} while $D",
                                         "${$V} while $D",
                                         "${$V} while $D & $D",
                                         "${$V} while $D & apart($*)",
                                         "${$V} & ${$M} while $D",
                                         "$T while $D",
                                         "${$V} & [H^$# ($D)]^[2,9] while $D",
                                         "(${$V} while $D) & [g_$1]$w",
                                         "${$V} & H^9 ($D)",
                                         NULL};
    static const char *const visits[] = {"([H^$# risk_$@]$w * [g_$@]$w)",
                                         "([H^$# risk_$@]$w * [hall_$@]$w)",
                                         "[H^(5 + $#) risk_$@]^[0,40]",
                                         "([H^1 risk_$@]^[12,18] * [p_$@]^[4,14])",
                                         "([H^$# risk_$@]$w & [hall_$@]$w)",
                                         "([H^$# risk_$@]$w while !q_$@)",
                                         "[H^2 (risk_$@ & action_$@ = \"stay\")]$w",
                                         "$M",
                                         NULL};
    static const char *const margins[] = {"apart($*)",
                                          "apart($*, guard)",
                                          "dist($1, $2) > $#",
                                          "(dist($1, $2) > 3 + $# | initial_$1)",
                                          "(dist($1, $2) > 1 + $# | initial_$1 | hall_$2)",
                                          "(dist($1, $2) > 2 | initial_$1 | initial_$2 | g_$1)",
                                          "(dist($1, $2) > 1 | x_$1 < y_$2)",
                                          "(dist($1, $2) > 3 | x_$1 < x_$2 | initial_$2)",
                                          "(dist($1, $2) != 2 | seen_$1 = seen_$2)",
                                          "(pos_$1 != pos_$2 | hall_$1)",
                                          "dist($1, $2) > 0 & dist($2, guard) > $#",
                                          NULL};
    return name == 'G' ? groups : name == 'V' ? visits : name == 'D' ? margins : rules_for(name);
}

static const char *expand(Dice *dice, const char *rule, char agent);

static void expand_rule(Dice *dice, char name, char agent) {
    const char *const *rules = group_rules_for(name);
    expand(dice, rules[roll(dice, (int)g_strv_length((char **)rules))], agent);
}

static const char *expand_for_all(Dice *dice, const char *rule, const char *joint) {
    const char *end = rule;
    for (int agent = 0; agent < dice->agents; agent++) {
        g_string_append(dice->out, agent ? joint : "");
        end = expand(dice, rule, (char)('a' + agent));
    }
    return end;
}

/* Returns where the rule ends. */
static const char *expand(Dice *dice, const char *rule, char agent) {
    const int first = roll(dice, dice->agents),
              second = (first + 1 + roll(dice, dice->agents - 1)) % dice->agents;
    for (; *rule && *rule != '}'; rule++) {
        if (*rule != '$') {
            g_string_append_c(dice->out, *rule);
            continue;
        }
        switch (*++rule) {
        case '@': g_string_append_c(dice->out, agent); break;
        case '1': g_string_append_c(dice->out, 'a' + first); break;
        case '2': g_string_append_c(dice->out, 'a' + second); break;
        case '#': g_string_append_c(dice->out, '0' + roll(dice, 3)); break;
        case '*': expand_for_all(dice, "$@", ", "); break;
        case '{': rule = expand_for_all(dice, rule + 1, " & "); break;
        case 'w': {
            const int low = roll(dice, 3) ? 0 : roll(dice, 5);
            g_string_append_printf(dice->out, "^[%d,%d]", low, low + 3 + roll(dice, 7) + dice->extra_steps);
            break;
        }
        default: expand_rule(dice, *rule, agent);
        }
    }
    return rule;
}

static RandomTeam draw_team(guint32 seed, bool has_robots, bool is_group) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const RandomTeam team = {g_string_new(NULL), g_string_new("exists agents. ")};
    Dice dice = {random, team.model, .agents = 2, .has_robots = has_robots};
    dice.agents += roll(&dice, 2);
    dice.width = 3 + roll(&dice, dice.agents == 2 ? 3 : 2);
    dice.height = 2 + roll(&dice, dice.agents == 2 ? 3 : 2);
    if (is_group) {
        dice.width += dice.agents == 2 ? 2 + roll(&dice, 4) : 1;
        dice.height += dice.agents == 2 ? 1 + roll(&dice, 6) : 1;
        if (dice.agents == 2 && !roll(&dice, 3)) dice.width += 5, dice.height += 5;
        dice.starts_anywhere = dice.width > 9 && !roll(&dice, 3);
        dice.extra_steps = dice.width + dice.height;
    }
    const int count = dice.width * dice.height;
    for (int cell = 0; cell < count; cell++) {
        const int other = roll(&dice, cell + 1);
        dice.cells[cell] = dice.cells[other];
        dice.cells[other] = cell;
    }
    dice.free_count = count - roll(&dice, count / 4 + 1);
    write_model(&dice);
    dice.out = team.formula;
    expand_rule(&dice, is_group ? 'G' : 'B', 'a');
    return team;
}

RandomTeam random_team(guint32 seed, bool has_robots) { return draw_team(seed, has_robots, false); }
RandomTeam random_group(guint32 seed, bool has_robots) { return draw_team(seed, has_robots, true); }

void random_team_clear(RandomTeam *team) {
    g_string_free(team->model, true);
    g_string_free(team->formula, true);
}
