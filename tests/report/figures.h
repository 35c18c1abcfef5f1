/* Figures for the tests to look at: as the list of what is drawn, and as pixels. */
#pragma once

#include "report/figure/compose.h"
#include "support/support.h"

/* The path of the JSON that the program writes for `COMMAND MODEL ARGUMENTS`. */
const char *saved_result(const char *command, const char *model, const char *arguments);
/* The page for a model's file and a result's, which may be NULL: of an animation, or of a still figure. */
Page *page_of(const char *model, const char *result, FigureOptions options);
Page *still_page_of(const char *model, const char *result, FigureOptions options);

/* The first text on the still page that is exactly these words, or NULL. */
const Item *text_on(const Page *page, const char *words);
#define assert_says(page, words) assert_true(text_on(page, words))
/* Fails if two texts overlap, if any is not of the figure's size, or if anything lies off the page. */
void assert_tidy(const Page *page);

typedef struct Picture {
    cairo_t *cairo;
    const Colour *pixels;
    int width, height;
    double scale;
} Picture;

Picture picture_of(const Page *page, double step);
void picture_clear(Picture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_clear)
Colour colour_at(const Picture *picture, Point at);
size_t count_colour(const Picture *picture, Box box, Colour colour);
