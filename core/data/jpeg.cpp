#include "core/base/error.h"
#include "core/base/units.h"
#include "core/data/formats.h"

#include <fmt/core.h>
#include <turbojpeg.h>

#include <memory>

namespace clscope::data {

Array decodeJpeg(std::string_view content, int channels) {
    const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
    const auto check = [&](int status) {
        if (status != 0)
            throw Error(fmt::format("it is not a usable JPEG picture ({})", tjGetErrorStr2(decoder.get())));
    };
    const auto* bytes = reinterpret_cast<const unsigned char*>(content.data());
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int colorSpace = 0;
    check(tjDecompressHeader3(decoder.get(), bytes, content.size(), &width, &height, &subsampling,
                              &colorSpace));
    const Shape shape{static_cast<std::uint64_t>(height), static_cast<std::uint64_t>(width)};
    if (productOf(shape) > maxPixels)
        throw Error(fmt::format("it has more than the limit of {}", counted(maxPixels, "pixel")));

    // A vector of three is stored as four, so it is decoded like RGBA.
    const bool grey = colorSpace == TJCS_GRAY && channels != 3 && channels != 4;
    const int colorChannels = channels == 3 ? 3 : 4;
    Array array = Array::zeros({Scalar::UChar, grey ? 1 : colorChannels}, shape);
    check(tjDecompress2(
        decoder.get(), bytes, content.size(), reinterpret_cast<unsigned char*>(array.bytes.data()), width, 0,
        height, grey ? TJPF_GRAY : TJPF_RGBA, TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS));
    return array;
}

} // namespace clscope::data
