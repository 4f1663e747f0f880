// M2, and every other format that a corpus may have.
#include "data/corpus/m2.h"

#include "data/corpus/corpus.h"
#include "fuzz.h"

void fuzz(const char *path, char *bytes, size_t size_bytes, GecArena *arena, GecError *err)
{
    (void)bytes, (void)size_bytes;
    GecM2 m2;
    bool is_m2 = gec_m2_read(path, arena, &m2, err);
    require(is_m2 || *err->message);
    for (size_t i = 0; is_m2 && i < m2.blocks.count; i++) {
        GecM2Annotators annotators = {0};
        GecWords corrected;
        require(gec_m2_annotators(&m2.blocks.items[i], arena, &annotators, err));
        for (size_t a = 0; a < annotators.count; a++)
            gec_m2_apply(&m2.blocks.items[i], annotators.items[a], path, arena, &corrected, err);
    }
    GecPairs pairs = {0};
    GecCorpusCounts counts;
    gec_corpus_read(&(GecCorpusSpec){.path = path}, arena, &pairs, &counts, err);
    for (size_t i = 0; i < pairs.count; i++) {
        GecWords words;
        require(gec_words_split(pairs.items[i].source, arena, &words, err) && words.count &&
                words.count == (size_t)pairs.items[i].n_words);
    }
}
