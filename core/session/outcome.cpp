#include "core/session/outcome.h"

namespace clscope::session {

void CallOutcome::read(const api::Signature& signature, Words words) {
    WordReader reader(words);
    status = static_cast<int>(reader.next());
    result = reader.next();
    timed = reader.next() != 0;
    outputs = words.subspan(std::min<std::size_t>(3, words.size()));
    if (signature.effect.role == api::Role::Enqueue && outputs.size() == 1) {
        event = outputs[0];
        return;
    }
    for (const api::Parameter& parameter : signature.parameters()) {
        if (parameter.type == api::Type::OutEvent)
            event = reader.next();
        else if (parameter.type == api::Type::OutHandles)
            handles = wordsOf(reader.blob());
        else if (api::returnsContents(parameter.type))
            reader.blob();
        else if (parameter.type == api::Type::OutNumber)
            reader.next();
    }
}

} // namespace clscope::session
