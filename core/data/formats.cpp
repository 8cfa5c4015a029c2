#include "core/data/formats.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/units.h"
#include "core/base/words.h"
#include "core/data/records.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace clscope::data {
namespace {

using namespace std::string_view_literals;

constexpr std::uint64_t maxTextBytes = std::uint64_t{1} << 30;

struct KnownFormat {
    Format format;
    std::string_view endings;
    std::string_view signature;
};
constexpr std::array<KnownFormat, 5> knownFormats{{{Format::Npy, ".npy", "\x93NUMPY"},
                                                   {Format::Npz, ".npz", "PK\x03\x04"},
                                                   {Format::Png, ".png", "\x89PNG\r\n"},
                                                   {Format::Jpeg, ".jpg,.jpeg", "\xff\xd8\xff\xe0"},
                                                   {Format::Csv, ".csv,.tsv,.txt", ""}}};

/// A format that clscope does not read. A short signature would also open raw numbers by chance, so those
/// formats go by their endings alone.
struct ForeignFormat {
    std::string_view name;
    std::string_view endings;
    std::string_view signature;
};
constexpr std::array<ForeignFormat, 18> foreignFormats{{
    {"a GIF picture", ".gif", "GIF8"},
    {"a BMP picture", ".bmp", ""},
    {"a TIFF picture", ".tif,.tiff", "II*\0\x08\0\0\0"sv},
    {"a Netpbm picture", ".pbm,.pgm,.ppm,.pnm,.pam,.pfm", ""},
    {"an OpenEXR picture", ".exr", "v/1\x01\x02"},
    {"a picture", ".avif,.heic,.jp2,.jxl,.tga,.hdr,.dds,.psd,.svg,.dcm", ""},
    {"a WebP, WAV or AVI file", ".webp,.wav,.avi", "RIFF"},
    {"a sound or video file", ".mp3,.mp4,.flac,.ogg,.mkv,.mov", ""},
    {"an HDF5 file", ".h5,.hdf5", "\x89HDF\r\n"},
    {"a NetCDF or FITS file", ".nc,.fits", ""},
    {"a MATLAB file", ".mat", "MATLAB 5"},
    {"a Matrix Market file", ".mtx", "%%MatrixMarket"},
    {"a Parquet or Arrow table", ".parquet,.arrow,.feather", "PAR1"},
    {"a spreadsheet", ".xls,.xlsx,.ods", "\xd0\xcf\x11\xe0\xa1\xb1"},
    {"a file of Python objects or tensors", ".pkl,.pickle,.pt,.pth,.safetensors", ""},
    {"a JSON file", ".json", ""},
    {"a PDF document", ".pdf", "%PDF-"},
    {"a compressed file", ".gz,.bz2,.xz,.zst,.7z,.tar", ""},
}};

std::string endingOf(const std::filesystem::path& file) {
    return lowercase(file.extension().string());
}

bool endsAs(const std::filesystem::path& file, std::string_view endings) {
    return std::ranges::count(split(endings), endingOf(file)) > 0;
}

bool opensWith(std::string_view content, std::string_view signature) {
    return !signature.empty() && content.starts_with(signature);
}

bool isText(std::string_view content) {
    return content.find('\n') != std::string_view::npos &&
           std::ranges::none_of(content,
                                [](unsigned char letter) { return letter < ' ' && !std::isspace(letter); });
}

bool isTable(std::string_view content) {
    try {
        decodeCsv(content, Scalar::Double);
        return true;
    } catch (const Error&) {
        return false;
    }
}

Format formatOfContent(const std::filesystem::path& file, std::string_view content,
                       std::optional<ElementType> wanted) {
    if (endsAs(file, ".raw"))
        return Format::Raw;
    for (const KnownFormat& known : knownFormats)
        if (opensWith(content, known.signature))
            return known.format;
    if (opensWith(content, "\xff\xd8\xff\xe1") ||
        opensWith(content, "\xff\xd8\xff\xdb")) // A camera's JPEG, or a bare one.
        return Format::Jpeg;
    for (const ForeignFormat& foreign : foreignFormats)
        if (opensWith(content, foreign.signature) || endsAs(file, foreign.endings))
            throw Error(
                fmt::format("it is {}, which clscope does not read; save it as .npy, CSV or PNG, or end its "
                            "name in .raw to pass its bytes as they are",
                            foreign.name));
    const bool maybeTable =
        endsAs(file, ".txt") || (formatOf(file) == Format::Raw && !endsAs(file, ".bin") && isText(content));
    if (!maybeTable)
        return formatOf(file);
    // A kernel that takes characters may be meant to work on the text itself.
    const bool takesCharacters = !wanted || bytesOf(wanted->scalar) == 1;
    return takesCharacters && !isTable(content) ? Format::Raw : Format::Csv;
}

Array decodeRaw(std::string content, ElementType type, bool partialVector) {
    if (partialVector && content.size() % type.bytes() != 0)
        type.width = 1;
    if (content.empty() || content.size() % type.bytes() != 0)
        throw Error(fmt::format("its {} are not a whole number of {} elements ({} each)",
                                counted(content.size(), "byte"), type.name(), counted(type.bytes(), "byte")));
    const std::uint64_t elements = content.size() / type.bytes();
    return {type, {elements}, std::move(content)};
}

Array readNpy(std::string content, std::optional<ElementType> wanted, const ReadOptions& options,
              Notes& notes) {
    StructType record;
    Array array = decodeNpy(std::move(content), &record);
    if (record.fields.empty())
        return options.structs ? valuesAsStructs(std::move(array), *options.structs, notes) : array;
    if (options.recordsAsBytes)
        return array;
    return options.structs ? recordsAsStructs(std::move(array), record, *options.structs, notes)
                           : recordsAsValues(array, record, wanted, notes);
}

Array readTable(std::string_view content, std::optional<ElementType> wanted, const StructType* structs,
                Notes& notes) {
    if (!structs || structs->fields.empty() || structs->hasUnlistedMembers)
        return decodeCsv(content, wanted ? wanted->scalar : Scalar::Float, &notes);
    std::vector<std::string> names;
    Array table = decodeCsv(content, commonScalarOf(*structs).value_or(Scalar::Double), &notes, &names);
    if (names.size() > 1)
        return columnsAsStructs(std::move(table), names, *structs, notes);
    if (table.shape.size() > 1 && table.shape.back() == structs->bytes) // As clscope saves structs.
        return convert(std::move(table), {Scalar::UChar});
    return valuesAsStructs(std::move(table), *structs, notes);
}

/// Whether it has nothing that encodeCsv() would not write.
bool isBareTable(std::string_view text) {
    text = text.substr(0, text.find_last_of(",\n") + 1); // The last cell may be cut off.
    text.remove_suffix(text.ends_with(',') ? 1 : 0);
    return !text.empty() && std::ranges::all_of(split(trimmed(text), ",\n"), [](const std::string& cell) {
        return parseNumber(cell).has_value();
    });
}

/// Raw bytes can be anything, so they are known by what they are not.
bool mayBeRaw(std::string_view start) {
    const auto opens = [=](const auto& format) { return opensWith(start, format.signature); };
    return !isText(start) && !start.starts_with("\177ELF") && std::ranges::none_of(knownFormats, opens) &&
           std::ranges::none_of(foreignFormats, opens);
}

} // namespace

Format formatOf(const std::filesystem::path& file) {
    for (const KnownFormat& known : knownFormats)
        if (endsAs(file, known.endings))
            return known.format;
    return Format::Raw;
}

std::filesystem::path fileOnDisk(const std::filesystem::path& path) {
    const std::size_t at = lowercase(path.string()).rfind(".npz:");
    return at == std::string::npos ? path.string() : path.string().substr(0, at + std::strlen(".npz"));
}

Array readArray(const std::filesystem::path& path, std::optional<ElementType> wanted,
                const ReadOptions& options) {
    const std::filesystem::path file = fileOnDisk(path);
    const std::string member = file == path ? "" : path.string().substr(file.string().size() + 1);
    std::string content = readFile(file, endsAs(file, ".csv,.tsv") ? maxTextBytes : maxArrayBytes);
    Notes unheard;
    Notes& notes = options.notes ? *options.notes : unheard;
    try {
        switch (formatOfContent(file, content, wanted)) {
        case Format::Npy: return readNpy(std::move(content), wanted, options, notes);
        case Format::Npz: return readNpy(unpackNpz(content, member, options.member), wanted, options, notes);
        case Format::Csv: return readTable(content, wanted, options.structs, notes);
        case Format::Png: return decodePng(content, wanted ? wanted->width : 1);
        case Format::Jpeg: return decodeJpeg(content, wanted ? wanted->width : 1);
        case Format::Raw: break;
        }
        if (endsAs(file, ".txt"))
            notes.push_back("it is no table of numbers, so its characters are the values");
        return decodeRaw(std::move(content), wanted.value_or(ElementType{Scalar::UChar}),
                         options.partialVector);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", file.string(), error.what()));
    }
}

void requireArrayOrNothing(const std::filesystem::path& file) {
    switch (formatOf(file)) {
    case Format::Npy: return requireKindOrNothing(file, "a NumPy array", "\x93NUMPY");
    case Format::Png: return requireKindOrNothing(file, "a PNG picture", "\x89PNG\r\n");
    case Format::Csv: return requireKindOrNothing(file, "a table of nothing but numbers", isBareTable);
    case Format::Raw:
        return requireKindOrNothing(file, "raw data named .raw, .bin or .dat", [&](std::string_view start) {
            return endsAs(file, ".raw,.bin,.dat") && mayBeRaw(start);
        });
    case Format::Npz:
    case Format::Jpeg: break;
    }
    throw Error(fmt::format("{}: clscope does not write {} files; use .npy, .csv or .png", file.string(),
                            endingOf(file)));
}

void writeArray(const std::filesystem::path& file, const Array& array) {
    requireArrayOrNothing(file);
    const Format format = formatOf(file);
    // Characters saved as .txt are the text itself.
    if (format == Format::Raw || (endsAs(file, ".txt") && bytesOf(array.type.scalar) == 1))
        return writeFile(file, array.bytes);
    writeFile(file, format == Format::Npy   ? encodeNpy(array)
                    : format == Format::Png ? encodePng(array)
                                            : encodeCsv(array));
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
