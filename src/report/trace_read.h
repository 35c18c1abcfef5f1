/* The traces of a saved result. */
#pragma once

#include "report/json_reader.h"

typedef struct ResultReader {
    JsonReader json;
    const Model *model;
    Budget *budget;
    Result *result; /* the one being read */
} ResultReader;

/* A copy that the result owns; NULL for NULL. */
const char *result_reader_text(const ResultReader *reader, const json_t *string);
/* The VAR_POS value that a name in `container` stands for. */
Value result_reader_place(ResultReader *reader, const json_t *container, const json_t *name);
/* Adds a trace to the result, after checking that it is a run of the model where that is finite. */
void trace_read(ResultReader *reader, const json_t *object);
