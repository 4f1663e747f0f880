// A line chart as an <svg> element. Its text and grid take the page's `color`.
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    double x, y;
} GecChartPoint;

typedef struct {
    const char *label, *color;
    GecChartPoint *points; // finite, by rising x
    size_t count;
    bool has_dots, is_dashed;
} GecSeries;

typedef struct {
    const char *label;
    double x;
} GecChartMark;

// Labels are written as they are, so they must be the program's own.
typedef struct {
    const char *title, *x_label, *y_label;
    int width, height;
    bool has_whole_x;
    bool is_standalone; // brings its own background and colours
    const GecSeries *series;
    size_t n_series;
    const GecChartMark *marks; // upright lines, each labelled on its own row
    size_t n_marks;
} GecChart;

void gec_chart_write(FILE *out, const GecChart *chart);

// Starts the <svg> element, for a plot of another kind.
void gec_chart_open(FILE *out, const char *title, int width, int height, bool is_standalone);
