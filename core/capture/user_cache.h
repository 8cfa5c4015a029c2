#pragma once

#include "core/base/wire.h"

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>

namespace clscope::capture {

/// One of clscope's folders in the user's cache. Where nothing can be written, nothing is remembered. Every
/// file has a checksum, and one that is damaged reads as missing.
class UserCache {
public:
    /// The name changes whenever the format of the files does.
    explicit UserCache(std::string_view name);

    /// A file's name that stands for these bytes.
    static std::string fileFor(std::string_view key);

    template <typename Value>
    std::optional<Value> read(const std::string& file) const try {
        const std::string bytes = readBytes(file);
        std::string_view rest = bytes;
        return bytes.empty() ? std::nullopt : std::optional(wire::take<Value>(rest));
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }

    /// Another process sees all of it or none.
    template <typename Value>
    void write(const std::string& file, Value value) const {
        std::string bytes;
        wire::put(bytes, value);
        writeBytes(file, bytes);
    }

    bool has(const std::string& file) const;
    /// Once there are more than `most` files, removes the older half. False if that was not needed.
    bool trim(std::size_t most) const;

private:
    std::string readBytes(const std::string& file) const;
    void writeBytes(const std::string& file, std::string_view bytes) const;

    std::filesystem::path m_folder;
};

} // namespace clscope::capture
