/* The parts of a result's JSON that other documents have too. */
#pragma once

#include "problem/result.h"
#include "report/json_writer.h"

void put_trace(JsonWriter *json, const Model *model, const Trace *trace);
void put_error(JsonWriter *json, const Message *error);
