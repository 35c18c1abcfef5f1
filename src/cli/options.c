#include "cli/options.h"

#include "engine/engine.h"
#include "model/read/read.h"
#include <math.h>
#include <string.h>

/* What GLib fills in. Text is taken as file names are, byte for byte, so the locale does not matter. */
typedef struct Words {
    char **formula, **defines, **ctl, **ltl, **never, **given, **begin, **assume, **plots, **operands;
    char *engine, *system, *agents, *depth, *timeout, *memory, *csv, *smt2, *product;
    char *width, *font_size, *panels, *snapshots;
    gboolean json, literal, relax, stats, mono, help, version;
    GPtrArray *models;
    GArray *entries;
} Words;

#define TEXT G_OPTION_ARG_FILENAME
#define LIST G_OPTION_ARG_FILENAME_ARRAY
#define FLAG G_OPTION_ARG_NONE

static GArray *entries_for(Words *words) {
    const GOptionEntry entries[] = {
        {"formula", 'e', 0, LIST, &words->formula, "the formula, in place of its file", "TEXT"},
        {"define", 'D', 0, LIST, &words->defines, "set a let constant; A..B gives a property for each value",
         "NAME=N"},
        {"given", 0, 0, LIST, &words->given, "that trace follows this plan, and then stays", "TRACE=FILE"},
        {"begin", 0, 0, LIST, &words->begin, "that trace follows this plan, and then goes on freely",
         "TRACE=FILE"},
        {"relax", 0, 0, FLAG, &words->relax, "if violated, find how much later the windows must end", NULL},
        {"literal", 0, 0, FLAG, &words->literal, "do not recognise HyperSYM's three objectives", NULL},
        {"agents", 0, 0, TEXT, &words->agents, "how many agents of a .scen", "N"},
        {"system", 0, 0, TEXT, &words->system, "which system of .mcmt files a formula is about", "NAME"},
        {"ctl", 0, 0, LIST, &words->ctl, "a CTL property", "TEXT"},
        {"ltl", 0, 0, LIST, &words->ltl, "an LTL property", "TEXT"},
        {"never", 0, 0, LIST, &words->never, "this event of a network never fires", "EVENT"},
        {"assume", 0, 0, LIST, &words->assume, "fix the assumption of a network's component", "NAME=VALUE"},
        {"json", 0, 0, FLAG, &words->json, "print the result as JSON", NULL},
        {"csv", 0, 0, TEXT, &words->csv, "write the traces, a row for each trace and step", "FILE"},
        {"plot", 0, 0, LIST, &words->plots, "write a figure: .png, .pdf, .svg, .gif or .dot", "FILE"},
        {"width", 0, 0, TEXT, &words->width, "the figure's width: 3.5in, 89mm or 1200px", "LENGTH"},
        {"font-size", 0, 0, TEXT, &words->font_size, "the figure's type size", "PT"},
        {"mono", 0, 0, FLAG, &words->mono, "draw in greyscale", NULL},
        {"panels", 0, 0, TEXT, &words->panels, "the figure's panels: map, timeline, observer, snapshots",
         "A,B"},
        {"snapshots", 0, 0, TEXT, &words->snapshots, "the steps that the snapshots show", "N,N"},
        {"smt2", 0, 0, TEXT, &words->smt2, "write the unrolled problem as SMT-LIB", "FILE"},
        {"product", 0, 0, TEXT, &words->product, "write a network's product as one .tck file", "FILE"},
        {"engine", 0, 0, TEXT, &words->engine, "one of the engines below", "NAME"},
        {"depth", 0, 0, TEXT, &words->depth, "how far bmc and kind go", "N"},
        {"timeout", 0, 0, TEXT, &words->timeout, "stop with unknown after this time", "SECONDS"},
        {"memory", 0, 0, TEXT, &words->memory, "stop with unknown at this much memory", "MB"},
        {"stats", 0, 0, FLAG, &words->stats, "add the engine, the times and the sizes", NULL},
        {"help", 'h', 0, FLAG, &words->help, "show this help", NULL},
        {"version", 0, 0, FLAG, &words->version, "show the versions of hypertwtl and Z3", NULL},
        {G_OPTION_REMAINING, 0, 0, LIST, &words->operands, NULL, NULL},
    };
    return g_array_append_vals(g_array_new(true, false, sizeof *entries), entries, G_N_ELEMENTS(entries));
}

static const char usage[] =
    "  hypertwtl synth   MODEL FORMULA     find the plan that finishes earliest\n"
    "  hypertwtl verify  MODEL [FORMULA]   decide the formula, or the model's own properties\n"
    "  hypertwtl         MODEL FORMULA     as a dts.txt says; else synth if it starts with exists\n"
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
    const Words *words = options->words;
    HypertwtlRequest *request = &options->request;
    typedef const char *const *List;
    *request = (HypertwtlRequest){.formula = words->formula ? words->formula[0] : NULL,
                                  .ctl = (List)words->ctl,
                                  .ltl = (List)words->ltl,
                                  .never = (List)words->never,
                                  .defines = (List)words->defines,
                                  .given = (List)words->given,
                                  .begin = (List)words->begin,
                                  .assume = (List)words->assume,
                                  .engine = words->engine,
                                  .system = words->system,
                                  .has_depth = words->depth,
                                  .literal = words->literal,
                                  .relax = words->relax,
                                  .stats = words->stats,
                                  .width = words->width,
                                  .panels = words->panels,
                                  .snapshots = words->snapshots,
                                  .mono = words->mono};
    options->json = words->json;
    options->plots = (List)words->plots;
    options->csv = words->csv;
    options->smt2 = words->smt2;
    options->product = words->product;
    if (words->formula && words->formula[1])
        return diag_error(diagnostics, NO_SPAN, "-e may be given only once");
    return read_count("--agents", words->agents, 1, &request->agents, diagnostics) &&
           read_count("--depth", words->depth, 0, &request->depth, diagnostics) &&
           read_count("--memory", words->memory, 1, &request->memory, diagnostics) &&
           read_amount("--timeout", words->timeout, &request->timeout, diagnostics) &&
           read_amount("--font-size", words->font_size, &request->font_size, diagnostics);
}

/* Moves past the verb, if there is one. */
static bool read_verb(Options *options, char ***operands, Diagnostics *diagnostics) {
    static const char *const names[] = {"synth", "verify", "plot", "explain", "demo", "help"};
    static const Verb verbs[] = {VERB_SOLVE, VERB_SOLVE, VERB_PLOT, VERB_EXPLAIN, VERB_DEMO, VERB_HELP};
    static const HypertwtlCommand commands[G_N_ELEMENTS(names)] = {HYPERTWTL_SYNTH, HYPERTWTL_VERIFY};
    const char *word = **operands;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (strcmp(word, names[i]) != 0) continue;
        options->verb = verbs[i];
        options->request.command = commands[i];
        ++*operands;
        return true;
    }
    return strpbrk(word, "./") || g_file_test(word, G_FILE_TEST_EXISTS) ||
           diag_unknown(diagnostics, NO_SPAN, "command", word, names, G_N_ELEMENTS(names));
}

static bool read_operands(Options *options, char **operands, Diagnostics *diagnostics) {
    HypertwtlRequest *request = &options->request;
    GPtrArray *models = options->words->models;
    const bool formula_alone = options->verb == VERB_EXPLAIN && operands[0] && !operands[1] &&
                               !request->formula && !request->ctl && !request->ltl &&
                               !g_str_has_suffix(operands[0], ".json");
    if (options->verb != VERB_DEMO && !formula_alone)
        while (*operands &&
               (!models->len || (model_path_combines(models->pdata[0]) && model_path_combines(*operands))))
            g_ptr_array_add(models, *operands++);
    g_ptr_array_add(models, NULL);
    request->models = (const char *const *)models->pdata;
    *(options->verb == VERB_PLOT || options->verb == VERB_DEMO ? &options->operand : &request->formula_file) =
        *operands;
    if (*operands && operands[1])
        return diag_error(diagnostics, NO_SPAN, "'%s' is one file too many; see hypertwtl --help",
                          operands[1]);
    if (options->verb != VERB_SOLVE && (options->json || options->smt2 || options->product))
        return diag_error(diagnostics, NO_SPAN, "--json, --smt2 and --product are for synth and verify");
    if (options->verb != VERB_SOLVE && options->verb != VERB_PLOT && (options->plots || options->csv))
        return diag_error(diagnostics, NO_SPAN, "--plot and --csv are for synth, verify and plot");
    if (options->verb == VERB_DEMO && !*operands)
        return diag_error(diagnostics, NO_SPAN, "demo needs a folder to write into");
    return options->verb != VERB_PLOT || options->plots ||
           diag_error(diagnostics, NO_SPAN, "plot needs --plot FILE");
}

/* GLib reads `-D T=3`, and this makes that of `-DT=3`, which people type as they do for a compiler. */
static char **split_defines(char **arguments) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *arguments; arguments++) {
        const bool joined = g_str_has_prefix(*arguments, "-D") && (*arguments)[2];
        if (joined) g_strv_builder_add(builder, "-D");
        g_strv_builder_add(builder, *arguments + (joined ? 2 : 0));
    }
    return g_strv_builder_end(builder);
}

static bool unknown_option(const Words *words, char **arguments, const GError *error,
                           Diagnostics *diagnostics) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i + 1 < words->entries->len; i++)
        g_ptr_array_add(names,
                        g_strconcat("--", g_array_index(words->entries, GOptionEntry, i).long_name, NULL));
    for (; error->code == G_OPTION_ERROR_UNKNOWN_OPTION && *arguments; arguments++)
        if (**arguments == '-' && g_str_has_suffix(error->message, *arguments))
            return diag_unknown(diagnostics, NO_SPAN, "option", *arguments, (const char *const *)names->pdata,
                                names->len);
    return diag_error(diagnostics, NO_SPAN, "%c%s", g_ascii_tolower(error->message[0]), error->message + 1);
}

bool options_parse(Options *options, char **arguments, Diagnostics *diagnostics) {
    Words *words = g_new0(Words, 1);
    *options = (Options){.words = words, .context = g_option_context_new(NULL)};
    words->models = g_ptr_array_new();
    words->entries = entries_for(words);
    g_option_context_set_help_enabled(options->context, false);
    g_option_context_add_main_entries(options->context, (GOptionEntry *)words->entries->data, NULL);
    g_auto(GStrv) split = split_defines(arguments);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(options->context, &split, &error))
        return unknown_option(words, arguments, error, diagnostics);
    if (words->help || words->version) {
        options->verb = words->help ? VERB_HELP : VERB_VERSION;
        return true;
    }
    char **operands = words->operands;
    if (!operands)
        return diag_error(diagnostics, NO_SPAN,
                          "there is nothing to do. Usage:\n%sSee hypertwtl --help for the options.", usage);
    return fill_request(options, diagnostics) && read_verb(options, &operands, diagnostics) &&
           read_operands(options, operands, diagnostics);
}

void options_clear(Options *options) {
    Words *words = options->words;
    if (!words) return;
    g_option_context_free(options->context);
    for (const GOptionEntry *entry = (GOptionEntry *)words->entries->data; entry->long_name; entry++) {
        if (entry->arg == TEXT) g_free(*(char **)entry->arg_data);
        if (entry->arg == LIST) g_strfreev(*(char ***)entry->arg_data);
    }
    g_array_unref(words->entries);
    g_ptr_array_unref(words->models);
    g_free(words);
}
