#include "report/opacity/leaking_runs.h"

LeakingRuns leaking_runs_of(const OpacityAnswer *answer) {
    const LeakingRuns runs = {g_ptr_array_new(), result_new()};
    for (size_t i = 0; i < answer->table_count && !answer->tables[i].plan; i++)
        for (Notion notion = 0; notion < NOTION_COUNT; notion++) {
            const Trace *run = answer->tables[i].rows[notion].leak.run;
            if (!answer->notions.has[notion] || !run || leaking_run_name(&runs, run)) continue;
            g_ptr_array_add(runs.originals, (void *)run);
            result_copy_trace(runs.named, run)->name = result_text(runs.named, "leak%u", runs.originals->len);
        }
    return runs;
}

void leaking_runs_clear(LeakingRuns *runs) {
    g_ptr_array_unref(runs->originals);
    result_free(runs->named);
}

const char *leaking_run_name(const LeakingRuns *runs, const Trace *run) {
    guint index;
    return g_ptr_array_find(runs->originals, run, &index) ? result_trace(runs->named, index)->name : NULL;
}
