#include "report/figure/chart/columns.h"

#include "report/figure/page/text.h"

void chart_label(const Chart *chart, const char *words, double y, Colour colour) {
    Page *page = chart->plot->page;
    const double right = chart->left - LABEL_GAP_EMS * page->em;
    page_write(page, page_text(page, words, right - page->left + 0.01), (Point){right, y}, ALIGN_RIGHT,
               colour);
}

void chart_heading(const Chart *chart, const char *words) {
    Page *page = chart->plot->page;
    page_write(page, page_text(page, words, (page->right - chart->left) * 0.8),
               (Point){chart->left, page->height + 0.8 * page->em}, ALIGN_LEFT, COLOUR_QUIET);
    page->height += 1.4 * page->em;
}

void chart_rule(const Chart *chart, double y) {
    Page *page = chart->plot->page;
    page_line(page, LAYER_BACKGROUND, (Point){chart->left, y}, (Point){page->right, y},
              (Ink){.stroke = COLOUR_RULE, .width = page->em / 16});
}
