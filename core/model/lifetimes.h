#pragma once

#include "core/model/model.h"

/// The life of one object. Functions that return a list scan the calls or objects of its lifetime.
namespace clscope::model {

Nanoseconds createdAt(const Model& model, ObjectId object);  ///< When its creating call returned.
Nanoseconds releasedAt(const Model& model, ObjectId object); ///< `never` while it is held.
State stateAt(const Model& model, ObjectId object, Nanoseconds time);
inline bool isAliveAt(const Model& model, ObjectId object, Nanoseconds time) {
    const State state = stateAt(model, object, time);
    return state == State::Held || state == State::Lingering;
}

struct ReferenceChange {
    CallId call;
    int count = 0; ///< The program's references after the call; negative after an over-release.
};
/// Its creation, then every retain and release.
std::vector<ReferenceChange> referenceHistory(const Model& model, ObjectId object);

/// Every call that names it or launches a kernel with it as an argument, stale uses too, in order.
std::vector<CallId> usesOf(const Model& model, ObjectId object);

/// What keeps an object alive besides the program.
struct Holders {
    std::vector<ObjectId> objects; ///< Those whose parent or context it is, and command buffers that use it.
    std::vector<CommandId> commands; ///< Those that use it and were not known to be over.
};
Holders holdersAt(const Model& model, ObjectId object, Nanoseconds time);

} // namespace clscope::model
