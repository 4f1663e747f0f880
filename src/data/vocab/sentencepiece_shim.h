// What the two kinds of SentencePiece model share. This is C++.
#pragma once

#include <jansson.h>

extern "C" {
#include "data/vocab/kinds.h"
}

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

#include <sentencepiece_processor.h>

constexpr char SPACE_MARK[] = "\xE2\x96\x81"; // U+2581, SentencePiece's spelling of a space

// Exceptions stop here: C callers get NULL or false, and the reason.
template <typename Work> auto guarded(GecError *err, Work work) -> decltype(work())
{
    try {
        return work();
    } catch (const std::bad_alloc &) {
        gec_error_set(err, "out of memory");
    } catch (const std::exception &problem) {
        gec_error_set(err, "%s", problem.what());
    }
    return {};
}

inline void check(const sentencepiece::util::Status &status, const std::string &failure)
{
    if (!status.ok())
        throw std::runtime_error(failure + ": " + status.error_message());
}

inline std::string replace_space_marks(const char *text, char replacement)
{
    std::string result;
    for (const char *mark; (mark = strstr(text, SPACE_MARK)); text = mark + strlen(SPACE_MARK))
        result.append(text, mark).push_back(replacement);
    return result.append(text);
}

inline uint64_t take_number(std::string_view &bytes)
{
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
        auto byte = static_cast<uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        number |= static_cast<uint64_t>(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    throw std::runtime_error("the vocabulary is damaged");
}

// Calls visit(field, number, bytes) for each field of a protocol buffer.
template <typename Visit> void for_each_field(std::string_view message, Visit visit)
{
    enum { NUMBER = 0, BYTES = 2, FLOAT = 5 };
    while (!message.empty()) {
        uint64_t tag = take_number(message), type = tag & 7;
        uint64_t number = type == FLOAT ? sizeof(float) : take_number(message);
        size_t length = type == NUMBER ? 0 : number;
        if ((type != NUMBER && type != BYTES && type != FLOAT) || tag > UINT32_MAX || length > message.size())
            throw std::runtime_error("the vocabulary is damaged");
        visit(tag >> 3, number, message.substr(0, length));
        message.remove_prefix(length);
    }
}

// The fields of a model, and of its parts.
enum { PIECE = 1, TRAINER = 2, NORMALISER = 3, CHARACTER_MAP = 2, MODEL_TYPE = 3, UNIGRAM = 1, BPE = 2 };
