#include "infer/model.h"

#include <stdlib.h>

GecModel *gec_model_new(GecDevice *device, GecError *err)
{
    GecModel *model = calloc(1, sizeof *model);
    if (model)
        model->seq2seq.device = device;
    else
        gec_error_set(err, "out of memory");
    return model;
}

void gec_model_free(GecModel *model)
{
    if (!model)
        return;
    gec_seq2seq_release(&model->seq2seq);
    json_decref(model->training);
    free(model);
}
