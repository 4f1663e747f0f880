#include "nn/loss.h"

void gec_cross_entropy(GecTape *tape, GecTensor *logits, const int32_t *labels, float smoothing,
                       GecLossSums *sums)
{
    if (!logits || !labels)
        return;
    GEC_RUN(tape, cross_entropy,
            &(GecCrossEntropy){.logits = logits->value,
                               .labels = labels,
                               .smoothing = smoothing,
                               .want_gradient = logits->needs_gradient,
                               .sums = sums});
    if (logits->needs_gradient) {
        logits->gradient = logits->value;
        logits->value.data = NULL;
    }
}
