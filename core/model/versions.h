#pragma once

#include "core/data/struct_type.h"
#include "core/model/model.h"

/// What memory objects held, in a session that was recorded with --contents.
namespace clscope::model {

/// When a command began, or when it had ended. Without a command it is the end of the session.
struct Moment {
    CommandId command;
    bool isAfter = false;

    auto operator<=>(const Moment&) const = default;
};
inline Moment momentOf(const Version& version) {
    return {version.command, !version.isInput};
}

/// Empty for an object that was never measured.
std::span<const VersionId> historyOf(const Model& model, ObjectId object);
/// The version that the object had when the command began, and when it had ended. None if there is none so
/// early, or if it may have changed since: in a skipped part, through another object, or by a command that
/// was not measured. held_bytes.h can often tell more.
VersionId versionBefore(const Model& model, CommandId command, ObjectId object);
VersionId versionAfter(const Model& model, CommandId command, ObjectId object);
/// The version that the command left. None if it cannot write the object.
VersionId outputOf(const Model& model, CommandId command, ObjectId object);

/// Those of all objects that have the same root as this one.
std::span<const VersionId> versionsUpTo(const Model& model, ObjectId object, Moment moment);
std::span<const PossibleWrite> writesUpTo(const Model& model, ObjectId object, Moment moment);
/// Where an object's bytes are in its root.
api::Region regionOf(const Model& model, ObjectId object);
/// Whether two objects may have bytes in common.
bool overlap(const Model& model, ObjectId one, ObjectId other);

/// Whether the session lacks the measuring that follows one of the process's last commands. When the process
/// has crashed, that may have been running.
bool mayHaveBeenMeasuring(const Model& model, ProcessId process);

/// Null if its bytes were not kept.
const StoredBytes* storedBytesOf(const Model& model, VersionId version);
/// The last command of the session that may have written any of the version's bytes. None if none has.
CommandId lastWriterOf(const Model& model, VersionId version);
/// Whether a skipped part may have written it after `writer` did, or if that is none, after its creation.
bool mayBeFromSkip(const Model& model, VersionId version, CommandId writer);
/// Whether the object was given data when it was created.
bool hasInitialData(const Model& model, ObjectId object);

/// False while it holds whatever its memory did before. A part of another object counts as written.
bool isWritten(const Model& model, VersionId version);

/// A built-in type or a struct. What is neither, or not known, counts as bytes.
struct ValueType {
    data::ElementType element{data::Scalar::UChar};
    data::StructType layout; ///< Without fields, unless it is a struct.

    bool isStruct() const { return !layout.fields.empty(); }
    std::uint64_t bytes() const { return isStruct() ? layout.bytes : element.bytes(); }
    std::string name() const { return isStruct() ? layout.name : element.name(); }
};

/// The type of a kernel's parameter, or of what it points to. None when it is not known.
std::optional<ValueType> parameterTypeOf(const Model& model, ObjectId kernel, std::size_t index);

/// How the bytes of an object are shown: as the launch nearest to a version takes them.
struct Interpretation {
    ValueType type;
    data::Shape shape; ///< In elements, each of which may be a struct.

    /// Where a byte is: "[12]", "[3, 4].s1", "[7].mass".
    std::string placeOf(std::uint64_t byte) const;
    /// For structs it has one more axis, of bytes.
    data::Array arrayOf(std::string bytes) const;
};
Interpretation interpretationOf(const Model& model, VersionId version);
Interpretation interpretationOf(const Model& model, ObjectId object, Moment moment);

/// "min 0, max 1, mean 0.5, 3 NaN"; without a type, its hash.
std::string describeStatistics(const Version& version);

/// One number of a value that is passed to a kernel: "dt", "size.s1", "p.feed".
struct NamedNumber {
    std::string name;
    data::Scalar scalar{};
    data::Number value = 0;
};
/// The numbers in all of a launch's arguments that are passed by value.
std::vector<NamedNumber> numbersOf(const Model& model, LaunchId launch);

} // namespace clscope::model
