#include "engine/hyper/prepared.h"

#include "support/support.h"

Job *prepared_job(const char *model_name, const char *model, const char *formula) {
    const char *models[] = {scratch_file(model_name, model), NULL};
    Job *job = hypertwtl_new(&(HypertwtlRequest){HYPERTWTL_SYNTH, models, .formula = formula});
    if (!job_prepare(job)) fail_msg("%s%s", hypertwtl_error(job), model);
    job->request.models = NULL;
    return job;
}
