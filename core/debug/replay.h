#pragma once

#include "core/data/statistics.h"
#include "core/debug/kernel_source.h"
#include "core/debug/loaded_launch.h"
#include "core/debug/trace.h"

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace clscope::debug {

/// A line of a document.
struct SourceLine {
    std::optional<std::string> file; ///< None for the one that holds the kernel.
    std::uint32_t number = 0;
};

/// An expression at a line, over a whole launch. Each array has the launch's shape.
struct Watched {
    twin::Line line;
    data::SharedArray values;   ///< The last. Where there is none it is NaN, or for whole numbers zero.
    data::SharedArray arrivals; ///< How often each work-item came to the line,
    data::SharedArray firsts;   ///< and at which of those times it was first true. Zero for never.
    Verdict verdict = Verdict::Unknown;
};

struct FoundItems {
    std::uint64_t count = 0;
    std::vector<Triple> items; ///< The first of them.
};
/// The work-items whose number in an array of Watched is not zero.
FoundItems itemsIn(const Grid& grid, const data::Array& numbers, std::size_t most);

/// A loop that work-items were still in when they were stopped.
struct EndlessLoop {
    twin::Line line;
    std::uint64_t rounds = 0;
    std::uint64_t count = 0;
    std::vector<Triple> items; ///< The first of them.
};

struct Writers {
    std::uint64_t count = 0;
    /// Some of those that had passed the most barriers when they stored, in order.
    std::vector<Triple> last;
    Verdict verdict = Verdict::Unknown;
};

/// Answers questions about one launch by running it again, through twins. A scouting twin runs the whole
/// launch, and a tracing twin as little of it as gives the same results. Every function throws Error or
/// lab::Failure.
class Replay {
public:
    enum class Kind : std::uint8_t {
        AsRecorded,
        Edited,  ///< Its twins are compared with the edited kernel's own output.
        InDouble ///< Its twins are compared with nothing.
    };

    /// `seconds` is how long the kernel may take before it counts as endless. Zero goes by the recorded time.
    Replay(std::shared_ptr<const KeptLaunch> launch, std::shared_ptr<ReplayDevice> device,
           KernelSource source, Kind kind, double seconds);

    const KeptLaunch& launch() const { return *m_launch; }
    std::shared_ptr<const KeptLaunch> sharedLaunch() const { return m_launch; }
    const KernelSource& source() const { return *m_source; }
    std::shared_ptr<const KernelSource> sharedSource() const { return m_source; }
    /// A unit's text, with that of its headers in the place of their directives.
    std::string textWithHeaders(std::size_t unit);
    const lab::DeviceLimits& device() const { return m_device->limits(); }
    Kind kind() const { return m_kind; }
    /// The tracing one, for its tables.
    const twin::Twin& twin();
    /// The name of the document that holds the kernel.
    const std::string& kernelFile() { return twin().steps.lines.at(twin().steps.kernelLine).file; }
    /// A sentence on a verdict, with what may explain it.
    std::string describe(Verdict verdict);
    /// That last part: a sentence on why its runs may differ, behind a space. Empty if nothing says so.
    std::string doubt();
    void noteRace() { m_hasRace = true; }

    // replay_scout.cpp

    /// Of the whole launch.
    Verdict verdict();
    /// What the launch leaves in each of its memories. Empty for one that it can't change.
    const std::vector<std::string>& outputs();
    Writers writersOf(const Target& target);
    enum Wanted : std::uint8_t { Values = 1, Firsts = 2 };
    /// The arrivals come always, and the other arrays as far as they are wanted. No expression is always
    /// true.
    Watched watch(const SourceLine& line, const std::optional<std::string>& expression, unsigned wanted);
    /// Empty unless a run has had to be stopped.
    const std::vector<EndlessLoop>& endlessLoops() const { return m_endlessLoops; }

    // replay_trace.cpp

    /// A window with that step in it, or with the last.
    SharedTrace trace(const Triple& item, std::uint64_t step);
    /// Gives the steps at these points from `from` on to `take`, until that returns true.
    void seek(const Triple& item, std::uint64_t from, std::uint32_t firstPoint, std::uint32_t points,
              const std::function<bool(const Record&)>& take);
    /// For the work-item, or for each of its group, a trace that has its stores to the target before the
    /// clock `until`. It may have other records too. One that is cut still has the last of them.
    enum class Who : std::uint8_t { Item, Group };
    std::vector<SharedTrace> storesOf(const Triple& item, Who who, const Target& target, std::uint64_t until);
    /// The same for all that its group stores to local memory.
    const std::vector<SharedTrace>& localStoresOf(const Triple& item);
    /// The first work-item of its group, and their numbers. Without a local size it is a group by itself.
    std::pair<Triple, Triple> groupOf(const Triple& item);

private:
    enum class Part : std::uint8_t { Item, Group, Launch };
    using Build = std::shared_ptr<ReplayDevice::Build>;
    struct Columns;

    std::vector<twin::Expanded> expanded(std::optional<std::size_t> unit = {}, std::uint32_t line = 0,
                                         const std::string& expression = {});
    Build buildFor(twin::Purpose purpose, std::vector<twin::Expanded> units);
    const Build& scoutTwin();
    const Build& traceTwin();
    /// Does the work, and if that takes too long, again with loops that give up.
    template <typename Work>
    auto patiently(Work work) {
        try {
            prepare();
            return work();
        } catch (const TookTooLong&) {
            if (m_endsLoops)
                throw;
        }
        findEndlessLoops();
        return work();
    }
    void prepare();
    bool kernelAgrees();
    lab::protocol::WorkSize wholeSize(bool withOffset) const;
    LoadedLaunch::Outcome run(ReplayDevice::Build& build, twin::Orders orders, std::uint64_t words,
                              const lab::protocol::WorkSize& size, LoadedLaunch::Comparison comparison);
    std::string fetch(std::uint64_t word, std::uint64_t bytes);

    LoadedLaunch::Outcome scout(ReplayDevice::Build& build, twin::Orders& orders,
                                LoadedLaunch::Comparison comparison);
    void findEndlessLoops();
    std::pair<std::size_t, std::uint32_t> find(const SourceLine& line);

    Part part();
    Columns runColumns(const Triple& item, Who who, twin::Orders orders, std::uint64_t words, bool compares);
    void traceEveryItem();

    std::shared_ptr<const KeptLaunch> m_launch;
    std::shared_ptr<ReplayDevice> m_device;
    std::shared_ptr<const KernelSource> m_source;
    Kind m_kind;
    double m_seconds;
    LoadedLaunch m_loaded;
    Grid m_grid; ///< With the local size that the driver chose, once that is needed.
    bool m_isPrepared = false;
    Build m_scout;
    Build m_trace;
    std::optional<std::vector<std::string>> m_outputs;

    bool m_hasRace = m_launch->hasRace;
    std::optional<bool> m_kernelAgrees;

    bool m_endsLoops = false;
    std::uint64_t m_rounds = twin::Orders::never;
    std::vector<EndlessLoop> m_endlessLoops;

    std::optional<Part> m_part;
    std::deque<SharedTrace> m_windows;
    std::pair<Triple, std::vector<SharedTrace>> m_localStores;
    /// Where runs differ from each other, answers that are to agree must come from one of them.
    std::optional<std::vector<SharedTrace>> m_everyItem;
};

/// The text that a program was given, and the one that it must be given in its place to have an edit. Throws
/// Error.
std::pair<std::string, std::string> replacementFor(const KernelSource& recorded, Replay& edited);

} // namespace clscope::debug
