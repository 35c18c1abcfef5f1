/* A TChecker file as a sequence of declarations: `FIELD:FIELD…{KEY:VALUE:KEY:VALUE…}`. */
#pragma once

#include "base/diagnostics.h"
#include "model/read/text.h"

typedef struct TckDeclaration {
    Text fields, attributes; /* trimmed, and without the braces */
} TckDeclaration;

/* Takes the next declaration off the front of `rest`. Its fields are empty at the end. False after an error.
 */
bool tck_take_declaration(const Source *source, Text *rest, TckDeclaration *declaration,
                          Diagnostics *diagnostics);

typedef struct TckAttribute {
    Text key, value;
    bool has_colon; /* after its key */
} TckAttribute;

/* False at the end. */
bool tck_take_attribute(Text *rest, TckAttribute *attribute);
