#pragma once

#include "core/capture/sources/source_unit.h"
#include "core/capture/tracking/tracked.h"

/// What the sources stage tells the later ones.
namespace clscope::capture {

/// The source of one build of a program: its own, that of the parts it was linked from, or that of its
/// binary.
struct BuiltSource {
    explicit BuiltSource(SourceUnits built) : units(std::move(built)) {}

    const SourceUnits units;
    Parts parts; ///< What later stages have made of it.
};

/// Null if the program was not built from source that clscope knows.
std::shared_ptr<BuiltSource> sourceOf(const TrackedPointer& program, cl_device_id device);

} // namespace clscope::capture
