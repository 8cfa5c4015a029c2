#include "core/record/stack_resolver.h"

#include "core/session/description_json.h"
#include "core/session/writer.h"

#include <algorithm>
#include <utility>

namespace clscope::record {

std::uint32_t StackResolver::intern(session::Words words) {
    const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    const auto [entry, isNew] =
        m_numbers.try_emplace(std::hash<std::string_view>()(bytes), m_numbers.size() + 1);
    if (isNew)
        m_waiting.push_back({entry->second, std::vector(words.begin(), words.end())});
    return entry->second;
}

void StackResolver::addSource(std::string_view source) {
    if (m_sources.insert(std::hash<std::string_view>()(source)).second)
        m_waiting.push_back({0, session::withBlob({}, source), session::Kind::ProgramFiles});
}

/// Reads one frame of the layer's, which is several where functions were inlined.
StackResolver::Numbers StackResolver::numbersOf(session::WordReader& reader,
                                                std::vector<session::Frame>& newFrames) {
    const auto language = static_cast<session::Language>(reader.next());
    const session::Word position = reader.next();
    const std::string_view path = reader.blob(), function = reader.blob();
    auto known = m_frames.find(std::tuple(position, language, function, path));
    if (known != m_frames.end())
        return known->second;
    const std::size_t before = newFrames.size();
    if (language == session::Language::Native)
        std::ranges::copy(m_symbols.framesAt(std::string(path), position), std::back_inserter(newFrames));
    else
        newFrames.push_back(
            {std::string(function), std::string(path), static_cast<int>(position), {}, 0, language});
    const Numbers numbers{m_frameCount, m_frameCount + newFrames.size() - before};
    m_frameCount = numbers.second;
    m_frames.emplace(std::tuple(position, language, std::string(function), std::string(path)), numbers);
    return numbers;
}

StackResolver::Resolved StackResolver::resolve(const Unresolved& stacks) {
    Resolved resolved;
    std::vector<session::Word> numbers;
    for (const auto& [number, words, kind] : stacks) {
        if (kind == session::Kind::ProgramFiles) {
            if (auto found = m_kernelFiles.filesOf(session::fieldsIn<std::string>(words));
                !found.files.empty())
                resolved.push_back({0, session::wordsIn(std::move(found)), kind});
            continue;
        }
        std::vector<session::Frame> newFrames;
        numbers.clear();
        for (session::WordReader reader(words); !reader.atEnd();)
            for (auto [frame, end] = numbersOf(reader, newFrames); frame < end; ++frame)
                numbers.push_back(frame);
        m_variables.addTo(newFrames);
        m_kernelFiles.lookNear(newFrames);
        resolved.push_back({number, session::withBlob(session::withBlob({}, toJson(newFrames)),
                                                      {reinterpret_cast<const char*>(numbers.data()),
                                                       std::span(numbers).size_bytes()})});
    }
    return resolved;
}

void StackResolver::collect() {
    if (m_working.valid())
        std::ranges::move(m_working.get(), std::back_inserter(m_resolved));
}

StackResolver::Resolved StackResolver::takeResolved() {
    if (m_working.valid() && m_working.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
        collect();
    if (!m_working.valid() && !m_waiting.empty())
        m_working =
            std::async(std::launch::async, &StackResolver::resolve, this, std::exchange(m_waiting, {}));
    return std::exchange(m_resolved, {});
}

void StackResolver::finish() {
    collect();
    std::ranges::move(resolve(std::exchange(m_waiting, {})), std::back_inserter(m_resolved));
}

} // namespace clscope::record
