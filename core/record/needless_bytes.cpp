#include "core/record/needless_bytes.h"

#include "core/session/contents.h"
#include "core/session/fields.h"
#include "core/session/reader.h"

#include <cstring>

namespace clscope::record {

NeedlessBytes::NeedlessBytes(const std::filesystem::path& file, std::uint64_t skippedBytes) {
    using session::Kind;
    std::vector<session::ContentPiece> pieces;
    std::unordered_set<session::Word> needed;
    session::Word chosenToken = 0;
    session::Reader reader(file);
    session::ChunkDecoder decoder;
    std::uint64_t passed = 0;
    for (std::span<const char> chunk;
         (passed < skippedBytes || !pieces.empty()) && !(chunk = reader.nextStored()).empty();) {
        if (session::ChunkHeader::of(chunk).holdsBlob() || !decoder.open(chunk))
            continue;
        const bool isSkipped = passed < skippedBytes;
        passed += chunk.size();
        for (session::Record record; decoder.next(record);) {
            if (record.kind == Kind::ChosenLaunch) {
                chosenToken = session::fieldsIn<session::ChosenLaunch>(record.words).token;
            } else if (record.kind == Kind::ContentBytes && isSkipped) {
                pieces.push_back(session::fieldsIn<session::ContentPiece>(record.words));
            } else if (record.kind == Kind::Contents) {
                const auto contents = session::fieldsIn<session::ContentsRecord>(record.words);
                if (!isSkipped || contents.token == chosenToken)
                    needed.insert(contents.statistics.hash);
            }
        }
    }
    for (const session::ContentPiece& piece : pieces) {
        if (!needed.contains(piece.hash)) {
            m_blobs.insert(piece.blob);
            m_size += piece.size;
        }
    }
}

bool NeedlessBytes::has(const session::Record& record) const {
    return record.kind == session::Kind::ContentBytes &&
           hasBlob(session::fieldsIn<session::ContentPiece>(record.words).blob);
}

} // namespace clscope::record
