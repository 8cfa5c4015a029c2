#pragma once

#include "core/lab/buffer_plan.h"
#include "core/lab/device_limits.h"
#include "core/lab/results.h"
#include "core/lab/worker/worker.h"

#include <list>

namespace clscope::lab {

/// The named buffers in one worker on one device, and the lab's copies of their contents.
class Buffers {
public:
    struct Buffer : BufferStatus {
        protocol::BufferId id = 0;
        BufferPlan plan;
        std::string fingerprint; ///< Empty for a sub-buffer that a step made.
        bool stale = false;      ///< The device's contents may differ from `contents`.
        bool changed = false;    ///< Something may have written it since it was filled.
        std::string expectation; ///< What `expected` was made from.
        bool startsAsExpected = false;
        std::optional<std::uint64_t> firstHash; ///< Of its first contents, if it had any.
    };

    Buffers(Worker& worker, DeviceLimits device) : m_worker(worker), m_device(std::move(device)) {}

    const DeviceLimits& device() const { return m_device; }

    /// Creates the buffers that are new or declared differently, and lets go of those no longer declared.
    void provide(const Experiment& experiment, const Program& program);
    /// Lets go of a buffer and its sub-buffers, whatever their counts, so that provide() makes them anew.
    void discard(const std::string& name);
    void discardAll();
    /// The buffers still held that no longer have their first contents.
    std::vector<std::string> changed() const;
    /// Gives up the reference that came with each buffer, as a program would at its end.
    void releaseOwn();

    Buffer& named(const std::string& name); ///< Throws Error.
    /// Any step but a launch.
    void perform(const Step& step);
    /// Notes a launch with the buffer as an argument.
    void noteUse(Buffer& buffer, bool written);
    /// Makes sure that a buffer which nothing has filled does not hold an earlier run's answer, as memory
    /// that the driver hands out again may.
    void poisonIfUnfilled(Buffer& buffer);
    /// Reads back whatever may have changed.
    void fetch();

    MemoryStatus status() const;
    /// Keeps notes about a buffer or an argument for takeNotes().
    void note(const std::string& subject, const data::Notes& notes);
    data::Notes takeNotes() { return std::exchange(m_notes, {}); }

private:
    void create(const BufferPlan& plan);
    void loadExpectation(Buffer& buffer, const BufferPlan& plan);
    void makeSubBuffer(const Step& step);
    void checkRegion(const Buffer& parent, const protocol::Create& creation) const;
    void write(Buffer& buffer, const std::string& fill);
    void read(Buffer& buffer, protocol::Operation operation);
    void operate(const Buffer& buffer, protocol::Operation operation, std::string_view payload = {});
    bool isLingering(const Buffer& buffer) const;

    Worker& m_worker;
    DeviceLimits m_device;
    std::list<Buffer> m_buffers;
    protocol::BufferId m_lastId = 0;
    data::Notes m_notes;
};

} // namespace clscope::lab
