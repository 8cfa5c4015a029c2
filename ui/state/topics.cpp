#include "ui/state/topics.h"

#include "core/findings/keys.h"

namespace clscope::ui {

model::Topic topicOf(const OpenSession& session, const Selection& selection) {
    return std::visit(
        [&]<typename Selected>(const Selected& selected) -> model::Topic {
            if constexpr (std::is_same_v<Selected, FindingId>) {
                const findings::Finding* finding = session.finding(selected);
                return finding ? model::Topic(keyOf(*finding)) : model::Topic();
            } else {
                return selected;
            }
        },
        selection);
}

Selection selectionOf(const OpenSession& session, const model::Topic& topic) {
    return std::visit(
        [&]<typename About>(const About& about) -> Selection {
            if constexpr (std::is_same_v<About, model::FindingKey>) {
                const auto found = std::ranges::find(session.findings(), about, findings::keyOf);
                return found == session.findings().end() ? Selection() : FindingId::of(*found);
            } else {
                return about;
            }
        },
        topic);
}

} // namespace clscope::ui
