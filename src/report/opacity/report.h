/* The answer of `opacity` as text, JSON and CSV. Of the Report they read the model, the colour and the error.
 */
#pragma once

#include "problem/opacity.h"
#include "report/report.h"

typedef void OpacityWriter(const Report *report, const OpacityAnswer *answer, FILE *out);

OpacityWriter opacity_report_text, opacity_report_json, opacity_report_csv;
