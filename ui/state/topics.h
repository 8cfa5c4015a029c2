#pragma once

#include "ui/state/open_session.h"

/// Between what the user selects and what a note or a bookmark is about.
namespace clscope::ui {

model::Topic topicOf(const OpenSession& session, const Selection& selection);
/// No selection for a finding that the session does not have.
Selection selectionOf(const OpenSession& session, const model::Topic& topic);

} // namespace clscope::ui
