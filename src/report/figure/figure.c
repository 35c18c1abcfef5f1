/* From the options to a page, and from the page to the bytes of a file. */
#include "report/figure/figure.h"

#include "report/figure/chart/pareto.h"
#include "report/figure/compose.h"
#include "report/figure/diagram/diagram.h"
#include "report/figure/diagram/graphviz.h"
#include "report/figure/page/text.h"

bool figure_check(const char *path, const FigureOptions *options, const Model *model,
                  Diagnostics *diagnostics) {
    g_auto(Settings) settings = {0};
    if (!settings_read(path, options, model, &settings, diagnostics)) return false;
    const bool has_graph =
        settings.panels ? settings.panels & PANEL_MAP && !model->grid : model->kind == MODEL_GRAPH;
    return !has_graph || settings.format == FORMAT_DOT || graphviz_check(diagnostics);
}

static GBytes *export_dot(const Settings *settings, const Model *model, const Result *result,
                          Budget *budget) {
    g_autoptr(Page) page = page_new(settings->width, settings->em, settings->mono);
    g_autoptr(Plot) plot = plot_new(model, result, page, budget);
    return diagram_export(plot);
}

static Page *compose_fronts(const Settings *settings, const Model *model, const GPtrArray *results) {
    Page *page = page_new(settings->width, settings->em, settings->mono);
    if (model->name) page_caption(page, model->name, COLOUR_TEXT);
    page->height += 0.45 * page->em;
    pareto_draw(page, results);
    page->height += page->left;
    return page;
}

static GBytes *draw_page(const char *path, const Settings *settings, const Model *model, const Result *result,
                         const GPtrArray *all, Budget *budget, Diagnostics *diagnostics) {
    static Encoder *const encoders[] = {[FORMAT_PNG] = encode_png,
                                        [FORMAT_PDF] = encode_pdf,
                                        [FORMAT_SVG] = encode_svg,
                                        [FORMAT_GIF] = encode_gif};
    const bool shows_fronts =
        all && pareto_has_points(all) && !settings->panels && settings->format != FORMAT_GIF;
    g_autoptr(Page) page = shows_fronts ? compose_fronts(settings, model, all)
                                        : figure_compose(settings, model, result, budget, diagnostics);
    if (!page || budget_stopped(budget)) return NULL;
    page->budget = budget;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    const char *fault = encoders[settings->format](page, settings->pixels, bytes);
    if (!fault) return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
    if (!budget_stopped(budget)) diag_error(diagnostics, NO_SPAN, "cannot draw '%s': %s", path, fault);
    return NULL;
}

GBytes *figure_draw(const char *path, const FigureOptions *options, const Model *model, const Result *result,
                    Budget *budget, Diagnostics *diagnostics) {
    return figure_draw_among(path, options, model, result, NULL, budget, diagnostics);
}

GBytes *figure_draw_among(const char *path, const FigureOptions *options, const Model *model,
                          const Result *result, const GPtrArray *all, Budget *budget,
                          Diagnostics *diagnostics) {
    g_auto(Settings) settings = {0};
    g_autoptr(Result) nothing = result_new();
    if (!result) result = nothing;
    if (!settings_read(path, options, model, &settings, diagnostics)) return NULL;
    g_autoptr(GBytes) bytes = settings.format == FORMAT_DOT
                                  ? export_dot(&settings, model, result, budget)
                                  : draw_page(path, &settings, model, result, all, budget, diagnostics);
    /* Each part leaves out what remains once the budget stops, so those bytes are no figure. */
    if (budget_allows(budget, 0) && !budget_stopped(budget)) return g_steal_pointer(&bytes);
    g_autofree char *why = budget_describe_stop(budget);
    diag_error(diagnostics, NO_SPAN, "cannot draw '%s': %s", path, why);
    return NULL;
}
