#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace clscope::capture {

/// What the stages keep with one object, each under a type of its own. Any thread may use it, with or without
/// the registry's mutex. A part guards its own contents, and is never made or destroyed under the lock here.
class Parts {
public:
    Parts() = default;
    Parts(const Parts& other) : m_entries(other.entries()) {}
    Parts& operator=(const Parts&) = delete;
    ~Parts() = default;

    /// Null if there is none.
    template <typename Part>
    std::shared_ptr<Part> find() const {
        const std::lock_guard lock(m_mutex);
        for (const auto& [type, part] : m_entries)
            if (type == &keyOf<Part>)
                return std::static_pointer_cast<Part>(part);
        return nullptr;
    }

    /// Makes it if there is none yet.
    template <typename Part, typename... Arguments>
    std::shared_ptr<Part> made(const Arguments&... arguments) {
        if (std::shared_ptr<Part> found = find<Part>())
            return found;
        const auto fresh = std::make_shared<Part>(arguments...);
        const std::lock_guard lock(m_mutex);
        std::shared_ptr<void>& part = placeOf(&keyOf<Part>);
        if (!part)
            part = fresh;
        return std::static_pointer_cast<Part>(part);
    }

    template <typename Part>
    void set(std::shared_ptr<Part> part) {
        std::shared_ptr<void> replaced = std::move(part);
        const std::lock_guard lock(m_mutex);
        placeOf(&keyOf<Part>).swap(replaced);
    }

    /// Gives them all up, for the caller to destroy when it holds no lock.
    void moveTo(std::vector<std::shared_ptr<void>>& leftovers) {
        const std::lock_guard lock(m_mutex);
        for (auto& [type, part] : std::exchange(m_entries, {}))
            leftovers.push_back(std::move(part));
    }

private:
    using Entries = std::vector<std::pair<const char*, std::shared_ptr<void>>>;

    /// Its address stands for the type.
    template <typename Part>
    static inline char keyOf = 0;

    Entries entries() const {
        const std::lock_guard lock(m_mutex);
        return m_entries;
    }

    std::shared_ptr<void>& placeOf(const char* wanted) {
        for (auto& [type, part] : m_entries)
            if (type == wanted)
                return part;
        return m_entries.emplace_back(wanted, nullptr).second;
    }

    mutable std::mutex m_mutex;
    Entries m_entries;
};

} // namespace clscope::capture
