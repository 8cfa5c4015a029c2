#pragma once

#include "core/model/model.h"
#include "core/session/attachments.h"

#include <nlohmann/json_fwd.hpp>

/// What a session carries, in the same words in the terminal, the HTML report and the window.
namespace clscope::report {

/// "names", "notes", "bookmarks", "output", "source". Scripts rely on these.
std::string_view keyOf(session::Part part);
/// "2 notes", "40 lines of 2 source files"
std::string amountOf(const model::Attachments& attachments, session::Part part);
/// All that the part holds, as text.
std::string listingOf(const model::Model& model, const model::Attachments& attachments, session::Part part);

/// "the session", "clFinish at main.c:31", "buffer 12 (4 MiB)", "the leak finding at main.c:20"
std::string describeTopic(const model::Model& model, const model::Topic& topic);
/// Where it leads: "kernel 'scale', at 1.20 s", "40 ms from 1.00 s on"
std::string describeBookmark(const model::Model& model, const model::Bookmark& bookmark);

/// "2 notes and the program's output (3 KiB)"; empty when there is nothing.
std::string describeAttachments(const model::Attachments& attachments);
/// A sentence on what the recording itself tells about the program and its data.
std::string describeWhatIsAlwaysHeld(bool hasContents);
bool holdsContents(const model::Model& model); ///< Of buffers.

/// For `report`: what the file carries, and then its notes and bookmarks.
std::string attachmentsAsText(const model::Model& model);
nlohmann::ordered_json attachmentsJson(const model::Model& model);

} // namespace clscope::report
