/* From files to a model. The extension and the top-level keys choose the reader. */
#pragma once

#include "model/model.h"

typedef struct ReadOptions {
    size_t agents;      /* how many agents of a .scen; 0: not stated */
    const char *system; /* which system of .mcmt files a formula speaks of, or NULL */
} ReadOptions;

/* Several paths are one model only as .mcmt files, or as .tck and .ta files. NULL after an error. */
Model *model_read(const char *const *paths, size_t count, const ReadOptions *options,
                  Diagnostics *diagnostics);

/* The shape of every reader. `sources` holds one or more Source; a model that needs them takes a reference.
 */
typedef Model *ModelReader(GPtrArray *sources, const ReadOptions *options, Diagnostics *diagnostics);

/* model_read for files that are in memory already. Their names stand for their paths. */
ModelReader model_read_sources;

ModelReader mcmt_read, mkn_read, tck_read;

/* Whether the extension is one of those of which several files make one model. */
bool model_path_combines(const char *path);
