#include "report/chart.h"

#include <math.h>
#include <string.h>

enum { LEFT = 56, RIGHT = 24, TOP = 40, BOTTOM = 46, MARK_ROW = 15, MAX_TICKS = 16 };

typedef struct {
    double low, high, step;
    double from_px, to_px;
} Axis;

static double to_pixels(const Axis *axis, double value)
{
    return axis->from_px + (value - axis->low) / (axis->high - axis->low) * (axis->to_px - axis->from_px);
}

static void take_in(Axis *axis, double value)
{
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

// Widens the axis to about `n_steps` whole steps of 1, 2 or 5 times a power of ten.
static void round_out(Axis *axis, double n_steps, double least_step)
{
    if (axis->low > axis->high)
        axis->low = axis->high = 0;
    if (axis->high - axis->low <= 1e-9 * fmax(1, fabs(axis->high)))
        axis->high += fmax(1, fabs(axis->high) / 10);
    double rough = (axis->high - axis->low) / n_steps, power = pow(10, floor(log10(rough)));
    double digit = rough / power;
    axis->step = fmax(least_step, power * (digit > 7 ? 10 : digit > 3 ? 5 : digit > 1.5 ? 2 : 1));
    axis->low = floor(axis->low / axis->step + 1e-9) * axis->step;
    axis->high = ceil(axis->high / axis->step - 1e-9) * axis->step;
}

static bool nth_tick(const Axis *axis, int n, double *value)
{
    *value = (round(axis->low / axis->step) + n) * axis->step;
    return n < MAX_TICKS && *value < axis->high + axis->step / 2;
}

static void write_axes(FILE *out, const GecChart *chart, const Axis *x, const Axis *y)
{
    double tick;
    for (int n = 0; nth_tick(y, n, &tick); n++) {
        double at = to_pixels(y, tick);
        fprintf(out, "<path d='M%.0f %.1fH%.0f' stroke='currentColor' opacity='%s'/>", x->from_px, at,
                x->to_px, n ? ".12" : ".45");
        fprintf(out, "<text x='%d' y='%.1f' text-anchor='end' opacity='.75'>%g</text>\n", LEFT - 8, at + 4,
                tick);
    }
    for (int n = 0; nth_tick(x, n, &tick); n++)
        fprintf(out, "<text x='%.1f' y='%.0f' text-anchor='middle' opacity='.75'>%.7g</text>\n",
                to_pixels(x, tick), y->from_px + 18, tick);
    fprintf(out, "<text x='%.0f' y='%d' text-anchor='middle'>%s</text>\n", (x->from_px + x->to_px) / 2,
            chart->height - 10, chart->x_label);
    fprintf(out, "<text transform='translate(17 %.0f) rotate(-90)' text-anchor='middle'>%s</text>\n",
            (y->from_px + y->to_px) / 2, chart->y_label);
}

static void write_stroke(FILE *out, const GecSeries *series)
{
    fprintf(out, " fill='none' stroke='%s' stroke-width='2.2' stroke-linejoin='round'%s/>\n", series->color,
            series->is_dashed ? " stroke-dasharray='7 4'" : "");
}

static void write_series(FILE *out, const GecSeries *series, const Axis *x, const Axis *y)
{
    const GecChartPoint *end = series->points + series->count;
    fputs("<polyline points='", out);
    for (const GecChartPoint *point = series->points; point < end; point++)
        fprintf(out, "%.1f,%.1f ", to_pixels(x, point->x), to_pixels(y, point->y));
    fputs("'", out);
    write_stroke(out, series);
    if (series->has_dots || series->count == 1)
        for (const GecChartPoint *point = series->points; point < end; point++)
            fprintf(out,
                    "<circle cx='%.1f' cy='%.1f' r='3.2' fill='%s'><title>%s %.4g at %.7g</title></circle>\n",
                    to_pixels(x, point->x), to_pixels(y, point->y), series->color, series->label, point->y,
                    point->x);
}

// Labels stand to the right of their lines and step down rightwards, so that no line crosses a label.
static void write_mark(FILE *out, const GecChart *chart, const GecChartMark *mark, const Axis *x,
                       const Axis *y)
{
    int row = 0;
    for (const GecChartMark *other = chart->marks; other < chart->marks + chart->n_marks; other++)
        row += other->x < mark->x || (other->x == mark->x && other < mark);
    double at = to_pixels(x, mark->x);
    bool fits_right = at + 105 < chart->width;
    int top = TOP + MARK_ROW * row - 6;
    fprintf(out, "<path d='M%.1f %dV%.0f' stroke='currentColor' stroke-dasharray='2 3' opacity='.6'/>", at,
            top, y->from_px);
    fprintf(out, "<text x='%.1f' y='%d' text-anchor='%s'>%s %.2f</text>\n", at + (fits_right ? 5 : -5),
            top + 9, fits_right ? "start" : "end", mark->label, mark->x);
}

void gec_chart_open(FILE *out, const char *title, int width, int height, bool is_standalone)
{
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' width='%d' height='%d' role='img' "
            "font-family='system-ui, sans-serif' font-size='12' fill='currentColor'>\n<title>%s</title>\n",
            width, height, width, height, title);
    if (is_standalone)
        fputs("<style>svg{color:#1f2530} @media (prefers-color-scheme:dark){svg{color:#e4e8ee} "
              "rect{fill:#1a1f27}}</style>\n<rect width='100%' height='100%' rx='10' fill='#fff'/>\n",
              out);
}

void gec_chart_write(FILE *out, const GecChart *chart)
{
    Axis x = {INFINITY, -INFINITY, .from_px = LEFT, .to_px = chart->width - RIGHT};
    Axis y = {INFINITY, -INFINITY, .from_px = chart->height - BOTTOM,
              .to_px = TOP + MARK_ROW * (double)chart->n_marks};
    for (size_t i = 0; i < chart->n_series; i++)
        for (size_t j = 0; j < chart->series[i].count; j++) {
            take_in(&x, chart->series[i].points[j].x);
            take_in(&y, chart->series[i].points[j].y);
        }
    for (size_t i = 0; i < chart->n_marks; i++)
        take_in(&x, chart->marks[i].x);
    round_out(&x, fmax(3.5, chart->width / 110.0), chart->has_whole_x);
    round_out(&y, chart->height / 65.0, 0);

    gec_chart_open(out, chart->title, chart->width, chart->height, chart->is_standalone);
    write_axes(out, chart, &x, &y);
    for (size_t i = 0; i < chart->n_marks; i++)
        write_mark(out, chart, &chart->marks[i], &x, &y);

    size_t legend_at = LEFT;
    for (const GecSeries *series = chart->series; series < chart->series + chart->n_series; series++) {
        if (!series->count)
            continue;
        write_series(out, series, &x, &y);
        fprintf(out, "<text x='%zu' y='22'>%s</text><path d='M%zu 18h18'", legend_at + 24, series->label,
                legend_at);
        write_stroke(out, series);
        legend_at += 46 + 7 * strlen(series->label);
    }
    fputs("</svg>\n", out);
}
