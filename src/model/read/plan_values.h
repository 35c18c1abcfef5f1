/* What a plan says of a robot's variables: by their names, or of its heading by a yaw. */
#pragma once

#include "model/read/document.h"
#include "model/read/plan_table.h"

/* Lists the robot variables of the reader's model in its file. */
void plan_reader_list_variables(const PlanReader *reader);
/* Finds their columns in the table's header, whose headings these are. */
bool table_find_values(LogTable *table, const GArray *headings);
/* After that: gives the file a note that names the other columns, if they might hold values too. */
void table_note_unread_values(const LogTable *table, const GArray *headings);
bool table_read_values(const LogTable *table, PlanStep *step);
/* From the `values` of a step of a result, which may be NULL. */
bool result_read_values(const PlanReader *reader, const Document *document, const Node *values,
                        PlanStep *step);
