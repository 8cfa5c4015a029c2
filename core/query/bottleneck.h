#pragma once

#include "core/query/overview.h"

/// An overview in words, the same in the app and in reports.
namespace clscope::query {

std::string_view keyOf(TimeUse use); ///< "host-code". Scripts rely on these.
/// "Host code". In the time of a device that was not `timed`, a wait means something else.
std::string_view titleOf(TimeUse use, bool timed = true);
std::string_view explanationOf(TimeUse use, bool timed = true); ///< A sentence.

/// "71%", or "<1%".
std::string formatShare(Nanoseconds part, Nanoseconds whole);

/// The device's name, or "the device".
std::string deviceNameOf(const model::Model& model, const DeviceTime& time);
/// "in clFinish at main.c:31", "between clFinish at main.c:31 and clEnqueueWriteBuffer at main.c:40"
std::string describePlace(const model::Model& model, const IdleSite& site);
/// One sentence on what takes most of all the time of one of the overview's devices. Empty when there is no
/// time to speak of.
std::string describeWholeTime(const model::Model& model, const Overview& overview, std::size_t device);
/// What describeBottleneck() adds where the kernels take the time.
inline constexpr std::string_view profileAdvice =
    " Record with --profile-kernels to see which lines take that time.";
/// The same, but of an iteration where a loop leads.
std::string describeBottleneck(const model::Model& model, const Overview& overview, std::size_t device);
/// A sentence on the time before and after the leading loop. Empty without one.
std::string describeStartUp(const model::Model& model, const Overview& overview, std::size_t device);

/// The mean iteration of the leading loop, without the first launches and the one-off builds that fall within
/// it.
DeviceTime meanIteration(const Overview& overview, std::size_t device);

} // namespace clscope::query
