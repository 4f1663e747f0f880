// The SentencePiece unigram models of T5 and XLM-R. They normalise text, and lose the characters that they
// lack.
#include "data/vocab/sentencepiece_shim.h"

#include <algorithm>
#include <vector>

namespace
{

using Processor = sentencepiece::SentencePieceProcessor;

// A model's character map: a double-array trie of texts, and what each gives way to. The library follows it
// without any check.
class CharacterMap
{
  public:
    explicit CharacterMap(std::string_view blob)
    {
        uint32_t trie_bytes = 0;
        memcpy(&trie_bytes, blob.data(), std::min(blob.size(), sizeof trie_bytes));
        require(trie_bytes >= BLOCK_UNITS * sizeof(uint32_t) &&
                blob.size() > sizeof trie_bytes + trie_bytes && !blob.back());
        units.resize(trie_bytes / sizeof(uint32_t));
        memcpy(units.data(), blob.data() + sizeof trie_bytes, units.size() * sizeof(uint32_t));
        n_text_bytes = blob.size() - sizeof trie_bytes - trie_bytes;
        heights.resize(units.size());
    }

    void check()
    {
        height_below(children_of(0), 0);
    }

  private:
    static constexpr size_t BLOCK_UNITS = 256;
    static constexpr int MAX_DEPTH = 32; // the library has room for so many matches
    static constexpr uint32_t IS_VALUE = 1u << 31, HAS_VALUE = 1u << 8, IS_FAR = 1u << 9;

    static void require(bool holds)
    {
        if (!holds)
            throw std::runtime_error("the vocabulary is damaged in its character map");
    }

    size_t children_of(size_t at) const
    {
        size_t base = at ^ (size_t{units[at] >> 10} << (units[at] & IS_FAR ? 8 : 0));
        require((base | (BLOCK_UNITS - 1)) < units.size());
        return base;
    }

    // Plus one, so that 0 is not yet known. A circle ends in too great a depth.
    int height_below(size_t base, int depth)
    {
        require(depth + heights[base] <= MAX_DEPTH);
        if (heights[base])
            return heights[base];
        int height = 1;
        for (uint32_t byte = 0; byte < BLOCK_UNITS; byte++) {
            uint32_t unit = units[base ^ byte];
            if ((unit & (IS_VALUE | 0xFF)) != byte)
                continue;
            size_t next = children_of(base ^ byte);
            require(!(unit & HAS_VALUE) || (units[next] & ~IS_VALUE) < n_text_bytes);
            if (byte) // no text has a NUL
                height = std::max(height, 1 + height_below(next, depth + 1));
        }
        return heights[base] = height;
    }

    std::vector<uint32_t> units;
    std::vector<int> heights;
    size_t n_text_bytes;
};

void put_field(std::string &message, uint64_t field, std::string_view bytes)
{
    enum { BYTES = 2 };
    for (uint64_t number : {field << 3 | BYTES, uint64_t{bytes.size()}}) {
        for (; number >= 0x80; number >>= 7)
            message += static_cast<char>(number | 0x80);
        message += static_cast<char>(number);
    }
    message += bytes;
}

// Without the parts that encoding does not need, such as self-tests.
std::string checked(std::string_view model)
{
    std::string kept;
    for_each_field(model, [&](uint64_t part, uint64_t, std::string_view message) {
        if (part == NORMALISER)
            for_each_field(message, [](uint64_t field, uint64_t, std::string_view bytes) {
                if (field == CHARACTER_MAP && !bytes.empty())
                    CharacterMap(bytes).check();
            });
        if (part >= PIECE && part <= NORMALISER)
            put_field(kept, part, message);
    });
    return kept;
}

// Normalising can lengthen a text, whose end is then left out.
bool encode(const GecVocab *vocab, const char *text, GecIds *ids, GecError *err)
{
    return guarded(err, [&] {
        const auto &processor = *static_cast<const Processor *>(vocab->rules);
        std::vector<int> pieces;
        check(processor.Encode(text, &pieces), "cannot encode a sentence");
        pieces.resize(std::min(pieces.size(), strlen(text) + 1));
        for (int id : pieces)
            ids->items[ids->count++] = id + 1 < GEC_N_SPECIAL_IDS ? GEC_ID_UNKNOWN : id + 1;
        return true;
    });
}

// Both families have three special pieces, and so one less before the others than we do.
bool open_model(GecVocab *vocab, GecError *err)
{
    auto *processor = new Processor;
    vocab->rules = processor;
    vocab->free_rules = [](void *owned) { delete static_cast<Processor *>(owned); };
    vocab->kind = GEC_VOCAB_UNIGRAM;
    vocab->encode = encode;
    vocab->adds_space = true;
    check(processor->LoadFromSerializedProto(checked({vocab->bytes, vocab->size_bytes})),
          "the vocabulary is damaged");
    vocab->has_start = processor->unk_id() == 0 && processor->bos_id() == 1 && processor->eos_id() == 2;
    if (!vocab->has_start && (processor->eos_id() != 1 || processor->unk_id() != 2))
        throw std::runtime_error("the vocabulary numbers its special pieces as neither T5 nor XLM-R does");

    int n_pieces = processor->GetPieceSize();
    vocab->size = 1 + n_pieces;
    if (vocab->has_start)
        vocab->specials.mask = vocab->size++;
    bool ok = (vocab->texts = GEC_NEW(vocab->arena, const char *, vocab->size, err));
    for (int id = GEC_N_SPECIAL_IDS - 1; ok && id < n_pieces; id++) {
        const std::string &piece = processor->IdToPiece(id);
        std::string text = processor->IsControl(id) ? "" : replace_space_marks(piece.c_str(), ' ');
        if (processor->IsByte(id))
            text = std::string(1, static_cast<char>(std::stoi(piece.substr(strlen("<0x")), nullptr, 16)));
        ok = (vocab->texts[id + 1] = gec_arena_strndup(vocab->arena, text.data(), text.size(), err));
    }
    return ok;
}

std::string make_model(const json_t *pieces, std::string_view character_map)
{
    enum { TEXT = 1, SCORE_TAG = 2 << 3 | 5, TYPE_TAG = 3 << 3, NORMAL = 1, UNKNOWN = 2, CONTROL = 3 };
    static constexpr char SPECIAL_TYPES[] = {CONTROL, CONTROL, UNKNOWN};
    std::string model, normaliser;
    for (size_t id = 0; id < json_array_size(pieces); id++) {
        const char *text = json_string_value(json_array_get(json_array_get(pieces, id), 0));
        auto score = static_cast<float>(json_number_value(json_array_get(json_array_get(pieces, id), 1)));
        if (!text)
            throw std::runtime_error("a piece has no text");
        if (strncmp(text, "<extra_id_", strlen("<extra_id_")) == 0)
            break;
        std::string piece;
        put_field(piece, TEXT, text);
        piece += char{SCORE_TAG};
        piece.append(reinterpret_cast<const char *>(&score), sizeof score);
        piece += {char{TYPE_TAG}, id < sizeof SPECIAL_TYPES ? SPECIAL_TYPES[id] : char{NORMAL}};
        put_field(model, PIECE, piece);
    }
    put_field(normaliser, CHARACTER_MAP, character_map);
    put_field(model, NORMALISER, normaliser);
    return model;
}

} // namespace

bool gec_is_unigram_model(const GecVocab *vocab)
{
    GecError told_on_opening;
    return guarded(&told_on_opening, [&] {
        uint64_t type = UNIGRAM;
        for_each_field(
            {vocab->bytes, vocab->size_bytes}, [&](uint64_t part, uint64_t, std::string_view message) {
                if (part == TRAINER)
                    for_each_field(message, [&](uint64_t field, uint64_t number, std::string_view) {
                        type = field == MODEL_TYPE ? number : type;
                    });
            });
        return type == UNIGRAM;
    });
}

bool gec_unigram_open(GecVocab *vocab, GecError *err)
{
    return guarded(err, [&] { return open_model(vocab, err); });
}

GecVocab *gec_unigram_of_pieces(const json_t *pieces, const char *character_map, size_t map_bytes,
                                GecError *err)
{
    return guarded(err, [&] {
        std::string model = make_model(pieces, {character_map, map_bytes});
        return gec_vocab_from_bytes(model.data(), model.size(), err);
    });
}
