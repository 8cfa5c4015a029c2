#pragma once

#include "core/data/struct_type.h"

#include <filesystem>

/// Arrays in files. Every function throws Error for what it cannot read or write.
namespace clscope::data {

enum class Format : std::uint8_t { Npy, Npz, Csv, Png, Jpeg, Raw };

/// By the name's ending, in any letter case.
Format formatOf(const std::filesystem::path& file);

struct ReadOptions {
    /// The array to take from an archive that has several, when the path names none.
    std::string member;
    /// Whether raw bytes may end within a vector, in which case they are read as scalars.
    bool partialVector = false;
    Notes* notes = nullptr;
    /// The struct that the file is for, which NumPy's arrays and tables are then fitted to.
    const StructType* structs = nullptr;
    /// Whether NumPy's records are wanted as rows of bytes, whatever their fields.
    bool recordsAsBytes = false;
};

/// Reads a file by what it holds, whatever its name. "arrays.npz:x" is the array x of that archive.
/// `wanted` is the type of text and of raw bytes, and picks a picture's channels. Without it, text is float
/// and raw bytes are uchar. A NumPy file or a picture keeps its own scalar type, unless it is for structs.
Array readArray(const std::filesystem::path& path, std::optional<ElementType> wanted,
                const ReadOptions& options = {});
/// The path without the ":NAME" of an archive's array.
std::filesystem::path fileOnDisk(const std::filesystem::path& path);
/// Refuses a name that writeArray() cannot write, and a file there that is not of the kind that it would
/// write.
void requireArrayOrNothing(const std::filesystem::path& file);
/// Replaces only what requireArrayOrNothing() allows.
void writeArray(const std::filesystem::path& file, const Array& array);

/// Records become rows of bytes, and `recordType` then gets their layout.
Array decodeNpy(std::string content, StructType* recordType = nullptr);
std::string encodeNpy(const Array& array);
/// Rows of bytes as a structured array with the struct's fields.
std::string encodeNpy(const Array& structs, const StructType& type);

/// The .npy file of the array `named`. If that is empty, of the only array, or else of the `preferred` one.
std::string unpackNpz(std::string_view content, const std::string& named, const std::string& preferred);

Array decodeCsv(std::string_view content, Scalar scalar, Notes* notes = nullptr,
                std::vector<std::string>* columnNames = nullptr);
std::string encodeCsv(const Array& array);

inline constexpr std::uint64_t maxPixels = std::uint64_t{1} << 28;

/// Grey stays one channel and colour becomes RGBA, unless `channels` asks for more grey ones or for RGB.
Array decodePng(std::string_view content, int channels);
Array decodeJpeg(std::string_view content, int channels);
/// Floating values from 0 to 1 are scaled to 8 bits; whole numbers must fit 8 or 16 bits.
std::string encodePng(const Array& array);

/// How an array reads as a picture: its last two axes, or three when the last holds 2 to 4 channels.
struct PictureLayout {
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    int channels = 1;
};
std::optional<PictureLayout> pictureLayoutOf(const Array& array);

} // namespace clscope::data
