#pragma once

#include "core/capture/connection.h"
#include "core/capture/contents/keeper.h"
#include "core/capture/contents/memory_uses.h"
#include "core/capture/contents/meter.h"
#include "core/capture/tracking/pending_commands.h"

namespace clscope::capture {

struct Measurement;
struct MeasuredVersion;

/// The handler for clSetKernelExecInfo, which lists the SVM that a kernel reaches through stored addresses.
void noteStoredAddresses(Invocation& call);

/// The handler for clReleaseMemObject, which is the last chance to read a large buffer's latest bytes.
void readBeforeLastRelease(Invocation& call);

/// Measures what a command may write, after it, and what a launch reads, before it. An input that has not
/// changed since it was last measured as that type is not measured again. Its record is repeated, so that a
/// launch depends on no record that the recorder may skip.
class CommandContents {
public:
    enum class Depth : std::uint8_t {
        Missed,   ///< Nothing is measured. It only notes that what is known of the memory is out of date.
        Measured, ///< Its bytes are kept as far as the budget goes.
        Chosen    ///< All its bytes are kept.
    };

    CommandContents(const Invocation& call, PendingCommand& command, SideCommands& side, Depth depth);

    bool keepsFirstLaunch() const {
        return m_priority == Priority::FirstLaunch && settings.contentsBudget > 0;
    }
    void measureInputs(const Invocation& call);
    void measureOutputs(const SharedEvent& command);
    /// Records the measurements so far, which must have ended well.
    void conclude();

private:
    using Repeats = std::vector<std::pair<const MemoryUse*, std::shared_ptr<MeasuredVersion>>>;

    void stayBehind(Measurement& earlier, const Invocation& call);
    /// It is taken at the next askMeter().
    Measurement& measure(const MemoryUse& use, bool isInput, bool withBytes = false);
    void askMeter();
    void readLargeObjects(const Repeats& repeated);
    void record(Tracked& object, Measurement& measurement);
    void raisePriorityFor(Tracked& object, const session::ContentsRecord& record);

    PendingCommand& m_command;
    SideCommands& m_side;
    const Depth m_depth;
    cl_device_id m_device = nullptr;
    std::vector<MemoryUse> m_uses;
    std::vector<std::pair<const MemoryUse*, std::shared_ptr<Measurement>>> m_measurements;
    Repeats m_repeats;
    std::shared_ptr<Meter> m_meter;
    std::vector<Meter::Order> m_orders;
    std::size_t m_concluded = 0;
    std::vector<HeldPointer> m_heldInputs;
    Priority m_priority = Priority::Ordinary;
    bool m_disturbed = false;
};

} // namespace clscope::capture
