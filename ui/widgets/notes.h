#pragma once

#include "ui/state/workspace.h"

/// The dialogs in which the user writes notes and names bookmarks.
namespace clscope::ui {

/// Adds a note on something in the session that is shown.
void askForNote(Workspace& workspace, const Selection& subject);
/// Bookmarks the selection, the cursor and the time range.
void askForBookmark(Workspace& workspace);

void editNote(OpenSession& session, std::size_t index);
void renameBookmark(OpenSession& session, std::size_t index);

} // namespace clscope::ui
