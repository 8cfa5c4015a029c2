#include "core/debug/replay_device.h"

#include "core/base/error.h"
#include "core/base/installation.h"
#include "core/twin/building.h"
#include "core/twin/compiler.h"
#include "core/twin/launch.h"

#include <fmt/format.h>

namespace clscope::debug {
namespace {

namespace protocol = lab::protocol;

/// A user who tries one expression after another must not fill the memory with their twins.
constexpr std::size_t mostKeptBuilds = 64;

template <typename Request>
std::string keyOf(Request& request) {
    std::string bytes;
    wire::put(bytes, request);
    return bytes;
}

const devices::Device& chooseDevice(const devices::Inventory& inventory, const std::string& choice,
                                    const std::string& name) {
    for (const devices::Platform& platform : inventory.platforms)
        for (const devices::Device& device : platform.devices)
            if (choice.empty() && device.name == name)
                return device;
    return devices::choose(inventory, choice);
}

} // namespace

ReplayDevice::ReplayDevice(const std::string& choice, const std::string& preferredName,
                           const std::atomic<bool>& stop)
    : m_stop(stop), m_worker(std::in_place, std::filesystem::path(), stop),
      m_inventory(devices::fromJson(m_worker->call(protocol::ListDevices{}))) {
    const devices::Device& device = chooseDevice(m_inventory, choice, preferredName);
    m_limits = lab::limitsOf(device);
    m_target = twin::targetOf(devices::mentions(devices::textOf(device.properties, "CL_DEVICE_TYPE"), "CPU"),
                              devices::textOf(device.properties, "CL_DEVICE_EXTENSIONS"));
    m_worker->call(protocol::OpenDevice{m_limits.id});
}

lab::Worker& ReplayDevice::worker() {
    if (workerNumber() == 0) {
        m_worker.emplace(std::filesystem::path(), m_stop);
        ++m_workers;
        m_state = m_log = 0;
        m_worker->call(protocol::OpenDevice{m_limits.id});
    }
    m_worker->setTimeout(0);
    return *m_worker;
}

const twin::Expanded& ReplayDevice::expand(twin::Source source) {
    const std::string key = keyOf(source);
    if (!m_expansions.contains(key)) {
        if (m_expansions.size() >= mostKeptBuilds)
            m_expansions.clear();
        twin::Expanded expanded = worker().call(protocol::Expand{std::move(source)});
        if (!expanded.problem.empty())
            throw Error(expanded.problem);
        m_expansions[key] = std::move(expanded);
    }
    return m_expansions[key];
}

std::shared_ptr<ReplayDevice::Build> ReplayDevice::twinFor(twin::TwinRequest request) {
    request.target = m_target;
    request.addressBits = m_limits.addressBits;
    request.parameterBytes = m_limits.parameterBytes;
    const std::string key = keyOf(request);
    if (const auto known = m_twins.find(key); known != m_twins.end())
        return known->second;

    for (auto each = m_twins.begin(); m_twins.size() >= mostKeptBuilds && each != m_twins.end();) {
        const bool isIdle = each->second.use_count() == 1;
        if (isIdle && each->second->worker == workerNumber())
            worker().call(protocol::DropProgram{each->second->program});
        each = isIdle ? m_twins.erase(each) : std::next(each);
    }
    twin::Twin twin = twin::Compiler(installation::compiler()).rewrite(request);
    if (!twin.problem.empty())
        throw RefusedSource(twin);
    twin.options = optionsFor(request, twin);
    return m_twins[key] = std::make_shared<Build>(std::move(twin), request.kernel);
}

protocol::ProgramId ReplayDevice::programOf(Build& build) {
    lab::Worker& builder = worker();
    if (build.worker != m_workers) {
        build.program = ++m_lastId;
        const std::string log = builder.call(
            protocol::BuildKernel{build.program, build.twin.source, build.twin.options, build.kernel});
        if (!log.empty())
            throw lab::Failure(fmt::format("{} can't build '{}' for the debugger: {}", m_limits.name,
                                           build.kernel, twin::firstErrorIn(log)));
        build.worker = m_workers;
    }
    return build.program;
}

protocol::BufferId ReplayDevice::create(protocol::Create creation, std::string_view contents) {
    if (creation.bytes > m_limits.maxBufferBytes)
        throw Error(fmt::format("that needs a buffer of {}, and the largest on {} has {}",
                                formatBytes(creation.bytes), m_limits.name,
                                formatBytes(m_limits.maxBufferBytes)));
    creation.buffer = ++m_lastId;
    worker().call(creation, contents);
    return creation.buffer;
}

protocol::BufferId ReplayDevice::state() {
    constexpr std::uint64_t bytes = twin::firstReport + sizeof(twin::Report);
    worker();
    return m_state = m_state != 0 ? m_state : create({.bytes = bytes}, std::string(bytes, '\0'));
}

protocol::BufferId ReplayDevice::log(std::uint64_t bytes) {
    lab::Worker& owner = worker();
    if (m_log != 0 && m_logBytes < bytes)
        owner.call(protocol::Forget{std::exchange(m_log, 0)});
    if (m_log == 0) {
        m_log = create({.bytes = bytes}, {});
        m_logBytes = bytes;
    }
    return m_log;
}

} // namespace clscope::debug
