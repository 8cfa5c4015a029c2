#pragma once

#include "core/api/signature.h"
#include "core/session/record.h"

#include <string>
#include <vector>

/// A session says what parameters each of its calls was recorded with, so the call table can change.
namespace clscope::session {

/// The text of a Signature record: the call's name, then each parameter's name and how it is stored.
std::string signatureText(const api::Signature& signature);

/// Turns a session's Enter and Return records into those of today's call table.
class Translation {
public:
    /// Sessions of format 1 carry no signatures, and have the ones of that release.
    explicit Translation(std::uint16_t major);

    /// Takes a Signature record.
    void define(std::uint16_t function, std::string_view text);

    /// Changes the record's function to an api::Function, and its words to match. They last until the next
    /// call. False for a call that this version does not know.
    bool apply(Record& record) {
        if (record.function >= m_calls.size() || !m_calls[record.function].known) [[unlikely]]
            return false;
        const RecordedCall& call = m_calls[record.function];
        record.function = static_cast<std::uint16_t>(call.function);
        if (!call.unchanged) [[unlikely]]
            rearrange(call, record);
        return true;
    }

private:
    struct RecordedCall {
        bool known = false;
        bool unchanged = false;
        api::Function function{};
        std::vector<std::string> parameters; ///< As in the text.
    };

    void rearrange(const RecordedCall& call, Record& record);

    std::vector<RecordedCall> m_calls;
    std::vector<Word> m_words;
};

} // namespace clscope::session
