#include "model/read/plan_runs.h"

#include "base/limits.h"
#include "model/read/plan_unread.h"
#include "model/read/plan_values.h"

/* The run that the rows with one key belong to now. */
typedef struct OpenRun {
    Plan *plan;
    const char *label;  /* of the key */
    double next_number; /* the next step's number */
    size_t header_count;
    Text last_row, frame, doubtful_ids[MOST_DOUBTFUL_IDS];
} OpenRun;

typedef struct Runs {
    LogTable *table;
    GHashTable *open; /* by key */
    GString *key;
    GPtrArray *rewound; /* the plans that began only because the time started again */
    bool is_numbered;
    double first_number; /* every run counts its steps from it */
} Runs;

typedef enum IdUse { ID_OF_RUNS, ID_OF_ROWS, ID_UNCLEAR } IdUse;

/* Numbers that go 0, 1, 2, 0, 1, 2 may be three robots or two runs, unless a step or a time tells. */
static IdUse use_of_id(const LogTable *table, size_t place) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    const bool has_order = table->reader->file->has_times || header_has(&table->header, COLUMN_STEP);
    LogTable ahead = *table;
    bool recurs = false;
    for (Text before = {0}; table_next_row(&ahead); before = table_field_at(&ahead, place)) {
        const Text id = table_field_at(&ahead, place);
        table_write_key(&ahead, key);
        if (g_hash_table_add(seen, g_strdup(key->str))) continue;
        if (has_order || text_equal(id, before) || !text_to_integer(id, &(int64_t){0})) return ID_OF_RUNS;
        recurs = true;
    }
    return recurs ? ID_UNCLEAR : g_hash_table_size(seen) > 1 ? ID_OF_ROWS : ID_OF_RUNS;
}

static bool classify_id_columns(LogTable *table) {
    for (size_t i = table->header.key_count; i-- > 0;) {
        const Column *key = &table->header.keys[i];
        const IdUse use = key->meaning == COLUMN_ID ? use_of_id(table, key->place) : ID_OF_RUNS;
        if (use == ID_UNCLEAR)
            return table_error(
                table, key->heading,
                "this column may tell runs apart or count their steps; head it 'run' or 'step'");
        if (use == ID_OF_ROWS) header_drop_key(&table->header, i);
    }
    return true;
}

/* "episode 3, robot r1", and of a ROS heading only its last part. */
static const char *read_label(const LogTable *table, bool *is_named) {
    Arena *arena = table->reader->file->arena;
    g_autoptr(GString) label = g_string_new(NULL);
    for (size_t i = 0; i < table->header.key_count; i++) {
        const Column *key = &table->header.keys[i];
        const char *value = field_to_name(table_field_at(table, key->place), arena);
        const char *dot = memrchr(key->heading.start, '.', key->heading.length - 1);
        const Text heading = text_after(key->heading, dot ? (size_t)(dot + 1 - key->heading.start) : 0);
        g_string_append_printf(label, "%s%.*s %s", i ? ", " : "", TEXT_SHOWN(heading),
                               *value ? value : "\"\"");
        const bool names_traces = !table->reader->file->is_ours || key->meaning == COLUMN_TRACE;
        *is_named |= names_traces && g_str_equal(value, table->reader->trace);
    }
    return arena_text(arena, label->str, label->len);
}

static void label_by_line(const OpenRun *run, uint32_t line) {
    run->plan->label =
        arena_format(run->plan->file->arena, "%s%sfrom line %u", run->label, *run->label ? ", " : "", line);
}

static void start_again(const Runs *runs, OpenRun *run) {
    PlanReader *reader = runs->table->reader;
    label_by_line(run, g_array_index(run->plan->rows, PlanStep, 0).line);
    run->plan = plan_reader_add(reader, NULL, run->plan->is_named);
    label_by_line(run, runs->table->rows.line);
    run->next_number = runs->first_number;
    if (!runs->is_numbered && run->header_count == runs->table->header_count)
        g_ptr_array_add(runs->rewound, run->plan);
}

static OpenRun *run_of_row(const Runs *runs) {
    const LogTable *table = runs->table;
    table_write_key(table, runs->key);
    OpenRun *run = g_hash_table_lookup(runs->open, runs->key->str);
    if (run) return run;
    bool is_named = false;
    const char *label = read_label(table, &is_named);
    run = g_new(OpenRun, 1);
    *run = (OpenRun){.plan = plan_reader_add(table->reader, *label ? label : NULL, is_named),
                     .label = label,
                     .next_number = runs->first_number,
                     .header_count = table->header_count};
    g_hash_table_insert(runs->open, g_strdup(runs->key->str), run);
    return run;
}

static const PlanStep *last_step(const OpenRun *run) {
    const GArray *rows = run->plan->rows;
    return rows->len ? &g_array_index(rows, PlanStep, rows->len - 1) : NULL;
}

/* `number` is the row's step, or NULL. */
static bool starts_again(const Runs *runs, const OpenRun *run, const PlanStep *step, const double *number) {
    const PlanStep *last = last_step(run);
    const bool after_header = run->header_count != runs->table->header_count;
    if (!last) return false;
    if (number) return *number == runs->first_number && (after_header || run->plan->rows->len > 1);
    return after_header ||
           (step->time < last->time && step->time == g_array_index(run->plan->rows, PlanStep, 0).time);
}

/* A log's clock may be coarse, but two poses at one time may also be two robots under a heading that is not
 * known here. Those would differ in a field that is no measurement. */
static bool check_same_time(const LogTable *table, const OpenRun *run) {
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(Text));
    LogTable before = *table;
    before.fields = fields;
    row_split(run->last_row, table->separator, fields);
    for (size_t place = 1; place <= table->header.field_count; place++) {
        const Text text = table_field_at(table, place);
        if (text_equal(text, table_field_at(&before, place)) || header_reads(&table->header, place)) continue;
        if (!field_is_measurement(text))
            return table_error(table, text,
                               "two rows have one time, and differ in this column; if it tells runs apart, "
                               "head it 'run', and else leave it out");
    }
    return true;
}

static bool check_time(const LogTable *table, const OpenRun *run, const PlanStep *step) {
    const PlanStep *last = last_step(run);
    if (!last || !table->reader->file->has_times || step->time > last->time) return true;
    if (step->time == last->time)
        return table->header.is_ros || !table->separator || check_same_time(table, run);
    return table_error(table, table_field(table, table->clock),
                       "the time goes back from line %u; if another run starts here, add a column 'run'",
                       last->line);
}

static bool check_frame(const LogTable *table, const OpenRun *run) {
    const Text frame = table_field(table, COLUMN_FRAME);
    return !last_step(run) || text_equal(frame, run->frame) ||
           table_error(table, frame, "the frame changes from '%.*s'; a run's poses must all be in the map's",
                       TEXT_SHOWN(run->frame));
}

static void mark_new_ids(const LogTable *table, OpenRun *run, PlanStep *step) {
    for (size_t i = 0; i < MOST_DOUBTFUL_IDS && table->doubtful_ids[i]; i++) {
        const Text id = table_field_at(table, table->doubtful_ids[i]);
        if (!text_equal(id, run->doubtful_ids[i])) step->new_ids |= 1 << i;
        run->doubtful_ids[i] = id;
    }
}

static bool add_row(Runs *runs) {
    const LogTable *table = runs->table;
    PlanStep step;
    double number;
    const bool numbered = field_to_number(table_field(table, COLUMN_STEP), &number, &(bool){false});
    if (numbered && !runs->is_numbered) runs->first_number = number;
    runs->is_numbered |= numbered;
    if (!table_read_step(table, &step) || !table_read_values(table, &step) ||
        (table->reader->file->has_times && !table_read_time(table, &step.time)))
        return false;
    OpenRun *run = run_of_row(runs);
    if (starts_again(runs, run, &step, numbered ? &number : NULL)) start_again(runs, run);
    if (table->reader->plans->len > LIMIT_PLANS)
        return table_error(table, table->rows.text, "the file has more than the limit of %d plans",
                           LIMIT_PLANS);
    if (numbered && number != run->next_number)
        return table_error(table, table_field(table, COLUMN_STEP),
                           "expected step %.15g%s%s; a plan has a row for each step, in order",
                           run->next_number, *run->label ? " for " : "", run->label);
    if (!check_time(table, run, &step) || !check_frame(table, run)) return false;
    mark_new_ids(table, run, &step);
    run->frame = table_field(table, COLUMN_FRAME);
    run->next_number += numbered;
    run->header_count = table->header_count;
    run->last_row = table->rows.text;
    return plan_reader_add_row(table->reader, run->plan, step);
}

/* A single row that goes back to the first time is a clock error, not a new run. */
static bool check_restarts(const Runs *runs) {
    const PlanReader *reader = runs->table->reader;
    for (size_t i = 0; i < runs->rewound->len; i++) {
        const GArray *rows = ((const Plan *)runs->rewound->pdata[i])->rows;
        if (rows->len == 1)
            return diag_error(reader->diagnostics,
                              plan_step_span(reader->file, &g_array_index(rows, PlanStep, 0)),
                              "the time goes back to the start, for one row");
    }
    return true;
}

/* Some programs give each row the action that led to it, and so none to the first. */
static void shift_actions_back(const Plan *plan) {
    PlanStep *rows = (PlanStep *)plan->rows->data;
    if (!plan->rows->len || rows[0].action) return;
    for (size_t i = 1; i < plan->rows->len; i++)
        if (!rows[i].action) return;
    for (size_t i = 0; i < plan->rows->len; i++)
        rows[i].action = i + 1 < plan->rows->len ? rows[i + 1].action : NULL;
}

bool table_read_runs(LogTable *table) {
    g_autoptr(GHashTable) open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GPtrArray) rewound = g_ptr_array_new();
    Runs runs = {.table = table, .open = open, .key = key, .rewound = rewound};
    const PlanReader *reader = table->reader;
    if (!classify_id_columns(table) || !table_check_unread(table)) return false;
    while (table_next_row(table))
        if (!add_row(&runs)) return false;
    for (size_t i = 0; reader->file->foreign_actions && i < reader->plans->len; i++)
        shift_actions_back(reader->plans->pdata[i]);
    /* Several of our files joined into one are read as any other log. */
    reader->file->is_ours &= g_hash_table_size(open) == reader->plans->len && !table->header_count;
    return check_restarts(&runs);
}
