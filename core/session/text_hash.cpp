#include "core/session/text_hash.h"

#include <xxhash.h>

#include <string>

namespace clscope::session {

std::uint64_t hashOfText(std::string_view text) {
    if (text.find('\r') == std::string_view::npos)
        return XXH3_64bits(text.data(), text.size());
    std::string plain(text);
    std::erase(plain, '\r');
    return XXH3_64bits(plain.data(), plain.size());
}

} // namespace clscope::session
