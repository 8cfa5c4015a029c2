#include "core/data/formats.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/units.h"
#include "core/base/words.h"

#include <fmt/core.h>

namespace clscope::data {
namespace {

constexpr std::uint64_t maxTextBytes = std::uint64_t{1} << 30;

Array decodeRaw(std::string content, ElementType type) {
    if (content.empty() || content.size() % type.bytes() != 0)
        throw Error(fmt::format("its {} are not a whole number of {} elements ({} each)",
                                counted(content.size(), "byte"), type.name(), counted(type.bytes(), "byte")));
    const std::uint64_t elements = content.size() / type.bytes();
    return {type, {elements}, std::move(content)};
}

} // namespace

Format formatOf(const std::filesystem::path& file) {
    const std::string ending = lowercase(file.extension().string());
    if (ending == ".csv" || ending == ".tsv")
        return Format::Csv;
    return ending == ".npy" ? Format::Npy : ending == ".png" ? Format::Png : Format::Raw;
}

Array readArray(const std::filesystem::path& file, std::optional<ElementType> wanted) {
    const Format format = formatOf(file);
    std::string content = readFile(file, format == Format::Csv ? maxTextBytes : maxArrayBytes);
    try {
        switch (format) {
        case Format::Npy: return decodeNpy(std::move(content));
        case Format::Csv: return decodeCsv(content, wanted ? wanted->scalar : Scalar::Float);
        case Format::Png: return decodePng(content, wanted ? wanted->width : 1);
        case Format::Raw: break;
        }
        if (lowercase(file.extension().string()) == ".npz")
            throw Error("it is an archive of arrays; save the one you want with numpy.save");
        return decodeRaw(std::move(content), wanted.value_or(ElementType{Scalar::UChar}));
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", file.string(), error.what()));
    }
}

void writeArray(const std::filesystem::path& file, const Array& array) {
    switch (formatOf(file)) {
    case Format::Npy: return writeFile(file, encodeNpy(array));
    case Format::Csv: return writeFile(file, encodeCsv(array));
    case Format::Png: return writeFile(file, encodePng(array));
    case Format::Raw: return writeFile(file, array.bytes);
    }
}

std::optional<PictureLayout> pictureLayoutOf(const Array& array) {
    Shape axes = array.valueShape();
    PictureLayout layout;
    if (array.type.width > 1 || (axes.size() > 2 && axes.back() <= 4)) {
        layout.channels = static_cast<int>(axes.back());
        axes.pop_back();
    }
    if (axes.size() < 2 || layout.channels > 4)
        return std::nullopt;
    layout.width = axes.back();
    layout.height = array.values() / layout.channels / layout.width;
    return layout;
}

} // namespace clscope::data
