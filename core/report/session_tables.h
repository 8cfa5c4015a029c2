#pragma once

#include "core/query/overview.h"
#include "core/query/scope.h"
#include "core/report/table.h"

#include <span>

/// The tables of a session's report. Those that are given their items have a row for each, in the same order.
namespace clscope::report {

/// The parts of a device's time, and their sum.
Table timeTable(const model::Model& model, const query::DeviceTime& time, std::string_view title = "Time");
/// The lines behind its idle time.
Table idleTable(const model::Model& model, const query::DeviceTime& time);
Table loopTable(const model::Model& model, const query::Loops& loops);
/// What each kernel takes of the leading loop's mean iteration.
Table iterationKernelTable(const query::Overview& overview);
Table kernelTable(const model::Model& model, std::span<const model::KernelStatistics> kernels);
Table transferTable(std::span<const model::TransferStatistics> transfers);
Table transferSiteTable(const model::Model& model, const query::Scope& scope);
Table objectTable(const model::Model& model);
Table memoryTable(const model::Model& model, const query::Scope& scope);
Table errorTable(const model::Model& model, std::span<const model::ErrorCount> errors);
Table callTable(const model::Model& model, const query::CallTotals& calls);

} // namespace clscope::report
