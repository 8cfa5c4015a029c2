#include "core/record/stack_resolver.h"

#include <algorithm>
#include <utility>

namespace clscope::record {

std::uint32_t StackResolver::intern(session::Words words) {
    const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    const auto [entry, isNew] =
        m_numbers.try_emplace(std::hash<std::string_view>()(bytes), m_numbers.size() + 1);
    if (isNew)
        m_waiting.emplace_back(entry->second, std::vector(words.begin(), words.end()));
    return entry->second;
}

StackResolver::Resolved StackResolver::resolve(const Unresolved& stacks) {
    Resolved resolved;
    for (const auto& [number, words] : stacks) {
        std::vector<session::Frame> frames;
        for (session::WordReader reader(words); !reader.atEnd();) {
            const auto language = static_cast<session::Language>(reader.next());
            const session::Word position = reader.next();
            const std::string path(reader.blob());
            const std::string function(reader.blob());
            if (language == session::Language::Native) {
                const std::vector<session::Frame>& found = m_symbols.framesAt(path, position);
                frames.insert(frames.end(), found.begin(), found.end());
            } else {
                frames.push_back({function, path, static_cast<int>(position), {}, 0, language});
            }
        }
        m_variables.addTo(frames);
        resolved.emplace_back(number, std::move(frames));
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
