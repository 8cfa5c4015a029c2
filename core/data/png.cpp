#include "core/base/error.h"
#include "core/base/units.h"
#include "core/data/formats.h"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

// libpng's simplified interface would apply gamma, and a kernel must see the file's own numbers.
namespace clscope::data {
namespace {

/// libpng needs a handler that does not return, and holds nothing that its destroy functions don't free.
[[noreturn]] void failPng(png_structp /*png*/, png_const_charp message) {
    throw Error(fmt::format("it is not a usable PNG picture ({})", message));
}

void ignorePngWarning(png_structp /*png*/, png_const_charp /*message*/) {}

struct PngReader {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, failPng, ignorePngWarning);
    png_infop info = png_create_info_struct(png);
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct PngWriter {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, failPng, ignorePngWarning);
    png_infop info = png_create_info_struct(png);
    ~PngWriter() { png_destroy_write_struct(&png, &info); }
};

std::vector<png_bytep> rowsOf(std::string& bytes, std::size_t height) {
    std::vector<png_bytep> rows(height);
    for (std::size_t row = 0; row < height; ++row)
        rows[row] = reinterpret_cast<png_bytep>(&bytes[bytes.size() / height * row]);
    return rows;
}

/// The values as packed uchar, or as ushort when they need it.
Array pixelsOf(const Array& array) {
    Number highest = 0;
    for (std::size_t index = 0; index < array.values(); ++index)
        highest = std::max(highest, array[index]);
    const bool floating = isFloating(array.type.scalar);
    const bool deep = array.type.scalar == Scalar::UShort || (!floating && highest > 255);
    const Number scale = floating && highest < 1.5L ? 255 : 1;

    Array pixels = Array::zeros({deep ? Scalar::UShort : Scalar::UChar}, {array.values()});
    for (std::size_t index = 0; index < array.values(); ++index) {
        const Number level = std::round(std::min<Number>(array[index], scale > 1 ? 1 : highest) * scale);
        if (!store(pixels.type.scalar, level, &pixels.bytes[pixels.offsetOf(index)]))
            throw Error(fmt::format("its value {} at {} does not fit a PNG picture; save it as .npy",
                                    formatNumber(array.type.scalar, array[index]), array.positionOf(index)));
    }
    return pixels;
}

} // namespace

Array decodePng(std::string_view content, int channels) {
    const PngReader reader;
    png_structp png = reader.png;
    png_set_read_fn(png, &content, [](png_structp from, png_bytep bytes, std::size_t size) {
        auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(from));
        if (rest.copy(reinterpret_cast<char*>(bytes), size) < size)
            png_error(from, "it is cut off");
        rest.remove_prefix(size);
    });
    png_read_info(png, reader.info);
    const Shape shape{png_get_image_height(png, reader.info), png_get_image_width(png, reader.info)};
    if (shape[0] * shape[1] > maxPixels)
        throw Error(fmt::format("it has more than the limit of {}", counted(maxPixels, "pixel")));

    png_set_expand(png);
    png_set_swap(png);
    png_set_interlace_handling(png);
    const bool wantsColor = channels == 3 || channels == 4;
    if (wantsColor)
        png_set_gray_to_rgb(png);
    if (channels == 3)
        png_set_strip_alpha(png);
    if (wantsColor || (png_get_color_type(png, reader.info) & PNG_COLOR_MASK_COLOR) != 0)
        // The fourth channel serves as an opaque alpha, or as the padding of a vector of three.
        png_set_filler(png, 0xffff, PNG_FILLER_AFTER);
    png_read_update_info(png, reader.info);

    const Scalar scalar = png_get_bit_depth(png, reader.info) == 16 ? Scalar::UShort : Scalar::UChar;
    Array array = Array::zeros({scalar, channels == 3 ? 3 : png_get_channels(png, reader.info)}, shape);
    if (png_get_rowbytes(png, reader.info) != shape[1] * array.type.bytes())
        png_error(png, "its pixels have an unexpected size");
    png_read_image(png, rowsOf(array.bytes, shape[0]).data());
    return array;
}

std::string encodePng(const Array& array) {
    const std::optional<PictureLayout> layout = pictureLayoutOf(array);
    if (!layout)
        throw Error(
            fmt::format("{} is no picture: give it a shape of rows and columns, like 480x640, with at "
                        "most 4 channels",
                        array.describe()));
    Array pixels = pixelsOf(array);
    constexpr std::array colorTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                    PNG_COLOR_TYPE_RGB_ALPHA};
    std::string content;
    const PngWriter writer;
    png_set_write_fn(
        writer.png, &content,
        [](png_structp to, png_bytep bytes, std::size_t size) {
            static_cast<std::string*>(png_get_io_ptr(to))->append(reinterpret_cast<char*>(bytes), size);
        },
        [](png_structp /*to*/) {});
    png_set_IHDR(writer.png, writer.info, layout->width, layout->height,
                 8 * static_cast<int>(pixels.type.bytes()), colorTypes[layout->channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    std::vector<png_bytep> rows = rowsOf(pixels.bytes, layout->height);
    png_set_rows(writer.png, writer.info, rows.data());
    png_write_png(writer.png, writer.info, PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
    return content;
}

} // namespace clscope::data
