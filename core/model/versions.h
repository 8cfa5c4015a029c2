#pragma once

#include "core/data/struct_type.h"
#include "core/model/model.h"

/// What memory objects held, in a session that was recorded with --contents.
namespace clscope::model {

/// Empty for an object that was never measured.
std::span<const VersionId> historyOf(const Model& model, ObjectId object);
/// The latest version when the command began, and when it had ended. None if there is none so early.
VersionId versionBefore(const Model& model, CommandId command, ObjectId object);
VersionId versionAfter(const Model& model, CommandId command, ObjectId object);
/// The version that the command left. None if it cannot write the object.
VersionId outputOf(const Model& model, CommandId command, ObjectId object);

/// Null if its bytes were not kept.
const StoredBytes* storedBytesOf(const Model& model, VersionId version);
/// The command that last wrote the object up to this version. None if none has, or only through another
/// object.
CommandId lastWriterOf(const Model& model, VersionId version);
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

/// All that the object held at a version, with the parts that transfers wrote laid over what it held before.
/// Throws Error, saying why, when the session does not have that.
std::string readVersion(const Model& model, VersionId version);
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

/// A launch with its memory as --capture-launch or --contents has kept it. None unless all its inputs were
/// kept.
std::optional<CapturedLaunch> keptLaunchOf(const Model& model, CommandId launch);

} // namespace clscope::model
