#pragma once

#include "core/model/model.h"
#include "core/session/attachments.h"

/// Between a model's ids and the marks that stand for them in a file. A mark holds for every copy of a
/// recording.
namespace clscope::model {

session::TopicMark markOf(const Model& model, const Topic& topic);
/// Nothing when this model lacks it.
std::optional<Topic> topicAt(const Model& model, const session::TopicMark& mark);

/// The words of the Attachment record for one part.
std::vector<session::Word> recordOf(const Model& model, const Attachments& attachments, session::Part part);
/// Replaces the part that an Attachment record has, leaving out what is about something that the model
/// lacks. False for a part that this version does not know.
bool readPart(const Model& model, session::Words words, Attachments& attachments);

bool hasPart(const Attachments& attachments, session::Part part);
void removePart(Attachments& attachments, session::Part part);

} // namespace clscope::model
