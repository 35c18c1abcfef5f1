#include "engine/search/posed.h"

#include "model/read/read.h"
#include "support/support.h"
#include <string.h>

Posed posed_new(const char *model_yaml, const char *formula) {
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    g_ptr_array_add(sources, source_new("model.yaml", model_yaml, strlen(model_yaml), &diagnostics));
    Posed posed = {.model = model_read_sources(sources, &(ReadOptions){0}, &diagnostics),
                   .source = source_new("formula", formula, strlen(formula), &diagnostics)};
    if (posed.model)
        posed.spec = spec_parse(posed.source, &posed.model->vocabulary, &(SpecOptions){0}, &diagnostics);
    if (!posed.spec) {
        fail_msg("%s", diagnostics.error);
        return posed;
    }
    Budget *budget = budget_new(0, 0);
    posed.machines = g_new(const Machine *, posed.spec->binder_count);
    for (size_t i = 0; i < posed.spec->binder_count; i++)
        posed.machines[i] = model_machine(posed.model, posed.spec->binders[i].range, budget);
    posed.problem = (Problem){.question = QUESTION_HYPER,
                              .model = posed.model,
                              .spec = posed.spec,
                              .machines = posed.machines,
                              .earliest = true,
                              .budget = budget};
    return posed;
}

void posed_clear(Posed *posed) {
    budget_free(posed->problem.budget);
    g_free(posed->machines);
    spec_free(posed->spec);
    source_free(posed->source);
    model_free(posed->model);
}

Result *posed_solve(const SearchRules *rules, const Problem *problem) {
    Result *result = result_new();
    search_solve_by(rules, problem, result);
    result->earliest = problem->earliest;
    return result;
}
