#include "cli/options.h"

#include "cli/needs.h"
#include "model/read/read.h"
#include <math.h>
#include <string.h>

/* What GLib fills in. Text is taken as file names are, byte for byte, so the locale does not matter. */
typedef struct RawOptions {
    GStrv formula, defines, ctl, ltl, never, given, begin, step, assume, plots, operands;
    GStrv engine, system, agents, depth, timeout, memory, csv, smt2, product;
    GStrv width, font_size, panels, snapshots;
    GStrv secret, observers, notions, look_back, agent, run;
    gboolean json, literal, relax, pareto, stats, mono, no_clock, cameras, help, version;
    GPtrArray *models;
} RawOptions;

typedef enum Arity {
    FLAG,
    ONCE, /* it has one value */
    LAST, /* a later value replaces an earlier, so that a script can add its own */
    LIST,
} Arity;

enum {
    SOLVE = 1 << VERB_SOLVE,
    OPACITY = 1 << VERB_OPACITY,
    PLOT = 1 << VERB_PLOT,
    EXPLAIN = 1 << VERB_EXPLAIN,
    READING = SOLVE | PLOT | EXPLAIN,
    DRAWING = SOLVE | OPACITY | PLOT,
    ANY = READING | OPACITY | 1 << VERB_DEMO | 1 << VERB_HELP,
};

typedef struct Option {
    const char *name;
    char letter;
    Arity arity;
    size_t offset;  /* in RawOptions */
    unsigned verbs; /* that honour it; the others refuse it */
    Need *need;     /* or NULL: none, beside what the job itself asks */
    const char *value, *help;
} Option;

#define AT(field) offsetof(RawOptions, field)

static const Option table[] = {
    {"formula", 'e', ONCE, AT(formula), SOLVE | EXPLAIN, NULL, "TEXT", "the formula, in place of its file"},
    {"define", 'D', LIST, AT(defines), SOLVE | EXPLAIN, NULL, "NAME=N",
     "set a let constant; A..B gives a property for each value"},
    {"given", 0, LIST, AT(given), READING, NULL, "TRACE=FILE",
     "that trace follows each plan of a file, folder or pattern, and then stays"},
    {"begin", 0, LIST, AT(begin), READING, NULL, "TRACE=FILE", "the same, but it then goes on freely"},
    {"step", 0, ONCE, AT(step), READING | OPACITY, needs_timed_log, "SECONDS",
     "how long a step takes, for a log with times"},
    {"relax", 0, FLAG, AT(relax), SOLVE, needs_time_bound, NULL,
     "if violated, find how much later the windows must end"},
    {"pareto", 0, FLAG, AT(pareto), SOLVE, NULL, NULL,
     "with two objectives, a plan for each point of their Pareto front"},
    {"literal", 0, FLAG, AT(literal), SOLVE | EXPLAIN, needs_formula, NULL,
     "do not recognise HyperSYM's three objectives"},
    {"agents", 0, ONCE, AT(agents), READING | OPACITY, needs_model, "N", "how many agents of a .scen"},
    {"system", 0, ONCE, AT(system), READING, needs_mcmt, "NAME",
     "which system of .mcmt files a formula is about"},
    {"ctl", 0, LIST, AT(ctl), SOLVE | EXPLAIN, NULL, "TEXT", "a CTL property"},
    {"ltl", 0, LIST, AT(ltl), SOLVE | EXPLAIN, NULL, "TEXT", "an LTL property"},
    {"never", 0, LIST, AT(never), SOLVE, NULL, "EVENT", "this event of a network never fires"},
    {"assume", 0, LIST, AT(assume), SOLVE, NULL, "NAME=VALUE", "fix the assumption of a network's component"},
    {"secret", 0, ONCE, AT(secret), OPACITY, NULL, "FACT", "what must stay unknown, such as a region"},
    {"observer", 0, LIST, AT(observers), OPACITY, NULL, "A&B",
     "the values that one observer sees; by default, all of the map's observers"},
    {"no-clock", 0, FLAG, AT(no_clock), OPACITY, NULL, NULL, "the observer sees changes, and not the time"},
    {"notion", 0, LIST, AT(notions), OPACITY, NULL, "A,B",
     "initial-state, current-state, K-step, infinite-step, strong; by default all"},
    {"look-back", 'K', ONCE, AT(look_back), OPACITY, needs_k_step, "K", "the K to test in K-step opacity"},
    {"agent", 0, ONCE, AT(agent), OPACITY, NULL, "NAME", "whose runs the observer watches"},
    {"run", 0, ONCE, AT(run), OPACITY, needs_plans, "NAME",
     "judge only the plans' runs of this name; by default all"},
    {"cameras", 0, FLAG, AT(cameras), OPACITY, NULL, NULL,
     "find the fewest zones that expose the secret, and the fewest to switch off"},
    {"json", 0, FLAG, AT(json), SOLVE | OPACITY, NULL, NULL, "print the result as JSON"},
    {"csv", 0, ONCE, AT(csv), DRAWING, needs_traces, "FILE",
     "write the traces, step by step; for opacity with plans, the table"},
    {"plot", 0, LIST, AT(plots), DRAWING, NULL, "FILE", "write a figure: .png, .pdf, .svg, .gif or .dot"},
    {"width", 0, ONCE, AT(width), DRAWING, needs_page, "LENGTH", "the figure's width: 3.5in, 89mm or 1200px"},
    {"font-size", 0, ONCE, AT(font_size), DRAWING, needs_page, "PT", "the figure's type size"},
    {"mono", 0, FLAG, AT(mono), DRAWING, needs_figure, NULL, "draw in greyscale"},
    {"panels", 0, ONCE, AT(panels), DRAWING, needs_page, "A,B",
     "the figure's panels: map, timeline, observer, belief, snapshots"},
    {"snapshots", 0, ONCE, AT(snapshots), DRAWING, needs_page_and_traces, "N,N",
     "the steps that the snapshots show"},
    {"smt2", 0, ONCE, AT(smt2), SOLVE, NULL, "FILE", "write the unrolled problem as SMT-LIB"},
    {"product", 0, ONCE, AT(product), SOLVE, NULL, "FILE", "write a network's product as one .tck file"},
    {"engine", 0, LAST, AT(engine), SOLVE, NULL, "NAME", "one of the engines below"},
    {"depth", 0, ONCE, AT(depth), SOLVE, needs_depth_search, "N", "how far bmc and kind go"},
    {"timeout", 0, LAST, AT(timeout), ANY, NULL, "SECONDS", "stop with unknown after this time"},
    {"memory", 0, LAST, AT(memory), ANY, NULL, "MB", "stop with unknown at this much memory"},
    {"stats", 0, FLAG, AT(stats), SOLVE, NULL, NULL, "add the engine, the times and the sizes"},
    {"help", 'h', FLAG, AT(help), ANY, NULL, NULL, "show this help"},
    {"version", 0, FLAG, AT(version), ANY, NULL, NULL, "show the versions of hypertwtl and Z3"},
};

static const char *const verb_names[] = {"synth", "verify", "opacity", "plot", "explain", "demo", "help"};
static const Verb named_verbs[] = {VERB_SOLVE,   VERB_SOLVE, VERB_OPACITY, VERB_PLOT,
                                   VERB_EXPLAIN, VERB_DEMO,  VERB_HELP};
static const HypertwtlCommand named_commands[G_N_ELEMENTS(verb_names)] = {HYPERTWTL_SYNTH, HYPERTWTL_VERIFY,
                                                                          HYPERTWTL_OPACITY};

static void *field_of(RawOptions *raw, const Option *option) { return (char *)raw + option->offset; }

static bool is_given(RawOptions *raw, const Option *option) {
    return option->arity == FLAG ? *(gboolean *)field_of(raw, option)
                                 : *(GStrv *)field_of(raw, option) != NULL;
}

static const char *last(GStrv values) { return values ? values[g_strv_length(values) - 1] : NULL; }

static GOptionContext *context_for(RawOptions *raw) {
    GOptionEntry entries[G_N_ELEMENTS(table) + 2] = {
        {G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &raw->operands}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        entries[i + 1] =
            (GOptionEntry){table[i].name,
                           table[i].letter,
                           .arg = table[i].arity == FLAG ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
                           .arg_data = field_of(raw, &table[i]),
                           .description = table[i].help,
                           .arg_description = table[i].value};
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    g_option_context_add_main_entries(context, entries, NULL);
    return context;
}

static bool refuse(const Option *option, const char *verb, const char *object, Diagnostics *diagnostics) {
    if (option->letter)
        return diag_error(diagnostics, NO_SPAN, "--%s (-%c) %s %s", option->name, option->letter, verb,
                          object);
    return diag_error(diagnostics, NO_SPAN, "--%s %s %s", option->name, verb, object);
}

static bool refuse_verb(const Option *option, Diagnostics *diagnostics) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(verb_names); i++)
        if (option->verbs & 1U << named_verbs[i]) g_ptr_array_add(names, (char *)verb_names[i]);
    g_autoptr(GString) list = g_string_new(names->pdata[0]);
    for (guint i = 1; i < names->len; i++)
        g_string_append_printf(list, "%s%s", i + 1 < names->len ? ", " : " and ", (char *)names->pdata[i]);
    return refuse(option, "is for", list->str, diagnostics);
}

static bool check_use(const Options *options, Diagnostics *diagnostics) {
    for (const Option *option = table; option < table + G_N_ELEMENTS(table); option++) {
        if (!is_given(options->raw, option)) continue;
        if (!(option->verbs & 1U << options->verb)) return refuse_verb(option, diagnostics);
        if (option->arity == ONCE && (*(GStrv *)field_of(options->raw, option))[1])
            return refuse(option, "may be given", "only once", diagnostics);
    }
    return true;
}

bool options_check_needs(const Options *options, Job *job) {
    const Invocation invocation = {.job = job,
                                   .models = options->request.models,
                                   .plots = options->plots,
                                   .solves = options->verb == VERB_SOLVE || options->verb == VERB_OPACITY};
    for (const Option *option = table; option < table + G_N_ELEMENTS(table); option++) {
        const char *lack = option->need && is_given(options->raw, option) ? option->need(&invocation) : NULL;
        if (lack) return refuse(option, "needs", lack, &job->diagnostics);
    }
    return true;
}

static const char usage[] =
    "  hypertwtl synth   MODEL FORMULA     find the earliest plan, or the cheapest\n"
    "  hypertwtl verify  MODEL [FORMULA]   decide the formula, or the model's own properties\n"
    "  hypertwtl         MODEL FORMULA     as a dts.txt says; else synth if it starts with exists\n"
    "  hypertwtl opacity MODEL --secret FACT [PLAN...]\n"
    "  hypertwtl plot    MODEL [RESULT.json] --plot FILE\n"
    "  hypertwtl explain [MODEL] FORMULA   the formula as it was read\n"
    "  hypertwtl demo    DIR               write examples to start from\n";

char *options_help(const Options *options) {
    g_autofree char *general = g_option_context_get_help(options->context, true, NULL);
    GString *help = g_string_new(NULL);
    g_string_printf(help, "Usage:\n%s\nOptions:\n%sEngines:\n", usage, strstr(general, "  -e, "));
    size_t count;
    const Engine *engines = engine_list(&count);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(help, "  %-9s%s\n", engines[i].name, engines[i].help);
    g_string_append(help,
                    "\nExit status: 0 holds, 1 violated, 2 bad input, 3 unknown, 4 a bug in hypertwtl.\n");
    return g_string_free(help, false);
}

static bool read_count(const char *option, const char *text, guint64 least, size_t *count,
                       Diagnostics *diagnostics) {
    guint64 number = 0;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, G_MAXINT32, &number, NULL))
        return diag_error(diagnostics, NO_SPAN, "%s takes a whole number from %d on, not '%s'", option,
                          (int)least, text);
    *count = number;
    return true;
}

static bool read_amount(const char *option, const char *text, double *amount, Diagnostics *diagnostics) {
    if (!text) return true;
    char *end;
    *amount = g_ascii_strtod(text, &end);
    return (!*end && isfinite(*amount) && *amount > 0) ||
           diag_error(diagnostics, NO_SPAN, "%s takes a number above 0, not '%s'", option, text);
}

static bool fill_request(Options *options, Diagnostics *diagnostics) {
    const RawOptions *raw = options->raw;
    HypertwtlRequest *request = &options->request;
    typedef const char *const *List;
    *request = (HypertwtlRequest){.formula = last(raw->formula),
                                  .ctl = (List)raw->ctl,
                                  .ltl = (List)raw->ltl,
                                  .never = (List)raw->never,
                                  .defines = (List)raw->defines,
                                  .given = (List)raw->given,
                                  .begin = (List)raw->begin,
                                  .assume = (List)raw->assume,
                                  .engine = last(raw->engine),
                                  .system = last(raw->system),
                                  .has_depth = raw->depth,
                                  .literal = raw->literal,
                                  .relax = raw->relax,
                                  .pareto = raw->pareto,
                                  .stats = raw->stats,
                                  .width = last(raw->width),
                                  .panels = last(raw->panels),
                                  .snapshots = last(raw->snapshots),
                                  .mono = raw->mono,
                                  .secret = last(raw->secret),
                                  .observers = (List)raw->observers,
                                  .notions = (List)raw->notions,
                                  .agent = last(raw->agent),
                                  .run = last(raw->run),
                                  .has_look_back = raw->look_back,
                                  .no_clock = raw->no_clock,
                                  .cameras = raw->cameras};
    options->plots = (List)raw->plots;
    options->csv = last(raw->csv);
    options->smt2 = last(raw->smt2);
    options->product = last(raw->product);
    return read_count("--agents", last(raw->agents), 1, &request->agents, diagnostics) &&
           read_count("--depth", last(raw->depth), 0, &request->depth, diagnostics) &&
           read_count("--look-back", last(raw->look_back), 0, &request->look_back, diagnostics) &&
           read_count("--memory", last(raw->memory), 1, &request->memory, diagnostics) &&
           read_amount("--timeout", last(raw->timeout), &request->timeout, diagnostics) &&
           read_amount("--step", last(raw->step), &request->step, diagnostics) &&
           read_amount("--font-size", last(raw->font_size), &request->font_size, diagnostics);
}

/* Moves past the verb, if there is one. */
static bool read_verb(Options *options, char ***operands, Diagnostics *diagnostics) {
    const char *word = **operands;
    for (size_t i = 0; i < G_N_ELEMENTS(verb_names); i++) {
        if (strcmp(word, verb_names[i]) != 0) continue;
        options->verb = named_verbs[i];
        options->request.command = named_commands[i];
        ++*operands;
        return true;
    }
    return strpbrk(word, "./") || g_file_test(word, G_FILE_TEST_EXISTS) ||
           diag_unknown(diagnostics, NO_SPAN, "command", word, verb_names, G_N_ELEMENTS(verb_names));
}

static bool read_operands(Options *options, char **operands, Diagnostics *diagnostics) {
    HypertwtlRequest *request = &options->request;
    GPtrArray *models = options->raw->models;
    const bool formula_alone = options->verb == VERB_EXPLAIN && operands[0] && !operands[1] &&
                               !request->formula && !request->ctl && !request->ltl &&
                               !g_str_has_suffix(operands[0], ".json");
    if (options->verb != VERB_DEMO && !formula_alone)
        while (*operands &&
               (!models->len || (model_path_combines(models->pdata[0]) && model_path_combines(*operands))))
            g_ptr_array_add(models, *operands++);
    g_ptr_array_add(models, NULL);
    request->models = (const char *const *)models->pdata;
    if (options->verb == VERB_OPACITY) {
        request->plans = (const char *const *)operands;
        return true;
    }
    if (options->verb == VERB_PLOT || options->verb == VERB_DEMO)
        options->operand = *operands;
    else
        request->formula_file = *operands;
    if (*operands && operands[1])
        return diag_error(diagnostics, NO_SPAN, "'%s' is one file too many; see hypertwtl --help",
                          operands[1]);
    if (options->verb == VERB_PLOT && *operands && (request->given || request->begin))
        return diag_error(diagnostics, NO_SPAN, "plot draws a result or given plans, not both");
    if (options->verb == VERB_DEMO && !*operands)
        return diag_error(diagnostics, NO_SPAN, "demo needs a folder to write into");
    return options->verb != VERB_PLOT || options->plots ||
           diag_error(diagnostics, NO_SPAN, "plot needs --plot FILE");
}

/* Turns `-DT=3`, as people type it for a compiler, into `-D T=3`, which GLib reads. So too `-K3`. */
static char **split_joined_values(char **arguments) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *arguments; arguments++) {
        const char *flag = g_str_has_prefix(*arguments, "-K") ? "-K" : "-D";
        const bool joined = g_str_has_prefix(*arguments, flag) && (*arguments)[2];
        if (joined) g_strv_builder_add(builder, flag);
        g_strv_builder_add(builder, *arguments + (joined ? 2 : 0));
    }
    return g_strv_builder_end(builder);
}

static bool unknown_option(char **arguments, const GError *error, Diagnostics *diagnostics) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        g_ptr_array_add(names, g_strconcat("--", table[i].name, NULL));
    for (; error->code == G_OPTION_ERROR_UNKNOWN_OPTION && *arguments; arguments++) {
        if (**arguments != '-' || !g_str_has_suffix(error->message, *arguments)) continue;
        g_autofree char *name = g_strndup(*arguments, strcspn(*arguments, "="));
        return diag_unknown(diagnostics, NO_SPAN, "option", name, (const char *const *)names->pdata,
                            names->len);
    }
    return diag_error(diagnostics, NO_SPAN, "%c%s", g_ascii_tolower(error->message[0]), error->message + 1);
}

bool options_parse(Options *options, char **arguments, Diagnostics *diagnostics) {
    RawOptions *raw = g_new0(RawOptions, 1);
    *options = (Options){.raw = raw, .context = context_for(raw)};
    raw->models = g_ptr_array_new();
    g_auto(GStrv) split = split_joined_values(arguments);
    g_autoptr(GError) error = NULL;
    const bool parsed = g_option_context_parse_strv(options->context, &split, &error);
    options->json = parsed ? raw->json : g_strv_contains((const char *const *)arguments, "--json");
    if (!parsed) return unknown_option(arguments, error, diagnostics);
    if (raw->help || raw->version) {
        options->verb = raw->help ? VERB_HELP : VERB_VERSION;
        return true;
    }
    char **operands = raw->operands;
    if (!operands)
        return diag_error(diagnostics, NO_SPAN,
                          "there is nothing to do. Usage:\n%sSee hypertwtl --help for the options.", usage);
    return fill_request(options, diagnostics) && read_verb(options, &operands, diagnostics) &&
           check_use(options, diagnostics) && read_operands(options, operands, diagnostics);
}

void options_clear(Options *options) {
    RawOptions *raw = options->raw;
    if (!raw) return;
    g_option_context_free(options->context);
    for (const Option *option = table; option < table + G_N_ELEMENTS(table); option++)
        if (option->arity != FLAG) g_strfreev(*(GStrv *)field_of(raw, option));
    g_strfreev(raw->operands);
    g_ptr_array_unref(raw->models);
    g_free(raw);
}
