// SentencePiece BPE, with bytes for whatever has no piece.
#include "data/vocab/sentencepiece_shim.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <sentencepiece_trainer.h>

namespace
{

struct Rules {
    sentencepiece::SentencePieceProcessor processor;
    int byte_ids[256];
};

class Sentences : public sentencepiece::SentenceIterator
{
  public:
    Sentences(const char *const *items, size_t count) : next(items), end(items + count)
    {
        advance();
    }
    bool done() const override
    {
        return is_done;
    }
    void Next() override
    {
        advance();
    }
    const std::string &value() const override
    {
        return current;
    }
    sentencepiece::util::Status status() const override
    {
        return {};
    }

  private:
    void advance()
    {
        is_done = next == end;
        if (!is_done)
            current = with_short_words(*next++);
    }

    // The trainer aborts on a word of 32,768 characters, and takes time in the square of a word's length.
    static std::string with_short_words(std::string_view text)
    {
        constexpr size_t MAX_WORD_BYTES = 4096;
        std::string cut;
        size_t word_bytes = 0;
        for (char byte : text) {
            if (word_bytes >= MAX_WORD_BYTES && (byte & 0xC0) != 0x80) {
                cut += ' ';
                word_bytes = 0;
            }
            word_bytes = byte == ' ' ? 0 : word_bytes + 1;
            cut += byte;
        }
        return cut;
    }

    const char *const *next, *const *end;
    std::string current;
    bool is_done = false;
};

std::string learn_model(const char *const *sentences, size_t n_sentences, int max_size)
{
    if (std::none_of(sentences, sentences + n_sentences, [](const char *text) { return *text; }))
        throw std::runtime_error("there is no text to learn a vocabulary from");
    const std::unordered_map<std::string, std::string> options = {
        {"model_type", "bpe"},
        {"vocab_size", std::to_string(std::max(max_size, int{GEC_N_FIXED_PIECES}))},
        {"hard_vocab_limit", "false"},
        {"normalization_rule_name", "identity"},
        {"remove_extra_whitespaces", "false"},
        {"byte_fallback", "true"},
        {"character_coverage", "0.9999"},
        {"max_sentence_length", "60000"}, // it skips longer lines
        {"bos_id", std::to_string(GEC_ID_START)},
        {"pad_id", std::to_string(GEC_ID_PAD)},
        {"eos_id", std::to_string(GEC_ID_END)},
        {"unk_id", std::to_string(GEC_ID_UNKNOWN)},
        {"num_threads", "1"},
        {"minloglevel", "2"},
    };
    Sentences iterator(sentences, n_sentences);
    std::string model;
    auto status = sentencepiece::SentencePieceTrainer::Train(options, &iterator, &model);

    const char *too_small = status.ok() ? nullptr : strstr(status.error_message(), "than required_chars.");
    int least_size;
    if (too_small && sscanf(too_small, "than required_chars. %*d vs %d", &least_size) == 1)
        throw std::runtime_error("a vocabulary of " + std::to_string(max_size) +
                                 " pieces is too small: the bytes and this text's characters need at least " +
                                 std::to_string(least_size));
    check(status, "cannot learn a vocabulary");
    return model;
}

// The library trusts a model's character maps and runs its self-tests, so it sees only models like ours.
void check_is_plain_bpe(std::string_view model)
{

    bool is_bpe = false, is_plain = true;
    for_each_field(model, [&](uint64_t part, uint64_t, std::string_view message) {
        is_plain &= part >= PIECE && part <= NORMALISER;
        for_each_field(message, [&](uint64_t field, uint64_t number, std::string_view bytes) {
            if (part == TRAINER && field == MODEL_TYPE)
                is_plain &= is_bpe = number == BPE && bytes.empty();
            is_plain &= part != NORMALISER || field != CHARACTER_MAP || bytes.empty();
        });
    });
    if (!is_bpe || !is_plain)
        throw std::runtime_error("the vocabulary is damaged: it is not a plain BPE model");
}

bool encode(const GecVocab *vocab, const char *text, GecIds *ids, GecError *err)
{
    return guarded(err, [&] {
        const auto &rules = *static_cast<const Rules *>(vocab->rules);
        // A typed U+2581 would come back as a space. NUL, which no text holds, stands in for it on the way
        // through SentencePiece, and then gives way to the mark's three bytes.
        std::vector<int> pieces, spelt;
        check(rules.processor.Encode(replace_space_marks(text, '\0'), &pieces), "cannot encode a sentence");
        for (int id : pieces) {
            if (id != rules.byte_ids[0])
                spelt.push_back(id);
            else
                for (const char *byte = SPACE_MARK; *byte; byte++)
                    spelt.push_back(rules.byte_ids[static_cast<uint8_t>(*byte)]);
        }
        if (spelt.size() > strlen(text) + 1)
            throw std::runtime_error("the vocabulary has no piece for a space");
        std::copy(spelt.begin(), spelt.end(), ids->items + ids->count);
        ids->count += static_cast<int>(spelt.size());
        return true;
    });
}

bool open_model(GecVocab *vocab, GecError *err)
{
    std::string model(vocab->bytes, vocab->size_bytes);
    check_is_plain_bpe(model);
    auto *rules = new Rules;
    vocab->rules = rules;
    vocab->free_rules = [](void *owned) { delete static_cast<Rules *>(owned); };
    vocab->encode = encode;
    vocab->adds_space = true;
    auto &processor = rules->processor;
    check(processor.LoadFromSerializedProto(model), "the vocabulary is damaged");
    if (processor.eos_id() != GEC_ID_END || processor.unk_id() != GEC_ID_UNKNOWN)
        throw std::runtime_error("the vocabulary numbers its special pieces in another way");

    vocab->size = processor.GetPieceSize();
    std::vector<std::string> texts(vocab->size);
    for (int id = GEC_N_SPECIAL_IDS; id < vocab->size; id++)
        texts[id] = replace_space_marks(processor.IdToPiece(id).c_str(), ' ');
    for (int byte = 0; byte < 256; byte++) {
        char name[16];
        snprintf(name, sizeof name, "<0x%02X>", byte);
        int id = rules->byte_ids[byte] = processor.PieceToId(name);
        if (!processor.IsByte(id))
            throw std::runtime_error("the vocabulary has no pieces for single bytes");
        texts[id] = std::string(1, static_cast<char>(byte));
    }
    vocab->texts = GEC_NEW(vocab->arena, const char *, vocab->size, err);
    bool ok = vocab->texts;
    for (int id = 0; ok && id < vocab->size; id++)
        ok = (vocab->texts[id] = gec_arena_strndup(vocab->arena, texts[id].data(), texts[id].size(), err));
    return ok;
}

} // namespace

GecVocab *gec_vocab_learn(const char *const *sentences, size_t n_sentences, int max_size, GecError *err)
{
    return guarded(err, [&] {
        std::string model = learn_model(sentences, n_sentences, max_size);
        return gec_vocab_from_bytes(model.data(), model.size(), err);
    });
}

bool gec_sentencepiece_open(GecVocab *vocab, GecError *err)
{
    return guarded(err, [&] { return open_model(vocab, err); });
}

const char *gec_sentencepiece_name(const GecVocab *vocab, int32_t id)
{
    return static_cast<const Rules *>(vocab->rules)->processor.IdToPiece(id).c_str();
}
