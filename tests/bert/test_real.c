// The published BERT, if the hub's cache has it.
#include "support/support.h"

#include "backend/device.h"
#include "base/lines.h"
#include "bert/files.h"
#include "io/pretrained.h"
#include "train/tasks/bert_tuning.h"
#include "train/trainer.h"

enum { N_TRAIN = 64, N_DEV = 32, BATCH = 8 };

static const char *cached_folder(void)
{
    GecError err;
    GecPretrained found;
    const char *model = "google-bert/bert-base-cased";
    if (!gec_pretrained_find_with_wordpiece(model, false, &found, &err) || !found.is_local) {
        print_message("skipped: gectrain fetch %s gets what it needs\n", model);
        skip();
    }
    return format("%s", found.folder.text);
}

static void test_mlm_lowers_the_masked_loss_of_unseen_sentences(void **state)
{
    (void)state;
    GecError err;
    GecBertShape shape;
    GecLines lines;
    GecLabelledSentence sentences[N_TRAIN + N_DEV] = {0};
    const char *folder = cached_folder();
    GecDevice *device = gec_device_open("cpu", 0, &err);
    GecVocab *vocab = gec_bert_folder_describe(folder, &shape, &err);
    GecBert *bert = vocab ? gec_bert_new(device, &shape, GEC_BERT_MLM_HEAD, &err) : NULL;
    assert_ok(bert && gec_bert_folder_load(folder, bert, &err));
    const char *distinct =
        scratch_file("distinct.txt", run("cut -f1 sample/train.tsv | awk '!seen[$0]++'").out);
    assert_ok(gec_lines_read(distinct, test_arena(), &lines, &err));
    for (size_t i = 0; i < GEC_COUNT(sentences); i++)
        assert_ok(
            gec_vocab_encode_words(vocab, lines.items[i], 64, test_arena(), &sentences[i].pieces, &err));

    GecTuningSpec spec = {.head = GEC_BERT_MLM_HEAD,
                          .bert = bert,
                          .bert_vocab = vocab,

                          .batch_sentences = BATCH,
                          .n_frozen_layers = 10};
    assert_ok(gec_labelled_set_of(sentences, N_TRAIN, test_arena(), &spec.train, &err) &&
              gec_labelled_set_of(sentences + N_TRAIN, N_DEV, test_arena(), &spec.dev, &err));
    GecTask *task = gec_tuning_task(&spec, test_arena(), &err);
    GecTrainer *trainer =
        task ? gec_trainer_new(task, (GecTrainerSettings){.beta1 = 0.9f, .beta2 = 0.999f, .clip_norm = 1},
                               &err)
             : NULL;
    double before, after;
    assert_ok(trainer && gec_trainer_dev_loss(trainer, &before, &err));
    for (int i = 0; i < N_TRAIN / BATCH; i++)
        assert_ok(gec_trainer_update(
            trainer, (GecUpdate){.number = i + 1, .lr = 1e-4, .first_batch = i, .n_batches = 1}, &err));
    assert_ok(gec_trainer_metrics(trainer, &(GecTrainerMetrics){0}, &err) &&
              gec_trainer_dev_loss(trainer, &after, &err));
    print_message("held-out masked loss: %.2f, then %.2f\n", before, after);
    assert_true(after < 0.95 * before);
    gec_trainer_free(trainer);
    gec_bert_free(bert);
    gec_vocab_free(vocab);
    gec_device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_mlm_lowers_the_masked_loss_of_unseen_sentences)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
