// Products, embeddings, activations and layer norm.
#include "backend/reference/internal.h"

void gec_reference_matmul(GecDevice *device, const GecMatmul *op)
{
    (void)device;
    int depth = op->transpose_a ? op->a.n_rows : op->a.n_cols;
    for (int i = 0; i < op->out.n_rows; i++)
        for (int j = 0; j < op->out.n_cols; j++) {
            double sum = op->bias.data ? gec_get(op->bias, 0, j) : 0;
            for (int k = 0; k < depth; k++)
                sum += (op->transpose_a ? gec_get(op->a, k, i) : gec_get(op->a, i, k)) *
                       (op->transpose_b ? gec_get(op->b, j, k) : gec_get(op->b, k, j));
            gec_put_or_add(op->out, i, j, op->relu && sum < 0 ? 0 : sum, op->accumulate);
        }
}

void gec_reference_add_column_sums(GecDevice *device, const GecColumnSums *op)
{
    GecMatrix x = op->x, sums = op->sums;
    (void)device;
    for (int i = 0; i < x.n_rows; i++)
        for (int j = 0; j < x.n_cols; j++)
            gec_add(sums, 0, j, gec_get(x, i, j));
}

void gec_reference_copy_rows(GecDevice *device, const GecCopyRows *op)
{
    (void)device;
    int width = op->out.n_cols;
    for (int i = 0; i < op->n_rows; i++)
        for (int j = 0; j < width; j++) {
            float value = gec_get(op->in, op->in_rows ? op->in_rows[i] : i, j) *
                          gec_dropout_factor(op->dropout, i, width, j) * (op->weight != 0 ? op->weight : 1);
            gec_put_or_add(op->out, op->out_rows ? op->out_rows[i] : i, j, value, op->accumulate);
        }
}

void gec_reference_embed(GecDevice *device, const GecEmbed *op)
{
    (void)device;
    int width = op->out.n_cols;
    for (int i = 0; i < op->out.n_rows; i++)
        for (int j = 0; j < width; j++) {
            float sum = op->scale * gec_get(op->pieces, op->ids[i], j);
            if (op->position_table.data)
                sum += gec_get(op->position_table, op->positions[i], j);
            if (op->shift.data)
                sum += gec_get(op->shift, 0, j);
            gec_put(op->out, i, j, sum * gec_dropout_factor(op->dropout, i, width, j));
        }
}

void gec_reference_embed_backward(GecDevice *device, const GecEmbed *op)
{
    (void)device;
    int width = op->out.n_cols;
    for (int i = 0; i < op->out.n_rows; i++)
        for (int j = 0; j < width; j++) {
            float gradient = gec_get(op->out, i, j) * gec_dropout_factor(op->dropout, i, width, j);
            if (op->pieces.data)
                gec_add(op->pieces, op->ids[i], j, op->scale * gradient);
            if (op->position_table.data)
                gec_add(op->position_table, op->positions[i], j, gradient);
            if (op->shift.data)
                gec_add(op->shift, 0, j, gradient);
        }
}

static double normal_cdf(double x)
{
    return 0.5 * (1 + erf(x * M_SQRT1_2));
}

static double normal_density(double x)
{
    return exp(-0.5 * x * x) / sqrt(2 * M_PI);
}

void gec_reference_gelu(GecDevice *device, const GecGelu *op)
{
    GecMatrix x = op->x, out = op->out;
    (void)device;
    for (int i = 0; i < x.n_rows; i++)
        for (int j = 0; j < x.n_cols; j++)
            gec_put(out, i, j, gec_get(x, i, j) * normal_cdf(gec_get(x, i, j)));
}

void gec_reference_activate_backward(GecDevice *device, const GecActivateBackward *op)
{
    (void)device;
    for (int i = 0; i < op->x.n_rows; i++)
        for (int j = 0; j < op->x.n_cols; j++) {
            double x = gec_get(op->x, i, j);
            double slope = op->activation == GEC_RELU ? x > 0 : normal_cdf(x) + x * normal_density(x);
            double gradient = gec_get(op->gradient, i, j) * slope;
            gec_put(op->gradient, i, j, gradient);
            if (op->sums.data)
                gec_add(op->sums, 0, j, gradient);
        }
}

static const double GELU_CUBE = 0.044715;

// What the tanh form has in place of the normal distribution's function.
static double tanh_cdf(double x)
{
    return 0.5 * (1 + tanh(sqrt(M_2_PI) * (x + GELU_CUBE * x * x * x)));
}

void gec_reference_gated_gelu(GecDevice *device, const GecGatedGelu *op)
{
    (void)device;
    for (int i = 0; i < op->out.n_rows; i++)
        for (int j = 0; j < op->out.n_cols; j++) {
            double gate = gec_get(op->x, i, j);
            gec_put(op->out, i, j, gate * tanh_cdf(gate) * gec_get(op->x, i, op->out.n_cols + j));
        }
}

void gec_reference_gated_gelu_backward(GecDevice *device, const GecGatedGelu *op)
{
    (void)device;
    int width = op->out.n_cols;
    for (int i = 0; i < op->out.n_rows; i++)
        for (int j = 0; j < width; j++) {
            double gate = gec_get(op->x, i, j), d_out = gec_get(op->out, i, j), cdf = tanh_cdf(gate);
            double density = 2 * cdf * (1 - cdf) * sqrt(M_2_PI) * (1 + 3 * GELU_CUBE * gate * gate);
            gec_put(op->x, i, j, d_out * gec_get(op->x, i, width + j) * (cdf + gate * density));
            gec_put(op->x, i, width + j, d_out * gate * cdf);
        }
}

static float branch_factor(const GecBranch *branch, int row, int col)
{
    return branch->weight * gec_dropout_factor(branch->dropout, row, branch->x.n_cols, col);
}

static double norm_input(const GecAddNorm *op, int row, int col)
{
    double sum = gec_get(op->residual, row, col);
    for (const GecBranch *branch = op->branches; branch < op->branches + 2; branch++)
        if (branch->x.data)
            sum += branch_factor(branch, row, col) * gec_get(branch->x, row, col);
    return sum;
}

void gec_reference_add_norm(GecDevice *device, const GecAddNorm *op)
{
    (void)device;
    int width = op->out.n_cols;
    for (int i = 0; i < op->out.n_rows; i++) {
        double mean = 0, variance = 0;
        for (int j = 0; op->bias.data && j < width; j++)
            mean += norm_input(op, i, j) / width;
        for (int j = 0; j < width; j++)
            variance += pow(norm_input(op, i, j) - mean, 2) / width;
        double inverse_deviation = 1 / sqrt(variance + op->epsilon);
        for (int j = 0; j < width; j++) {
            double normalised = (norm_input(op, i, j) - mean) * inverse_deviation;
            if (op->normalised.data)
                gec_put(op->normalised, i, j, normalised);
            gec_put(op->out, i, j,
                    normalised * gec_get(op->gain, 0, j) + (op->bias.data ? gec_get(op->bias, 0, j) : 0));
        }
        if (op->inverse_deviation)
            op->inverse_deviation[i] = inverse_deviation;
    }
}

void gec_reference_add_norm_backward(GecDevice *device, const GecAddNormBackward *op)
{
    (void)device;
    int width = op->d_out.n_cols;
    for (int i = 0; i < op->d_out.n_rows; i++) {
        double mean = 0, mean_along_x = 0; // of the gradient of `normalised`
        for (int j = 0; j < width; j++) {
            double d_normalised = gec_get(op->d_out, i, j) * gec_get(op->gain, 0, j);
            mean += op->d_bias.data ? d_normalised / width : 0;
            mean_along_x += d_normalised * gec_get(op->normalised, i, j) / width;
        }
        for (int j = 0; j < width; j++) {
            double d_out = gec_get(op->d_out, i, j), x = gec_get(op->normalised, i, j);
            double d_sum =
                (d_out * gec_get(op->gain, 0, j) - mean - x * mean_along_x) * op->inverse_deviation[i];
            gec_add(op->d_gain, 0, j, d_out * x);
            if (op->d_bias.data)
                gec_add(op->d_bias, 0, j, d_out);
            gec_put_or_add(op->d_residual, i, j, d_sum, op->accumulate);
            for (int b = 0; b < 2; b++) {
                const GecBranch *branch = &op->d_branches[b];
                if (branch->x.data)
                    gec_put(branch->x, i, j, d_sum * branch_factor(branch, i, j));
                if (op->branch_sums[b].data)
                    gec_add(op->branch_sums[b], 0, j, d_sum * branch_factor(branch, i, j));
            }
        }
    }
}
