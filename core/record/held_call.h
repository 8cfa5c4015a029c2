#pragma once

#include "core/api/signature.h"
#include "core/session/record.h"

#include <array>
#include <memory>
#include <vector>

namespace clscope::record {

/// A record that waits to be written or forgotten.
struct HeldRecord {
    std::uint64_t order = 0; ///< Zero for none.
    session::Record header;
    std::vector<session::Word> words;

    void assign(std::uint64_t position, const session::Record& record) {
        order = position;
        header = record;
        words.assign(record.words.begin(), record.words.end());
    }
};

struct ObjectHistory;

/// A call of a skipped part. It is forgotten when nothing refers to it any more.
struct HeldCall {
    std::uint32_t process = 0;
    HeldRecord entry; ///< None if that came before the skip.
    HeldRecord exit;
    std::vector<HeldRecord> facts;
    std::vector<std::shared_ptr<ObjectHistory>> named; ///< The objects without which it would make no sense.
    std::vector<std::shared_ptr<HeldCall>> arguments;  ///< The calls that had set up its kernel.
    bool gathered = false;
};

/// The words of an Enter record.
class CallParameters {
public:
    explicit CallParameters(const HeldCall& call) : signature(api::signatures[call.entry.header.function]) {
        session::WordReader reader(call.entry.words);
        for (std::size_t i = 0; i < signature.count; ++i) {
            if (api::hasContents(signature.declared[i].type))
                m_blobs[i] = reader.blob();
            else
                m_numbers[i] = reader.next();
        }
    }

    session::Word number(api::ParameterKey key) const { return m_numbers[key.in(signature)]; }
    std::string_view bytes(api::ParameterKey key) const { return m_blobs[key.in(signature)]; }
    session::Words numbers(api::ParameterKey key) const { return session::wordsOf(bytes(key)); }

    const api::Signature& signature;

private:
    std::array<session::Word, api::Signature::maxParameters + 1> m_numbers{};
    std::array<std::string_view, api::Signature::maxParameters + 1> m_blobs;
};

} // namespace clscope::record
