#include "report/published.h"

#include <string.h>

#include "base/arena.h"

const char *const gec_paper_names[] = {"Kaneko et al. 2020", "Sun & Wang 2022"};

const GecBenchmark gec_benchmarks[] = {
    [GEC_BEA_TEST] = {"BEA-2019", "test", "errant", "ABCN.test.bea19.orig", 4477,
                      .digest = "2cfa640656abda93"},
    [GEC_CONLL_2014] = {"CoNLL-2014", "test", "m2", "official-2014.combined.m2", 1312,
                        .digest = "07771f4653844f27"},
    [GEC_FCE_TEST] = {"FCE", "test", "m2", "fce.test.gold.bea19.m2", 2695, .size_bytes = 490767},
    [GEC_JFLEG_TEST] = {"JFLEG", "test", "gleu", "test.ref0", 747, .digest = "1ab8b6259249a9bf"},
    [GEC_NLPCC_2018] = {"NLPCC-2018", "test", "m2", "gold.01", 2000, .digest = "0c4ae4ec8c777168"},
    [GEC_BEA_DEV] = {"BEA-2019", "dev", "errant", "ABCN.dev.gold.bea19.m2", 4384,
                     .digest = "00585234d767dac4"},
    {"FCE", "dev", "m2", "fce.dev.gold.bea19.m2", 2191, .size_bytes = 387109},
    {"JFLEG", "dev", "gleu", "dev.ref0", 754, .digest = "6d09db2457796695"},
};

static bool has_name(const char *path, const char *start)
{
    return strncmp(basename(path), start, strlen(start)) == 0;
}

const GecBenchmark *gec_benchmark_find(const char *path, size_t n_sentences)
{
    for (size_t i = 0; i < GEC_COUNT(gec_benchmarks); i++)
        if (has_name(path, gec_benchmarks[i].file) && n_sentences == gec_benchmarks[i].n_sentences)
            return &gec_benchmarks[i];
    return NULL;
}

const char *gec_corpus_short_name(const char *path)
{
    static const struct {
        const char *file, *name;
    } CORPORA[] = {{"ABC.train.gold.bea19.m2", "W&I"},
                   {"fce.train.gold.bea19.m2", "FCE"},
                   {"nucle.train.gold.bea19.m2", "NUCLE"},
                   {"lang8.train.auto.bea19.m2", "Lang-8"}};
    for (size_t i = 0; i < GEC_COUNT(CORPORA); i++)
        if (has_name(path, CORPORA[i].file))
            return CORPORA[i].name;
    return basename(path);
}

#define REAL "W&I, FCE, NUCLE, Lang-8"
static const char ENGLISH[] = REAL, KIYONO[] = REAL "; pseudo-data of Kiyono et al. 2019",
                  SYNTHETIC[] = REAL "; 300 million pseudo-pairs", CHINESE[] = "the NLPCC-2018 training set";

// clang-format off
#define KANEKO(config, data) GEC_KANEKO, GEC_PLAIN, config, data, 4, false, 1
#define SUN(config, data, setting, lambda) GEC_SUN_WANG, setting, config, data, 1, false, lambda
const GecPublishedRow gec_published_rows[] = {
    {KANEKO("no_bert", ENGLISH),              {{51.5, 43.2, 49.6}, {59.2, 31.2, 50.2}, {61.7, 46.4, 57.9}, {.f = 52.7}}},
    {KANEKO("bert_init", ENGLISH),            {{55.1, 43.7, 52.4}, {61.3, 31.5, 51.4}, {62.4, 46.9, 58.5}, {.f = 53.0}}},
    {KANEKO("bert_fuse", ENGLISH),            {{57.5, 44.9, 54.4}, {62.3, 31.3, 52.0}, {64.0, 47.6, 59.8}, {.f = 54.1}}},
    {KANEKO("bert_fuse_mask", ENGLISH),       {{57.1, 44.7, 54.1}, {62.9, 32.2, 52.8}, {64.3, 48.1, 60.2}, {.f = 54.2}}},
    {KANEKO("bert_fuse_ged", ENGLISH),        {{58.1, 44.8, 54.8}, {63.6, 33.0, 53.6}, {65.0, 49.6, 61.2}, {.f = 54.4}}},
    {KANEKO("no_bert_pseudo", KIYONO),        {{66.1, 59.9, 64.8}, {68.5, 44.8, 61.9}, {56.5, 48.1, 54.9}, {.f = 61.0}}},
    {KANEKO("bert_fuse_pseudo", KIYONO),      {{66.6, 60.0, 65.2}, {68.3, 45.7, 62.1}, {59.7, 48.5, 57.0}, {.f = 61.2}}},
    {KANEKO("bert_fuse_mask_pseudo", KIYONO), {{67.0, 60.0, 65.4}, {68.8, 45.3, 62.3}, {59.7, 47.1, 56.6}, {.f = 61.2}}},
    {KANEKO("bert_fuse_ged_pseudo", KIYONO),  {{67.1, 60.1, 65.6}, {69.2, 45.6, 62.6}, {59.8, 46.9, 56.7}, {.f = 61.3}}},
    {GEC_KANEKO, GEC_PLAIN, "bert_fuse_ged_pseudo_ensemble", KIYONO, 1, true, 1,
                                              {{72.3, 61.4, 69.8}, {72.6, 46.4, 65.2}, {62.8, 48.8, 59.4}, {.f = 62.0}}},

    {SUN("apd_big", ENGLISH, GEC_PLAIN, 1),                 {{57.4, 41.8, 53.4}}},
    {SUN("apd_big", ENGLISH, GEC_PRECISION, 0.45),          {{63.6, 32.9, 53.6}}},
    {SUN("apd_big", ENGLISH, GEC_BALANCE, 0.75),            {{59.8, 39.0, 54.0}}},
    {SUN("apd_big", ENGLISH, GEC_RECALL, 1.95),             {{51.4, 47.6, 50.5}}},
    {SUN("apd_big_pseudo", SYNTHETIC, GEC_PLAIN, 1),        {{66.7, 62.3, 65.8}}},
    {SUN("apd_big_pseudo", SYNTHETIC, GEC_PRECISION, 0.2),  {{78.5, 43.0, 67.4}}},
    {SUN("apd_big_pseudo", SYNTHETIC, GEC_BALANCE, 0.45),   {{72.6, 55.4, 68.3}}},
    {SUN("apd_big_pseudo", SYNTHETIC, GEC_RECALL, 1.85),    {{61.9, 65.6, 62.6}}},
    {SUN("apd_bart", SYNTHETIC, GEC_PLAIN, 1),              {{76.1, 65.6, 73.8}}},
    {SUN("apd_bart", SYNTHETIC, GEC_PRECISION, 0.25),       {{88.1, 44.8, 73.8}}},
    {SUN("apd_bart", SYNTHETIC, GEC_BALANCE, 0.75),         {{78.7, 63.2, 75.0}}},
    {SUN("apd_bart", SYNTHETIC, GEC_RECALL, 2.5),           {{67.7, 72.0, 68.5}}},
    {SUN("apd_chinese", CHINESE, GEC_PLAIN, 1),             {[GEC_NLPCC_2018] = {41.5, 25.7, 36.9}}},
    {SUN("apd_chinese", CHINESE, GEC_PRECISION, 0.25),      {[GEC_NLPCC_2018] = {52.9, 12.8, 32.6}}},
    {SUN("apd_chinese", CHINESE, GEC_BALANCE, 0.75),        {[GEC_NLPCC_2018] = {44.6, 22.7, 37.4}}},
    {SUN("apd_chinese", CHINESE, GEC_RECALL, 2.5),          {[GEC_NLPCC_2018] = {34.2, 34.6, 34.3}}},
    {0},
};
// clang-format on
