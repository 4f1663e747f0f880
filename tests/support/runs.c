#include "support/runs.h"

const char *toy_command(const char *name, const char *overrides)
{
    static const char *train;
    if (!train)
        train = scratch_file("toy.tsv", run("head -n 60 sample/train.tsv").out);
    return format(
        "$GECTRAIN configs/quickstart.ini run.dir=%s run.device=cpu run.threads=1 run.share=false "
        "data.train=%s "
        "data.max_dev_sentences=4 eval.timed_sentences=0 eval.enabled=false analysis.enabled=false "
        "vocab.size=400 bert.layers=1 bert.width=16 bert.ffn=32 "
        "bert.dropout=0.1 mlm.epochs=2 mlm.batch=16 mlm.warmup=0 ged.epochs=2 ged.batch=16 model.width=16 "
        "model.ffn=32 model.encoder_layers=1 model.decoder_layers=1 train.epochs=3 train.max_tokens=200 "
        "train.warmup=2 decode.beam=2 decode.max_length_a=1 decode.max_length_b=2 %s",
        scratch_path(name), train, overrides);
}

const char *toy_pretraining(void)
{
    static const char *text;
    if (!text)
        text = scratch_file("toy-clean.txt", run("tail -n 30 sample/train.tsv | cut -f2").out);
    return format(
        "pseudo.text=%s pseudo.tokenized=true pretrain.epochs=1 pretrain.max_tokens=200 pretrain.warmup=0",
        text);
}

Outcome toy_run(const char *name, const char *overrides)
{
    return run("%s", toy_command(name, overrides));
}

json_t *toy_results(const char *name, const char *overrides)
{
    Outcome outcome = toy_run(name, overrides);
    if (outcome.status != 0)
        fail_msg("%s", outcome.err);
    return parse_json(read_file(format("%s/results.json", scratch_path(name))));
}

json_t *model_info(const char *model)
{
    return parse_json(run("$GECTRAIN info --json %s", scratch_path(model)).out);
}

const char *model_digest(const char *model)
{
    return json_string_value(json_at(model_info(model), "weights_digest"));
}

json_t *json_at(json_t *value, const char *path)
{
    char *rest = format("%s", path);
    for (const char *key; (key = strsep(&rest, "."));)
        if (!(value = json_object_get(value, key)))
            fail_msg("there is no %s", path);
    return value;
}

json_t *parse_json(const char *text)
{
    static json_t *kept;
    json_error_t problem;
    json_t *value = json_loads(text, 0, &problem);
    if (!value)
        fail_msg("%s in:\n%s", problem.text, text);
    json_array_append_new(kept = kept ? kept : json_array(), value);
    return value;
}
