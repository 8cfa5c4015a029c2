#include "core/base/error.h"
#include "core/base/units.h"
#include "core/base/words.h"
#include "core/data/formats.h"

#include <fmt/core.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <memory>

namespace clscope::data {
namespace {

constexpr std::string_view memberEnding = ".npy";

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive openArchive(std::string_view content) {
    zip_source_t* source = zip_source_buffer_create(content.data(), content.size(), 0, nullptr);
    Archive archive(source ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr, zip_discard);
    if (!archive) {
        zip_source_free(source);
        throw Error("it is not a whole .npz archive");
    }
    return archive;
}

std::vector<std::string> arrayNamesIn(zip_t* archive) {
    std::vector<std::string> names;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index)
        if (const char* name = zip_get_name(archive, index, 0);
            name && std::string_view(name).ends_with(memberEnding))
            names.emplace_back(name, std::string_view(name).size() - memberEnding.size());
    return names;
}

/// The size that the archive claims is not trusted, so the content grows as it is unpacked.
std::string unpack(zip_t* archive, const std::string& name) {
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen(archive, (name + std::string(memberEnding)).c_str(), 0), zip_fclose);
    if (!file)
        throw Error(
            fmt::format("its array {} cannot be unpacked ({})", excerpt(name), zip_strerror(archive)));
    std::string content;
    std::array<char, 1 << 16> block;
    while (const zip_int64_t size = zip_fread(file.get(), block.data(), block.size())) {
        if (size < 0)
            throw Error(
                fmt::format("its array {} is damaged ({})", excerpt(name), zip_file_strerror(file.get())));
        if (content.size() > maxArrayBytes)
            throw Error(fmt::format("its array {} is larger than the limit of {}", excerpt(name),
                                    formatBytes(maxArrayBytes)));
        content.append(block.data(), size);
    }
    return content;
}

} // namespace

std::string unpackNpz(std::string_view content, const std::string& named, const std::string& preferred) {
    const Archive archive = openArchive(content);
    const std::vector<std::string> names = arrayNamesIn(archive.get());
    if (names.empty())
        throw Error("it is a ZIP archive with no NumPy array; save a spreadsheet as CSV, and a tensor with "
                    "numpy.save");
    const std::string& unnamed = names.size() == 1 ? names[0] : preferred;
    const std::string& chosen = named.empty() ? unnamed : named;
    if (std::ranges::count(names, chosen) == 0)
        throw Error(fmt::format("it has the arrays {}; name one after the file's name, as in FILE.npz:{}",
                                excerpt(joined(names)), names[0]));
    return unpack(archive.get(), chosen);
}

} // namespace clscope::data
