// The plot of BERT's hidden states: a colour for each word, a ring for a right use, a cross for a wrong one.
#include <math.h>

#include "report/chart.h"
#include "report/sections.h"

enum { WIDTH = 860, HEIGHT = 510, SIDE = 400, TOP = 68, MARGIN = 20, PADDING = 12 };

// After Okabe and Ito, with a grey and a violet that show on light and dark.
static const char *const COLORS[] = {"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                     "#cc79a7", "#56b4e9", "#8a8f98", "#7b52d1"};

static void write_mark(FILE *out, double x, double y, const char *color, bool is_wrong)
{
    if (is_wrong)
        fprintf(out, "<path d='M%.1f %.1fl6 6m0-6l-6 6' stroke='%s'/>\n", x - 3, y - 3, color);
    else
        fprintf(out, "<circle cx='%.1f' cy='%.1f' r='3' stroke='%s' fill='none'/>\n", x, y, color);
}

static double coordinate(const GecStatePlane *plane, size_t i, size_t axis)
{
    double value = axis ? plane->points.items[i].y : plane->points.items[i].x;
    return isnan(value) ? 0 : value;
}

static double percent(double share)
{
    return 100 * fmax(share, 0);
}

static void write_plane(FILE *out, const GecStatePlane *plane, const char *title, int left)
{
    double low[2] = {0}, high[2] = {0}; // the points are centred on 0
    for (size_t i = 0; i < plane->points.count; i++)
        for (size_t axis = 0; axis < 2; axis++) {
            low[axis] = fmin(low[axis], coordinate(plane, i, axis));
            high[axis] = fmax(high[axis], coordinate(plane, i, axis));
        }
    fprintf(out,
            "<text x='%d' y='%d' font-weight='600' font-size='14'>%s</text>\n"
            "<path d='M%d %dh%dv%dh-%dz' fill='none' stroke='currentColor' opacity='.25'/>\n"
            "<g stroke-width='1.3' opacity='.85'>\n",
            left, TOP - 8, title, left, TOP, SIDE, SIDE - 10, SIDE);
    for (size_t i = 0; i < plane->points.count; i++) {
        const GecStatePoint *point = &plane->points.items[i];
        double across = (coordinate(plane, i, 0) - low[0]) / fmax(high[0] - low[0], 1e-9);
        double down = (high[1] - coordinate(plane, i, 1)) / fmax(high[1] - low[1], 1e-9);
        write_mark(out, left + PADDING + across * (SIDE - 2 * PADDING),
                   TOP + PADDING + down * (SIDE - 10 - 2 * PADDING),
                   COLORS[(size_t)point->word % GEC_COUNT(COLORS)], point->is_wrong);
    }
    fprintf(
        out,
        "</g>\n<text x='%d' y='%d' opacity='.75'>The first two principal components: %.0f%% of the variance."
        "</text>\n<text x='%d' y='%d' opacity='.75'>Nearest neighbours share the word %.0f%%, right or wrong "
        "%.0f%%.</text>\n",
        left, TOP + SIDE + 8, percent(plane->variance_share), left, TOP + SIDE + 25,
        percent(plane->same_word), percent(plane->same_correctness));
}

static void write_legend(FILE *out, GecTextList words)
{
    fputs("<text x='20' y='28' font-size='15' font-weight='700'>", out);
    for (size_t i = 0; i < GEC_MIN(words.count, GEC_COUNT(COLORS)); i++) {
        fprintf(out, "<tspan dx='%d' fill='%s'>■ ", i ? 16 : 0, COLORS[i]);
        gec_markup_text(out, words.items[i]);
        fputs("</tspan>", out);
    }
    fprintf(out, "</text>\n<text x='%d' y='28'>right</text><text x='%d' y='28'>wrong</text>\n", WIDTH - 120,
            WIDTH - 58);
    write_mark(out, WIDTH - 129, 24, "currentColor", false);
    write_mark(out, WIDTH - 67, 24, "currentColor", true);
}

void gec_report_states_plot(FILE *out, const GecHiddenStates *states, bool is_standalone)
{
    gec_chart_open(out, "BERT's hidden states for right and wrong uses of words, before and after GED", WIDTH,
                   HEIGHT, is_standalone);
    write_legend(out, states->words);
    write_plane(out, &states->before, "Before GED", MARGIN);
    write_plane(out, &states->after, "After GED", WIDTH - MARGIN - SIDE);
    fputs("</svg>\n", out);
}
