#pragma once

#include "core/model/versions.h"

/// All the bytes of a memory object at some moment. They are put together from its own versions, from the
/// parts that transfers wrote, and from the versions of the objects that share its memory.
namespace clscope::model {

struct HeldBytes {
    std::string bytes;
    std::uint64_t neverWritten =
        0; ///< How many of them are zeros that stand for memory which nothing had written.
};

/// Throws Error, saying why, when the session can't tell.
HeldBytes heldBytesAt(const Model& model, ObjectId object, Moment moment);

/// The last moment of the object's life at which any of its bytes were measured. None if they never were.
std::optional<Moment> lastMeasuredMoment(const Model& model, ObjectId object);
/// Why the object may have changed after that moment. Empty if the session is sure that it did not.
std::string whyMayHaveChanged(const Model& model, ObjectId object, Moment last);

/// "after launch 3 of kernel 'step'", "before clEnqueueReadBuffer at 1.2 s"
std::string describeMoment(const Model& model, Moment moment);

} // namespace clscope::model
