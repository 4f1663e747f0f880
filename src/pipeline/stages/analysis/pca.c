#include "pipeline/stages/analysis/pca.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

enum { MAX_ROUNDS = 500 };

static double dot(const double *a, const double *b, size_t width)
{
    double sum = 0;
    for (size_t j = 0; j < width; j++)
        sum += a[j] * b[j];
    return sum;
}

static void add_scaled(double *sum, const double *term, double scale, size_t width)
{
    for (size_t j = 0; j < width; j++)
        sum[j] += scale * term[j];
}

// Power iteration. `axis` ends as a unit vector, or as zeros if the rows are.
static void find_axis(const double *rows, size_t n_rows, size_t width, double *axis, double *next)
{
    GecRandom random = {0};
    for (size_t j = 0; j < width; j++)
        axis[j] = gec_draw_normal(&random);
    double change = 1;
    for (int round = 0; round < MAX_ROUNDS && change > 1e-12; round++) {
        memset(next, 0, width * sizeof *next);
        for (size_t i = 0; i < n_rows; i++)
            add_scaled(next, rows + i * width, dot(rows + i * width, axis, width), width);
        double length = sqrt(dot(next, next, width));
        change = 0;
        for (size_t j = 0; j < width; j++) {
            double value = length > 0 ? next[j] / length : 0;
            change += (value - axis[j]) * (value - axis[j]);
            axis[j] = value;
        }
    }
}

bool gec_pca(const float *rows, size_t n_rows, size_t width, GecArena *arena, GecProjection *projection,
             GecError *err)
{
    double *rest = GEC_NEW(arena, double, n_rows *width, err), *axis = GEC_NEW(arena, double, 2 * width, err);
    *projection = (GecProjection){gec_arena_alloc(arena, n_rows, sizeof *projection->points, err), 0};
    if (!rest || !axis || !projection->points)
        return false;
    for (size_t j = 0; j < width; j++) {
        double mean = 0;
        for (size_t i = 0; i < n_rows; i++)
            mean += rows[i * width + j] / (double)n_rows;
        for (size_t i = 0; i < n_rows; i++)
            rest[i * width + j] = rows[i * width + j] - mean;
    }
    double total = dot(rest, rest, n_rows * width);
    for (int k = 0; k < 2 && total > 0; k++) {
        find_axis(rest, n_rows, width, axis, axis + width);
        for (size_t i = 0; i < n_rows; i++) {
            double along = projection->points[i][k] = dot(rest + i * width, axis, width);
            add_scaled(rest + i * width, axis, -along, width);
            projection->variance_share += along * along / total;
        }
    }
    return true;
}

double gec_neighbour_agreement(const GecProjection *projection, const int *labels, size_t n_points)
{
    size_t n_agreeing = 0;
    for (size_t i = 0; i < n_points; i++) {
        double least = INFINITY;
        bool agrees = false;
        for (size_t j = 0; j < n_points; j++) {
            double across = projection->points[i][0] - projection->points[j][0];
            double up = projection->points[i][1] - projection->points[j][1];
            if (j != i && across * across + up * up < least) {
                least = across * across + up * up;
                agrees = labels[i] == labels[j];
            }
        }
        n_agreeing += agrees;
    }
    return n_points ? (double)n_agreeing / (double)n_points : 0;
}
