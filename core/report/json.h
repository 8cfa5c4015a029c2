#pragma once

#include "core/report/digest.h"

#include <nlohmann/json.hpp>

/// The parts of `clscope report --json`, which the report of several sessions has too.
namespace clscope::report {

using Json = nlohmann::ordered_json;

Json sessionJson(const model::Model& model, const Digest& digest, const query::Scope& scope);
Json findingJson(const model::Model& model, const findings::Finding& finding);
/// A call's name and site.
Json siteJson(const model::Model& model, model::CallId call);
/// Without its site.
Json gapJson(const findings::Gap& gap);
Json gapJson(const model::Model& model, const findings::Gap& gap);
/// Which times are instrumented.
Json instrumentedJson(const session::Recording& recording);

/// Null for empty text.
Json textOrNull(std::string_view text);
std::string dumped(const Json& json);

} // namespace clscope::report
