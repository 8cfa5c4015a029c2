#pragma once

#include "core/data/array.h"

#include <filesystem>

/// Arrays in files. Every function throws Error for what it cannot read or write.
namespace clscope::data {

enum class Format : std::uint8_t { Npy, Csv, Png, Raw };

/// By the name's ending, in any letter case.
Format formatOf(const std::filesystem::path& file);

/// `wanted` is the type of text and of raw bytes, and picks a picture's channels. Without it, text is float
/// and raw bytes are uchar. Nothing is converted: a .npy or PNG file keeps its own scalar type.
Array readArray(const std::filesystem::path& file, std::optional<ElementType> wanted);
void writeArray(const std::filesystem::path& file, const Array& array);

Array decodeNpy(std::string content);
std::string encodeNpy(const Array& array);

Array decodeCsv(std::string_view content, Scalar scalar);
std::string encodeCsv(const Array& array);

/// Grey stays one channel and colour becomes RGBA, unless `channels` asks for more grey ones or for RGB.
Array decodePng(std::string_view content, int channels);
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
