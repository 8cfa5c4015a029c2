#pragma once

#include "core/query/filter.h"

namespace clscope::query {

/// A filter made ready for one model. The words are looked up once in each function, kernel, thread and
/// stack, so testing a row costs a few loads. Make a new one when the model has grown.
class Matcher {
public:
    Matcher(const model::Model& model, Filter filter);

    bool operator()(model::CallId id) const;
    bool operator()(model::CommandId id) const { return (*this)((*m_model)[id].call); }
    bool operator()(model::ObjectId id) const;
    /// For a row that is a sentence about a call, such as a finding. The call may be none.
    bool operator()(std::string_view text, model::CallId id) const;

private:
    using Words = std::uint64_t; ///< One bit for each word of the filter.

    struct NamedObject {
        api::ObjectKind kind{};
        std::uint32_t number = 0;
        Words word = 0;
    };

    void parse();
    Words wordsIn(std::string_view text) const;
    Words wordsOf(model::CallId id) const;
    Words wordsOf(model::ObjectId id) const;
    Words wordsOfName(model::ObjectId id) const;
    Words wordsOfStatus(int status) const;
    int statusOf(model::CallId id) const;
    bool accepts(Words found) const { return (found & m_wanted) == m_wanted && (found & m_unwanted) == 0; }
    bool passesLimits(model::CallId id) const;

    const model::Model* m_model;
    Filter m_filter;
    std::vector<std::pair<std::string, Words>> m_words;
    std::vector<NamedObject> m_namedObjects;
    std::vector<std::pair<model::ThreadId, Words>> m_namedThreads;
    Words m_wanted = 0;
    Words m_unwanted = 0;
    std::vector<Words> m_byFunction, m_byKind, m_byKernel, m_byStack, m_byThread, m_byStatus;
    mutable std::unordered_map<const char*, Words> m_byName; ///< By the address of a name in the model.
    mutable std::pair<model::ObjectId, Words> m_lastNamed;
    std::vector<bool> m_usesObject;
    std::vector<model::ObjectId> m_failedSubjects; ///< Sorted.
};

} // namespace clscope::query
