/* libFuzzer's entry, with a target for each parser; `--target=NAME` picks one. Beside the sanitizers' checks,
 * a parser must give either a result or a message, and what it gives must be safe to use. */
#include "input.h"
#include "logic/hyper/spec.h"
#include "logic/temporal/temporal.h"
#include "model/plan.h"
#include "model/read/read.h"
#include "report/result_read.h"
#include <stdio.h>
#include <string.h>

enum { WALK_STEPS = 12, WALK_VARIABLES = 40, WALK_AGENTS = 4 };

static void check_outcome(const void *parsed, const Diagnostics *diagnostics) {
    if (!parsed == !diagnostics->error)
        g_error("%s", parsed ? diagnostics->error : "refused without a message");
    g_assert(parsed || g_utf8_validate(diagnostics->error, -1, NULL));
}

static void walk(const Machine *machine) {
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    g_assert(machine->initial_count);
    State state = machine->initial[machine->initial_count - 1];
    for (size_t time = 0; time < WALK_STEPS; time++) {
        g_assert(state < machine->state_count);
        const size_t count = machine_moves(machine, state, moves);
        g_assert(count && count <= machine->most_moves);
        for (VariableId id = 0; id < MIN(signature_size(machine->signature), WALK_VARIABLES); id++)
            machine_value(machine, id, moves[time % count]);
        state = moves[time % count].to;
    }
}

/* NULL if no run starts there, or if the machine would have to be composed. */
static const Machine *machine_at(const Model *model, Range range) {
    const Vocabulary *vocabulary = &model->vocabulary;
    if (model->kind != MODEL_GRID && model->kind != MODEL_GRAPH) return NULL;
    if (vocabulary->has_runs && !vocabulary->has_runs(vocabulary->context, range)) return NULL;
    return model_machine(model, range, &(Budget){0});
}

static Model *next_model(const char *name) {
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    do g_ptr_array_add(sources, input_next(name, &diagnostics));
    while (model_path_combines(name) && input_has_more());
    Model *model = diagnostics.error ? NULL : model_read_sources(sources, &(ReadOptions){0}, &diagnostics);
    check_outcome(model, &diagnostics);
    return model;
}

static void parse_temporal(Span text, TemporalLogic logic, const Model *model) {
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(TemporalSpec) spec =
        temporal_parse(text, logic, model ? &model->vocabulary : NULL, false, &diagnostics);
    check_outcome(spec, &diagnostics);
    g_autoptr(GString) explanation = g_string_new(NULL);
    if (spec) temporal_explain(spec, explanation);
}

static void fuzz_model(const char *name) {
    g_autoptr(Model) model = next_model(name);
    if (!model) return;
    if (model->ctl.source) parse_temporal(model->ctl, LOGIC_CTL, model);
    for (int agent = NO_AGENT; agent < (int)MIN(model->vocabulary.agent_count, WALK_AGENTS); agent++)
        for (Variant variant = VARIANT_PLAIN; variant <= VARIANT_BUMP; variant++) {
            const Machine *machine = machine_at(model, (Range){agent, variant});
            if (machine) walk(machine);
        }
}

/* The model comes from the second file, and is NULL if that is missing or wrong. */
typedef void ParserOfText(const Source *source, const Model *model);

static void parse_hyper(const Source *source, const Model *model) {
    g_auto(Diagnostics) diagnostics = {0}, again = {0};
    const Vocabulary *vocabulary = model ? &model->vocabulary : NULL;
    const SpecOptions options = {.lengths = &(NamedNumber){"real", 4}, .length_count = 1};
    g_autoptr(Spec) spec = spec_parse(source, vocabulary, &options, &diagnostics);
    check_outcome(spec, &diagnostics);
    if (!spec || !model) return;
    g_autoptr(Source) printed = source_new("printed", spec->text, strlen(spec->text), &again);
    g_autoptr(Spec) reread = spec_parse(printed, vocabulary, &options, &again);
    if (!reread && !strstr(again.error, "limit"))
        g_error("the formula as printed does not parse: %s", again.error);
}

static void parse_ctl_and_ltl(const Source *source, const Model *model) {
    parse_temporal(span_at(source, 0, source->length), LOGIC_CTL, model);
    parse_temporal(span_at(source, 0, source->length), LOGIC_LTL, model);
}

static void follow_plan(Plan *plan, const Model *model) {
    for (Variant variant = VARIANT_PLAIN; variant <= VARIANT_BUMP; variant++) {
        const Machine *base = machine_at(model, (Range){NO_AGENT, variant});
        if (!base) return;
        g_auto(Diagnostics) refusal = {0};
        g_autoptr(Machine) machine =
            plan_machine(plan, base, variant == VARIANT_BUMP ? THEN_GOES_ON : THEN_STAYS, &refusal);
        check_outcome(machine, &refusal);
        if (machine) walk(machine);
    }
}

static void parse_plan(const Source *source, const Model *model) {
    g_auto(Diagnostics) diagnostics = {0};
    const PlanOptions options = {"a", source->length % 2 ? 0.5 : 0, model, RUNS_OF_TRACE};
    g_autoptr(GPtrArray) plans =
        plans_parse(source_new("plan", source->text, source->length, &diagnostics), &options, &diagnostics);
    check_outcome(plans, &diagnostics);
    for (size_t i = 0; plans && model && i < plans->len; i++) follow_plan(plans->pdata[i], model);
}

static void parse_result(const Source *source, const Model *model) {
    if (!model) return;
    g_auto(Diagnostics) diagnostics = {0};
    Budget budget = {0};
    g_autoptr(GPtrArray) results = results_read(source, model, &budget, &diagnostics);
    check_outcome(results, &diagnostics);
}

typedef struct Target {
    const char *name;
    const char *model_name; /* its extension chooses the reader */
    ParserOfText *parse;    /* NULL: the model itself is under test */
} Target;

static const Target targets[] = {
    {"hypertwtl", "model.yaml", parse_hyper},
    {"temporal", "model.yaml", parse_ctl_and_ltl},
    {"plan", "model.yaml", parse_plan},
    {"result", "model.yaml", parse_result},
    {"yaml", "model.yaml", NULL},
    {"ros", "model.yaml", NULL},
    {"ddctl", "model.json", NULL},
    {"dts", "dts.txt", NULL},
    {"movingai", "model.scen", NULL},
    {"mcmt", "model.mcmt", NULL},
    {"mkn", "model.mkn", NULL},
    {"tck", "model.tck", NULL},
};

static const Target *target;

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    static const char option[] = "--target=";
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    for (int i = 1; i < *count; i++)
        for (size_t k = 0; g_str_has_prefix((*arguments)[i], option) && k < G_N_ELEMENTS(targets); k++)
            if (strcmp((*arguments)[i] + strlen(option), targets[k].name) == 0) target = &targets[k];
    if (target) return 0;
    fputs("give --target=NAME, with a name from fuzz/targets.c\n", stderr);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    input_start(bytes, size);
    if (!target->parse) {
        fuzz_model(target->model_name);
        return 0;
    }
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(Source) source = input_next("input", &diagnostics);
    g_autoptr(Model) model = source && input_has_more() ? next_model(target->model_name) : NULL;
    if (source) target->parse(source, model);
    return 0;
}
