#pragma once

#include "core/api/meanings.h"
#include "core/findings/wording.h"
#include "core/model/arguments.h"
#include "core/model/details.h"

/// Why a call failed, worked out by checking the specification's conditions against the recorded state.
namespace clscope::findings {

struct Cause {
    std::string text; ///< A clause, to follow "clFoo failed with CL_BAR: ".
    std::string advice;
    std::vector<Related> related;
};

/// None when nothing that was recorded accounts for the failure.
std::optional<Cause> diagnose(const Model& model, CallId call);
/// The user event that the program set to an error, if a command enqueued by `call` can have failed for that.
std::optional<Cause> cancellationBefore(const Model& model, CallId call);
/// What else the code can mean for that call, as a list of clauses.
std::string_view possibleCauses(Function function, int code);
/// Whether the failure only answers a question about what is available.
bool asksWhatIsThere(const Model& model, CallId call);
/// What the driver told the program's context callback between the start of one call and the end of another.
std::string driverMessagesFrom(const Model& model, CallId first, CallId last);

/// A failed call under examination. Each check reports every broken condition that it sees.
class Diagnosis {
public:
    Diagnosis(const Model& recorded, CallId failed);

    const Model& model;
    const CallId id;
    const Function function;
    const int code;
    const model::Arguments arguments;

    /// A condition is broken, for which the specification gives `specified`. The first two with the call's
    /// own code are the cause. Drivers stray from those codes, so failing that the first of all is.
    void broken(int specified, Cause cause);
    /// The same, related to the creation of `object`.
    void broken(int specified, std::string text, std::string advice, ObjectId object = {});

    std::optional<Cause> conclusion() && { return std::move(m_cause); }

    std::string name(ObjectId object) const { return nameOf(model, object); }
    /// A parameter's name, as the specification spells it for this call.
    std::string_view name(Meaning parameter) const { return arguments.signature()[parameter].name; }
    /// The object of a parameter, if a traced call created it and so its details are known.
    ObjectId known(Meaning parameter) const;
    /// The devices that the call is for: its device, its queue's, or all of its context's.
    std::vector<ObjectId> devices() const;
    /// The most that any of those devices allows; none when that is not known.
    std::optional<std::uint64_t> limit(std::uint32_t query, std::uint32_t dimension = 0) const;
    /// Three sizes; none for a null pointer.
    std::optional<std::array<std::uint64_t, 3>> triple(Meaning parameter) const;

private:
    std::optional<Cause> m_cause;
    int m_exactCauses = 0;
};

/// What a call that creates memory or launches a kernel asks of a device.
std::vector<api::Demand> demandsOf(const Model& model, CallId call);
api::KernelNeeds needsOf(const Model& model, model::LaunchId launch);
/// `limit` is less than the demand. `device` is whose it is: "the device's".
Cause describeExcess(const Model& model, CallId call, const api::Demand& demand, std::uint64_t limit,
                     std::string_view device);

/// "64 x 64"
std::string extentText(std::span<const std::uint64_t> sizes);

// One file each.
void checkHandles(Diagnosis& call);
void checkSetUp(Diagnosis& call);
void checkLimits(Diagnosis& call);
void checkMemoryCreation(Diagnosis& call);
void checkImageCreation(Diagnosis& call);
void checkTransfer(Diagnosis& call);
void checkImageTransfer(Diagnosis& call);
void checkProgram(Diagnosis& call);
void checkKernelArgument(Diagnosis& call);
void checkLaunch(Diagnosis& call);
void checkEvents(Diagnosis& call);
void checkQuery(Diagnosis& call);

/// That `size` bytes at `offset` lie within a buffer or an SVM allocation.
void checkRange(Diagnosis& call, ObjectId memory, std::uint64_t offset, std::uint64_t size);

} // namespace clscope::findings
