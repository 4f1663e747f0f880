#include "infer/sweep.h"

#include <math.h>
#include <string.h>

static const double BETAS[GEC_N_SETTINGS] = {[GEC_PRECISION] = 0.3, [GEC_BALANCE] = 0.5, [GEC_RECALL] = 1};
static const double LAMBDA_REACH = 0.151; // of a neighbourhood, which has the next floor each way too
// Strict, since the cell that is tested is the best of hundreds.
static const double SIGNIFICANCE = 0.01;
static const GecResampling RESAMPLING = {1000, 1};

typedef struct {
    GecSweep *sweep;
    GecScorer *scorer;
    const GecLineEdits *proposals; // [n_lines, n_points]
    int plain;                     // the point of λ = 1
} Job;

static double floor_at(int floor)
{
    return floor / 20.0;
}

bool gec_lambda_grid_check(GecLambdaGrid grid, GecError *err)
{
    if (grid.first > grid.last)
        return gec_fail(err, "the lowest lambda, %g, is above the highest, %g", grid.first, grid.last);
    return (grid.last - grid.first) / grid.step < GEC_MAX_GRID_POINTS - 2 ||
           gec_fail(err, "steps of %g from %g to %g make over %d values of lambda", grid.step, grid.first,
                    grid.last, GEC_MAX_GRID_POINTS - 2);
}

int gec_lambda_grid_fill(GecLambdaGrid grid, double lambdas[GEC_MAX_GRID_POINTS])
{
    int count = 0;
    double last = 0;
    for (int i = 0;; i++) {
        double lambda =
            round(1e6 * (grid.first + i * grid.step)) / 1e6; // the very number that a user would type
        bool is_past = lambda > grid.last;
        if (last < 1 && (lambda > 1 || is_past))
            lambdas[count++] = 1;
        if (is_past)
            return count;
        lambdas[count++] = last = lambda;
    }
}

static bool read_sources(GecSweep *sweep, const GecM2 *gold, GecArena *arena, GecError *err)
{
    sweep->n_lines = gold->blocks.count;
    if (!sweep->n_lines)
        return gec_fail(err, "%s has no sentences to sweep", gold->name);
    if (!(sweep->sources = GEC_NEW(arena, const char *, sweep->n_lines, err)))
        return false;
    for (size_t i = 0; i < sweep->n_lines; i++)
        if (!(sweep->sources[i] = gec_words_join(gold->blocks.items[i].source, arena, err)))
            return false;
    return true;
}

static bool decode_points(Job *job, const GecSweepOptions *options, GecArena *arena, GecError *err)
{
    GecSweep *sweep = job->sweep;
    double lambdas[GEC_MAX_GRID_POINTS];
    sweep->n_points = gec_lambda_grid_fill(options->grid, lambdas);
    if (!(sweep->points = GEC_NEW(arena, GecSweepPoint, sweep->n_points, err)))
        return false;
    job->proposals = options->find_edits(options->context, (GecLambdas){lambdas, sweep->n_points},
                                         (GecWords){sweep->sources, sweep->n_lines}, arena, err);
    for (int l = 0; job->proposals && l < sweep->n_points; l++) {
        sweep->points[l].lambda = lambdas[l];
        job->plain = lambdas[l] == 1 ? l : job->plain;
        for (size_t i = 0; i < sweep->n_lines; i++)
            sweep->points[l].n_abandoned += job->proposals[i * sweep->n_points + l].was_abandoned;
    }
    return job->proposals;
}

static const char **lines_at(const Job *job, GecSweepCell cell, GecArena *arena, GecError *err)
{
    const GecSweep *sweep = job->sweep;
    return gec_lines_with_edits((GecWords){sweep->sources, sweep->n_lines}, job->proposals + cell.point,
                                sweep->n_points, floor_at(cell.floor), arena, err);
}

static bool score_cells(const Job *job, GecArena *scratch, GecError *err)
{
    GecSweep *sweep = job->sweep;
    for (int l = 0; l < sweep->n_points; l++)
        for (int floor = 0; floor < GEC_N_FLOORS; floor++, gec_arena_reset(scratch)) {
            const char **lines = lines_at(job, (GecSweepCell){l, floor}, scratch, err);
            if (!lines || !gec_scorer_count(job->scorer, lines, sweep->n_lines, GEC_STANDARD_BETA,
                                            &sweep->points[l].counts[floor], err))
                return gec_fail_within(err, "scoring lambda %.2f", sweep->points[l].lambda);
        }
    return true;
}

// The mean over a neighbourhood, in which the cell's own floor counts twice.
static double smoothed_f(const GecSweep *sweep, GecSweepCell cell, double beta)
{
    double sum = 0, total = 0;
    for (const GecSweepPoint *point = sweep->points; point < sweep->points + sweep->n_points; point++)
        for (int floor = GEC_MAX(cell.floor - 1, 0); floor <= GEC_MIN(cell.floor + 1, GEC_N_FLOORS - 1);
             floor++) {
            double weight = (fabs(point->lambda - sweep->points[cell.point].lambda) < LAMBDA_REACH) *
                            (1 + (floor == cell.floor));
            sum += weight * gec_f_score(point->counts[floor], beta);
            total += weight;
        }
    return sum / total;
}

GecSweepCell gec_sweep_pick(const GecSweep *sweep, int first, int end, double beta)
{
    const double rounding = 1e-12; // different counts can give one F but for their last bits
    GecSweepCell best = {first, 0};
    double best_f = -1, best_distance = 0;
    for (GecSweepCell cell = best; cell.point < end; cell.point++)
        for (cell.floor = 0; cell.floor < GEC_N_FLOORS; cell.floor++) {
            double f = smoothed_f(sweep, cell, beta);
            double distance =
                fabs(sweep->points[cell.point].lambda - 1) + fabs(floor_at(cell.floor) - GEC_DEFAULT_FLOOR);
            if (f > best_f + rounding || (f > best_f - rounding && distance < best_distance - rounding)) {
                best = cell;
                best_f = f;
                best_distance = distance;
            }
        }
    return best;
}

static bool sum_up(const Job *job, const char **lines, double beta, GecArena *arena,
                   GecStatistics *statistics, GecError *err)
{
    GecJudgements sentences;
    return lines &&
           gec_scorer_judge(job->scorer, lines, job->sweep->n_lines, GEC_STANDARD_BETA, arena, &sentences,
                            err) &&
           gec_judgements_statistics(sentences, beta, arena, statistics, err);
}

// λ stays at 1, with its best floor, unless another cell is better by more than chance.
static bool choose_cell(const Job *job, double beta, GecArena *scratch, GecSweepCell *cell, GecError *err)
{
    const GecSweep *sweep = job->sweep;
    GecSweepCell rival = gec_sweep_pick(sweep, 0, sweep->n_points, beta);
    *cell = gec_sweep_pick(sweep, job->plain, job->plain + 1, beta);
    if (gec_f_score(sweep->points[rival.point].counts[rival.floor], beta) <=
        gec_f_score(sweep->points[cell->point].counts[cell->floor], beta))
        return true;
    GecStatistics of_rival, of_cell;
    if (!sum_up(job, lines_at(job, rival, scratch, err), beta, scratch, &of_rival, err) ||
        !sum_up(job, lines_at(job, *cell, scratch, err), beta, scratch, &of_cell, err))
        return false;
    if (gec_paired_p_value(&of_rival, &of_cell, RESAMPLING) < SIGNIFICANCE)
        *cell = rival;
    return true;
}

static bool choose_settings(const Job *job, GecArena *arena, GecArena *scratch, GecError *err)
{
    GecSweep *sweep = job->sweep;
    for (int s = 0; s < GEC_N_SETTINGS; s++) {
        GecSweepCell cell = {job->plain, 0};
        GecStatistics statistics;
        if (s != GEC_PLAIN && !choose_cell(job, BETAS[s], scratch, &cell, err))
            return false;
        const GecSweepPoint *point = &sweep->points[cell.point];
        GecSweptSetting *setting = &sweep->settings[s];
        *setting = (GecSweptSetting){{point->lambda, floor_at(cell.floor)},
                                     point->counts[cell.floor],
                                     .lines = lines_at(job, cell, arena, err)};
        if (!sum_up(job, setting->lines, GEC_STANDARD_BETA, scratch, &statistics, err) ||
            !gec_bootstrap(&statistics, NULL, RESAMPLING, &setting->interval, err))
            return false;
    }
    return true;
}

GecSweep *gec_sweep(const GecM2 *gold, const GecSweepOptions *options, GecArena *arena, GecError *err)
{
    Job job = {.sweep = GEC_NEW(arena, GecSweep, 1, err)};
    if (!job.sweep || !gec_lambda_grid_check(options->grid, err) ||
        !read_sources(job.sweep, gold, arena, err))
        return NULL;
    job.sweep->metric = options->scoring.metric;
    job.scorer = gec_scorer_open(gold, &options->scoring, err); // it can fail, so before the long work
    GecArena *scratch = job.scorer ? gec_arena_new(err) : NULL;
    bool ok = scratch && decode_points(&job, options, arena, err) && score_cells(&job, scratch, err) &&
              choose_settings(&job, arena, scratch, err);
    gec_arena_free(scratch);
    gec_scorer_close(job.scorer);
    return ok ? job.sweep : NULL;
}

void gec_sweep_adopt(const GecSweep *sweep, GecEditPolicy *policy)
{
    policy->is_swept = true;
    for (int s = 0; s < GEC_N_SETTINGS; s++)
        policy->points[s] = sweep->settings[s].point;
}

const char *gec_sweep_warning(const GecSweep *sweep)
{
    GecCounts counts = sweep->settings[GEC_BALANCE].counts;
    if (counts.fp > counts.tp)
        return "This model does more harm than good: on the dev set, most of its edits are wrong.";
    return counts.tp || !counts.fn ? NULL : "This model does no good: on the dev set, it corrects no error.";
}
