#include "core/query/matcher.h"

#include "core/api/names.h"
#include "core/model/details.h"
#include "core/model/lifetimes.h"
#include "core/model/object_names.h"
#include "core/model/sites.h"
#include "core/query/places.h"

#include <charconv>
#include <iterator>
#include <sstream>

namespace clscope::query {
using namespace model;

namespace {

constexpr int coreErrorCodes = 128;

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::optional<api::ObjectKind> kindNamed(std::string_view word) {
    for (std::size_t kind = 0; kind < api::objectKindCount; ++kind)
        if (api::kindName(static_cast<api::ObjectKind>(kind)) == word)
            return static_cast<api::ObjectKind>(kind);
    return word == "sub-buffer" ? std::optional(api::ObjectKind::Buffer) : std::nullopt;
}

std::uint32_t numberIn(const std::string& word) {
    std::uint32_t number = 0;
    const char* end = word.data() + word.size();
    return std::from_chars(word.data(), end, number).ptr == end ? number : 0;
}

std::uint64_t entry(const std::vector<std::uint64_t>& table, std::size_t index) {
    return index < table.size() ? table[index] : 0;
}

} // namespace

Matcher::Matcher(const Model& model, Filter filter) : m_model(&model), m_filter(std::move(filter)) {
    if (m_filter.object) {
        m_usesObject.resize(model.calls.size());
        for (const CallId use : usesOf(model, m_filter.object))
            m_usesObject[use.index()] = true;
        m_usesObject[model[m_filter.object].createdBy.index()] = true;
    }
    if (m_filter.failedOnly) {
        for (const CallId failed : model.failedCalls)
            m_failedSubjects.push_back(model[failed].subject);
        std::ranges::sort(m_failedSubjects);
    }
    parse();
    if ((m_wanted | m_unwanted) == 0)
        return;

    for (const api::Signature& signature : api::signatures)
        m_byFunction.push_back(wordsIn(signature.name));
    for (std::size_t kind = 0; kind < api::objectKindCount; ++kind)
        m_byKind.push_back(wordsIn(api::kindName(static_cast<api::ObjectKind>(kind))));
    for (const KernelId kernel : model.kernels.ids())
        m_byKernel.push_back(wordsIn(model[kernel].name));
    for (const ThreadId thread : model.threads.ids()) {
        Words found = wordsIn(model[thread].name);
        for (const auto& [named, word] : m_namedThreads)
            found |= named == thread ? word : 0;
        m_byThread.push_back(found);
    }
    for (const StackId id : model.stacks.ids()) {
        const Stack& stack = model[id];
        Words found = 0;
        for (const int frame : programFrames(stack))
            found |= wordsIn(placeOf(stack.frames[frame])) | wordsIn(functionNameOf(stack.frames[frame]));
        m_byStack.push_back(found);
    }
    m_byStatus.push_back(0);
    for (int code = 1; code < coreErrorCodes; ++code)
        m_byStatus.push_back(wordsIn(api::errorName(-code)));
}

void Matcher::parse() {
    std::istringstream stream(lowerCase(m_filter.text));
    const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
    Words bit = 1;
    for (std::size_t i = 0; i < words.size() && bit != 0; ++i, bit <<= 1) {
        const bool unwanted = words[i].starts_with('-');
        const std::string word = words[i].substr(unwanted ? 1 : 0);
        if (word.empty())
            continue;
        if (unwanted)
            m_unwanted |= bit;
        else
            m_wanted |= bit;

        const std::uint32_t number = i + 1 < words.size() ? numberIn(words[i + 1]) : 0;
        const std::optional<api::ObjectKind> kind = kindNamed(word);
        if (number != 0 && kind) {
            m_namedObjects.push_back({*kind, number, bit});
            ++i;
        } else if (number != 0 && word == "thread") {
            m_namedThreads.emplace_back(ThreadId(number - 1), bit);
            ++i;
        } else {
            m_words.emplace_back(word, bit);
        }
    }
}

Matcher::Words Matcher::wordsIn(std::string_view text) const {
    const std::string lower = lowerCase(text);
    Words found = 0;
    for (const auto& [word, bit] : m_words)
        found |= lower.find(word) != std::string::npos ? bit : 0;
    return found;
}

Matcher::Words Matcher::wordsOfStatus(int status) const {
    return status < 0 && status > -coreErrorCodes ? m_byStatus[-status] : wordsIn(api::errorName(status));
}

Matcher::Words Matcher::wordsOfName(ObjectId id) const {
    if (m_lastNamed.first == id)
        return m_lastNamed.second;
    const auto given = m_model->objectNames.find(id);
    const std::string_view name =
        given != m_model->objectNames.end() ? given->second : programsNameFor(*m_model, id);
    const auto [known, isNew] = m_byName.try_emplace(name.empty() ? nullptr : name.data());
    if (isNew)
        known->second = wordsIn(name);
    m_lastNamed = {id, known->second};
    return known->second;
}

Matcher::Words Matcher::wordsOf(ObjectId id) const {
    const Object& object = (*m_model)[id];
    Words found = m_byKind[static_cast<std::size_t>(object.kind)];
    if (api::isMemory(object.kind) || !m_model->objectNames.empty())
        found |= wordsOfName(id);
    if (object.kind == api::ObjectKind::Kernel)
        found |= entry(m_byKernel, object.details);
    for (const NamedObject& named : m_namedObjects)
        found |= named.kind == object.kind && named.number == object.number ? named.word : 0;
    return found;
}

Matcher::Words Matcher::wordsOf(CallId id) const {
    const Call& call = (*m_model)[id];
    const int status = statusOf(id);
    return m_byFunction[static_cast<std::size_t>(call.function)] | entry(m_byStack, call.stack.index()) |
           entry(m_byThread, call.thread.index()) | (call.subject ? wordsOf(call.subject) : 0) |
           (status != 0 ? wordsOfStatus(status) : 0);
}

/// The call's own error, or that of the command which it enqueued.
int Matcher::statusOf(CallId id) const {
    const Model& model = *m_model;
    if (model[id].failed() || model.failedCommands.empty())
        return model[id].status;
    const auto failed = std::ranges::lower_bound(model.failedCommands, id, {},
                                                 [&](CommandId command) { return model[command].call; });
    return failed != model.failedCommands.end() && model[*failed].call == id ? model[*failed].status : 0;
}

bool Matcher::passesLimits(CallId id) const {
    const Model& model = *m_model;
    if (m_filter.failedOnly && statusOf(id) == 0)
        return false;
    if (m_filter.object && (id.index() >= m_usesObject.size() || !m_usesObject[id.index()]))
        return false;
    if (m_filter.kernel.empty())
        return true;
    const Call& call = model[id];
    if (call.signature().effect.command != api::CommandKind::Kernel ||
        kernelOf(model, call.subject).name != m_filter.kernel)
        return false;
    if (!m_filter.deviceTime)
        return true;
    const CommandId command = model.commandOf(id);
    return command && model[command].measured() &&
           m_filter.deviceTime->contains(model[command].duration.ns());
}

bool Matcher::operator()(CallId id) const {
    return passesLimits(id) && ((m_wanted | m_unwanted) == 0 || accepts(wordsOf(id)));
}

bool Matcher::operator()(ObjectId id) const {
    const Model& model = *m_model;
    const Call& creation = model[model[id].createdBy];
    if (m_filter.object && m_filter.object != id)
        return false;
    if (!m_filter.kernel.empty() && kernelOf(model, id).name != m_filter.kernel)
        return false;
    if (m_filter.failedOnly && !std::ranges::binary_search(m_failedSubjects, id))
        return false;
    return (m_wanted | m_unwanted) == 0 || accepts(wordsOf(id) | entry(m_byStack, creation.stack.index()) |
                                                   entry(m_byThread, creation.thread.index()));
}

bool Matcher::operator()(std::string_view text, CallId id) const {
    if (id && !passesLimits(id))
        return false;
    return (m_wanted | m_unwanted) == 0 || accepts(wordsIn(text) | (id ? wordsOf(id) : 0));
}

} // namespace clscope::query
