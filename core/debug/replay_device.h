#pragma once

#include "core/base/error.h"
#include "core/lab/device_limits.h"
#include "core/lab/worker/worker.h"
#include "core/twin/twin.h"

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace clscope::debug {

/// No twin can be made of a source. The line's number is zero unless Clang finds an error there.
class RefusedSource : public Error {
public:
    explicit RefusedSource(const twin::Twin& twin) : Error(twin.problem), line(twin.problemLine) {}

    twin::Line line;
};

/// A worker on one device, with what has been built there. A worker that is lost is replaced when it is next
/// needed. Every function throws Error or lab::Failure.
class ReplayDevice {
public:
    /// A kernel or its twin.
    struct Build {
        twin::Twin twin;
        std::string kernel;
        lab::protocol::ProgramId program = 0;
        std::uint64_t worker = 0; ///< That has it.
    };

    /// `choice` is as --device takes it. If it is empty, the device is the one of `preferredName`, if that is
    /// here.
    ReplayDevice(const std::string& choice, const std::string& preferredName, const std::atomic<bool>& stop);

    const lab::DeviceLimits& limits() const { return m_limits; }
    const devices::Inventory& inventory() const { return m_inventory; }

    lab::Worker& worker();
    /// Changes when a new worker is started, which has none of the buffers.
    std::uint64_t workerNumber() const { return m_worker && m_worker->alive() ? m_workers : 0; }

    const twin::Expanded& expand(twin::Source source);
    /// It adds what it knows of the device to the request.
    std::shared_ptr<Build> twinFor(twin::TwinRequest request);
    lab::protocol::ProgramId programOf(Build& build);

    lab::protocol::BufferId create(lab::protocol::Create creation, std::string_view contents);
    /// What each twin takes: its state, and a log of at least so many bytes.
    lab::protocol::BufferId state();
    lab::protocol::BufferId log(std::uint64_t bytes = 0);

private:
    const std::atomic<bool>& m_stop;
    std::optional<lab::Worker> m_worker;
    std::uint64_t m_workers = 1;
    devices::Inventory m_inventory;
    lab::DeviceLimits m_limits;
    twin::Target m_target{};
    std::map<std::string, twin::Expanded> m_expansions;    ///< By their request's bytes,
    std::map<std::string, std::shared_ptr<Build>> m_twins; ///< and so are these.
    std::uint32_t m_lastId = 0;
    lab::protocol::BufferId m_state = 0;
    lab::protocol::BufferId m_log = 0;
    std::uint64_t m_logBytes = 0;
};

} // namespace clscope::debug
