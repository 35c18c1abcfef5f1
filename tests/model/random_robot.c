#include "model/random_robot.h"

#include "model/random_models.h"

static void write_random_rules(GRand *random, bool is_turning, GString *out) {
    static const char *const usual[] = {"{when: 'action != \"stay\"', set: {fuel: fuel - 1}}",
                                        "{when: 'action != \"stay\"', set: {fuel: fuel - 1}}",
                                        "{set: {fuel: fuel - 1}}",
                                        "{when: 'action != \"stay\"', set: {fuel: fuel + 1}}",
                                        "{set: {fuel: fuel - effort}}",
                                        "{when: p, set: {key: true}}"};
    static const char *const others[] = {"{when: q, set: {fuel: 2}}",
                                         "{when: q, set: {fuel: 2}}",
                                         "{when: p & fuel < 2, set: {fuel: fuel + 1}}",
                                         "{when: 'action = \"use\"', set: {key: true}}",
                                         "{when: 'action = \"use\"', set: {key: '!key', fuel: fuel}}",
                                         "{when: q, set: {key: '!key'}}",
                                         "{when: fuel = 1, set: {key: p}}",
                                         "{when: key & x > 1, set: {fuel: fuel - 2}}",
                                         "{when: y = 1, set: {fuel: x}}",
                                         "{when: initial, set: {key: false}}"};
    static const char *const of_heading[] = {"{when: q, set: {heading: left}}",
                                             "{when: fuel = 0, set: {heading: down}}",
                                             "{when: 'heading = \"up\"', set: {key: true}}"};
    g_string_append(out, PICK(random, usual));
    for (int left = g_rand_int_range(random, 0, 4); left; left--)
        g_string_append_printf(out, ", %s",
                               is_turning && !g_rand_int_range(random, 0, 5) ? PICK(random, of_heading)
                                                                             : PICK(random, others));
}

void write_random_robot(GRand *random, bool is_turning, const char *indent, GString *out) {
    static const char *const fuels[] = {"[0, 2], initial: 2", "[0, 3], initial: [1, 2]", "[0, 4], initial: 2",
                                        "[-1, 5], initial: 5"};
    static const char *const places[] = {"p", "q & !key", "fuel > 1", "true", "x + y < fuel"};
    static const char *const requirements[] = {"initial | (q -> key)", "initial | !q", "fuel > 0",
                                               "p -> fuel >= 1", "initial | fuel != x"};
    static const char *const costs[] = {"{when: 'action != \"stay\"', add: 1}",
                                        "{when: 'action != \"stay\"', add: 1}, {when: p, add: 1}",
                                        "{when: key | x = 1, add: 1}", "{when: fuel < 2 & !q, add: 2}"};
    g_string_append_printf(out, "%svariables: {fuel: {range: %s}", indent, PICK(random, fuels));
    g_string_append_printf(out, ", key: {initial: %s}",
                           g_rand_int_range(random, 0, 4) ? "false" : "[false, true]");
    if (is_turning && g_rand_int_range(random, 0, 4)) g_string_append(out, ", heading: {initial: right}");
    g_string_append_printf(out, "}\n%sactions: {use: '%s'}\n%srules: [", indent, PICK(random, places),
                           indent);
    write_random_rules(random, is_turning, out);
    g_string_append_printf(out, "]\n%scosts: {effort: [%s]}\n", indent, PICK(random, costs));
    if (!g_rand_int_range(random, 0, 3))
        g_string_append_printf(out, "%srequire: '%s'\n", indent, PICK(random, requirements));
}
