#pragma once

#include "core/model/model.h"

namespace clscope::findings {

enum class Severity : std::uint8_t { Note, Warning, Error };

std::string_view nameOf(Severity severity); ///< "note", "warning", "error"

struct Related {
    std::string role; ///< "released here"
    model::CallId call;
};

/// One mistake at one site. Repeats there only raise the count.
struct Finding {
    std::string rule;
    Severity severity = Severity::Note;
    std::uint64_t count = 1;
    std::string message; ///< One sentence, with the real names and numbers.
    std::string advice;
    model::CallId call;     ///< The first occurrence, whose stack gives the site. None only if no call fits.
    model::ObjectId object; ///< What it is about, if that is an object.
    std::vector<Related> related;
    std::string detail; ///< Preformatted lines, often none: a compiler's errors with their source lines.
};

/// Runs every rule; the most severe findings come first. The session may still be growing.
std::vector<Finding> analyze(const model::Model& model);

} // namespace clscope::findings
