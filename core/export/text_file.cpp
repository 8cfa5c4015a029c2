#include "core/export/text_file.h"

#include "core/base/error.h"
#include "core/base/words.h"

#include <cstring>

namespace clscope::exports {

TextFile::TextFile(const std::filesystem::path& target, std::filesystem::perms allowed)
    : m_target(target), m_draft(target, allowed), m_stream(m_draft.path(), std::ios::binary) {
    check();
}

void TextFile::write(std::string_view text) {
    m_stream << validUtf8(text);
    check();
}

void TextFile::close() {
    if (m_stream.is_open())
        m_stream.close();
    check();
}

void TextFile::commit() {
    close();
    m_draft.commit();
}

void TextFile::check() {
    if (!m_stream)
        throw Error("cannot write " + m_target.string() + ": " + std::strerror(errno));
}

} // namespace clscope::exports
