#include "engine/search/grammar.h"

static void expand(const Rule *rules, const char *text, int depth, GRand *random, GString *out) {
    for (; *text; text++) {
        if (*text != '$') {
            g_string_append_c(out, *text);
        } else if (g_ascii_isdigit(*++text)) {
            g_string_append_printf(out, "%d", g_rand_int_range(random, 0, *text - '0' + 1));
        } else {
            const Rule *rule = rules;
            while (rule->name != *text) rule++;
            const size_t count =
                depth <= 0 && rule->leaves ? rule->leaves : g_strv_length((char **)rule->choices);
            expand(rules, rule->choices[g_rand_int_range(random, 0, (gint32)count)],
                   depth - (rule->leaves > 0), random, out);
        }
    }
}

char *grammar_expand(const Rule *rules, const char *text, int depth, GRand *random) {
    GString *out = g_string_new(NULL);
    expand(rules, text, depth, random, out);
    return g_string_free(out, false);
}

guint32 grammar_case_count(guint32 usual) {
    const char *asked = g_getenv("SEARCH_CASES");
    return asked ? g_ascii_strtoull(asked, NULL, 10) : usual;
}
