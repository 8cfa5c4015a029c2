#include "core/session/printed.h"

#include "core/base/units.h"

#include <algorithm>
#include <utility>

namespace clscope::session {

void Printed::append(std::string_view text, bool toStandardError) {
    if (text.empty())
        return;
    if (pieces.empty() || pieces.back().toStandardError != toStandardError)
        pieces.push_back({toStandardError});
    pieces.back().text += text;
    appendedSinceShortening += text.size();
    if (appendedSinceShortening > mostBytes)
        shorten();
}

void Printed::shorten() {
    appendedSinceShortening = 0;
    const std::size_t all = bytes();
    if (all <= mostBytes)
        return;
    const std::size_t headEnd = mostBytes / 4, tailStart = all - (mostBytes - headEnd);
    std::size_t start = 0;
    std::uint64_t omitted = 0;
    for (const Piece& piece : std::exchange(pieces, {})) {
        const auto offsetOf = [&](std::size_t position) {
            return std::clamp(position, start, start + piece.text.size()) - start;
        };
        const std::size_t head = offsetOf(headEnd), tail = offsetOf(tailStart);
        omitted += piece.omittedBefore;
        if (head > 0)
            pieces.push_back({piece.toStandardError, piece.text.substr(0, head), std::exchange(omitted, 0)});
        omitted += tail - head;
        if (tail < piece.text.size())
            pieces.push_back({piece.toStandardError, piece.text.substr(tail), std::exchange(omitted, 0)});
        start += piece.text.size();
    }
}

std::size_t Printed::bytes() const {
    std::size_t sum = 0;
    for (const Piece& piece : pieces)
        sum += piece.text.size();
    return sum;
}

std::string Printed::omissionBefore(const Piece& piece) {
    return piece.omittedBefore == 0 ? "" : "\n[... " + formatBytes(piece.omittedBefore) + " left out ...]\n";
}

std::string Printed::text() const {
    std::string all;
    for (const Piece& piece : pieces)
        all += omissionBefore(piece) + piece.text;
    return all;
}

} // namespace clscope::session
