#include "core/record/recorder.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/wire.h"
#include "core/base/words.h"
#include "core/devices/other_device.h"
#include "core/record/drain.h"
#include "core/record/launcher.h"
#include "core/record/layer_environment.h"
#include "core/record/printed_tap.h"
#include "core/record/program.h"
#include "core/record/session_claim.h"
#include "core/record/shared_region.h"
#include "core/record/strays.h"
#include "core/session/attachments.h"
#include "core/session/description_json.h"
#include "core/twin/compiler.h"

#include <fmt/core.h>

#include <charconv>
#include <random>

namespace clscope::record {
namespace fs = std::filesystem;

namespace {

constexpr Nanoseconds passInterval = 10'000'000;
constexpr int timedOutStatus = 124;

void putOtherDevice(api::OtherDevice device, session::Settings& settings) {
    std::string bytes;
    wire::put(bytes, device);
    if (bytes.size() > settings.otherDevice.size())
        throw Error(fmt::format("the device of --as-device takes more than {} to describe",
                                formatBytes(settings.otherDevice.size())));
    bytes.copy(settings.otherDevice.data(), bytes.size());
    settings.runMark = std::random_device()() | 1;
}

session::Settings settingsFor(const Options& options, const api::OtherDevice& otherDevice) {
    session::Settings settings{options, hasSteadyCycleCounter()};
    installation::compiler().string().copy(settings.compiler.data(), settings.compiler.size() - 1);
    if ((options.checkKernels || options.profileKernels) && !fs::exists(installation::compiler()))
        throw Error(fmt::format("--{}-kernels can't work, because {}",
                                options.checkKernels ? "check" : "profile", twin::missingCompiler));
    if (!options.replacedSource.empty()) {
        constexpr std::uint64_t largestSource = 64 << 20;
        if (readFile(options.replacedSource, largestSource).empty() ||
            readFile(options.newSource, largestSource).empty())
            throw Error("the files of --replace-source and --with-source must not be empty");
        fs::absolute(options.replacedSource)
            .string()
            .copy(settings.replacedSource.data(), settings.replacedSource.size() - 1);
        fs::absolute(options.newSource)
            .string()
            .copy(settings.newSource.data(), settings.newSource.size() - 1);
        settings.runMark = std::random_device()() | 1;
    }
    if (!options.asDevice.empty())
        putOtherDevice(otherDevice, settings);
    if (options.captureLaunch.empty())
        return settings;
    const std::string_view text = options.captureLaunch;
    const std::string_view name = text.substr(0, text.find(':'));
    const std::string_view nth = name == text ? "1" : text.substr(name.size() + 1);
    const char* end = std::from_chars(nth.data(), nth.data() + nth.size(), settings.captureNth).ptr;
    if (name.empty() || name.size() >= settings.captureKernel.size() || end != nth.data() + nth.size() ||
        settings.captureNth == 0)
        throw Error(
            fmt::format("--capture-launch takes KERNEL or KERNEL:NTH, counting from 1, not '{}'", text));
    name.copy(settings.captureKernel.data(), name.size());
    return settings;
}

session::Recording recordingOf(const Options& options, const api::OtherDevice& otherDevice) {
    std::error_code ignored;
    session::Recording recording{options};
    recording.command = options.command;
    recording.folder = fs::current_path(ignored).string();
    recording.startedAt = std::time(nullptr);
    recording.version = installation::version();
    recording.origin = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
    recording.host = hostName();
    recording.rank = mpiRank();
    recording.ranks = mpiRanks();
    recording.job = mpiJob();
    recording.otherDevice = otherDevice;
    return recording;
}

/// Ends a run that a first Ctrl+C could not: the program hangs in the driver, or only its children are left.
class SecondInterrupt {
public:
    void check(Program& program, const Drain& drain, bool ended, Nanoseconds time) {
        if (program.interrupts() == m_seen)
            return;
        if (program.interrupts() > 1 && (ended || drain.isInCallSince(m_seen > 0 ? m_lastAt : time)))
            program.stop(session::StopCause::Interrupt);
        m_seen = program.interrupts();
        m_lastAt = time;
    }

private:
    int m_seen = 0;
    Nanoseconds m_lastAt = 0;
};

/// Drains until the program has ended, and with it every process that it left using OpenCL.
void follow(Program& program, session::SharedMemory& shared, SideDoor& door, Clock& clock, Output& output) {
    ProcessWatch processes(program, output);
    Drain drain(shared, clock, processes, output);
    Strays strays(program, processes, door, output);
    SecondInterrupt secondInterrupt;
    for (;; shared.waitForDoorbell(passInterval)) {
        // What has ended is found before draining, so that all its records are in this pass.
        const bool ended = program.supervise();
        output.beginPass(takePauseRequest(), clock, shared);
        processes.look(clock.latest(), ended);
        drain.pass();
        strays.look(clock.latest());
        secondInterrupt.check(program, drain, ended, clock.latest());
        if (ended && !processes.anyRunning() && !strays.worthWaitingFor(clock.latest())) {
            drain.pass(); // One that was left behind may have come and gone since the last.
            if (!processes.anyRunning())
                break;
        }
        output.endPass(clock.latest());
    }
    drain.finish();
    strays.finish(clock.latest());

    session::Ending ending = program.ending();
    ending.droppedCalls = shared.droppedCalls;
    ending.estimatedOverhead = drain.overhead();
    if (!processes.anySeen())
        ending.whyEmpty = strays.explainSilence();
    output.finish(clock.latest(), ending);
}

/// As in a shell, words such as NAME=VALUE before the program set its environment.
void takeAssignments(std::vector<std::string>& command) {
    while (!command.empty()) {
        const std::string& word = command.front();
        const std::string name = word.substr(0, word.find('='));
        const auto fitsName = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
        if (name.empty() || name == word || !std::ranges::all_of(name, fitsName))
            return;
        setenv(name.c_str(), word.c_str() + name.size() + 1, 1);
        command.erase(command.begin());
    }
}

void attachOutput(session::Writer& writer, session::Printed printed) {
    if (printed.pieces.empty())
        return;
    const std::vector<session::Word> words = session::wordsIn(
        session::Attachment<session::Printed::Piece>{session::Part::Output, std::move(printed.pieces)});
    writer.add({.kind = session::Kind::Attachment, .words = words});
    writer.sync();
}

} // namespace

Result run(Options options) {
    options.sanitize |= options.checkKernels;
    takeAssignments(options.command);
    if (options.command.empty())
        throw Error("no program to record; give one after --");
    if (options.maxBytes > 0 && options.maxBytes < SizeCap::smallest)
        throw Error(fmt::format("--max-size must be at least {}", formatBytes(SizeCap::smallest)));
    const api::OtherDevice otherDevice =
        options.asDevice.empty() ? api::OtherDevice() : devices::otherDeviceNamed(options.asDevice);
    const session::Settings settings = settingsFor(options, otherDevice);
    const auto claim = std::make_shared<SessionClaim>(options.output, options.command.front());
    Result result{.session = claim->path(), .claim = claim};
    DraftFile& draft = claim->draft();

    SharedRegion region(settings);
    SideDoor door(region.descriptor());
    LayerEnvironment environment(options.command.front(), region.path(), door.name());
    if (settings.runMark != 0 ||
        (!options.keepCaches && (options.needsSource() || !options.captureLaunch.empty())))
        environment.protectKernelCaches();
    const session::Recording recording = recordingOf(options, otherDevice);
    Clock clock(settings.useCycleCounter);
    std::optional<PrintedTap> tap;
    if (options.keepOutput)
        tap.emplace();
    Program program(options.command, environment.variables(), tap ? tap->descriptors() : std::vector<int>(),
                    options.timeoutSeconds, region.memory().doorbell);
    try {
        session::Writer writer(
            draft.path()); // After the program has started, so that it inherits no descriptor.
        writer.add({.kind = session::Kind::Recording}, toJson(recording));
        writer.sync();
        draft.commit();
        Output output(writer, claim->path(), options);
        follow(program, region.memory(), door, clock, output);
        if (tap)
            attachOutput(writer, tap->finish());
    } catch (const Error& error) {
        fmt::print(stderr, "clscope: {}; the recording stops here, and the program goes on\n", error.what());
        result.written = false;
        region.stopReading();
        for (; !program.supervise(); door.answer())
            region.memory().waitForDoorbell(passInterval);
    }

    if (!options.replacedSource.empty() && region.memory().replacedSources == 0)
        fmt::print(stderr,
                   "clscope: no program's source had the text of {}, so nothing was replaced. If the program "
                   "keeps a cache of kernels, clear that\n",
                   printable(options.replacedSource));

    const session::Ending ending = program.ending();
    result.exitStatus = ending.stopCause == session::StopCause::Timeout ? timedOutStatus
                        : ending.signal                                 ? 128 + *ending.signal
                                                                        : *ending.exitCode;
    return result;
}

} // namespace clscope::record
