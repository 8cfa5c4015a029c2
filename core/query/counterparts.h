#pragma once

#include "core/model/model.h"

/// What in another run of the same program stands for a call, an object or a kernel. None if nothing does.
namespace clscope::query {

/// A launch goes by its kernel and number. Any other call goes by its function and site, and by how many such
/// calls came before it.
model::CallId counterpartOf(const model::Model& from, model::CallId call, const model::Model& to);
model::ObjectId counterpartOf(const model::Model& from, model::ObjectId object, const model::Model& to);
model::KernelId counterpartOf(const model::Model& from, model::KernelId kernel, const model::Model& to);

} // namespace clscope::query
