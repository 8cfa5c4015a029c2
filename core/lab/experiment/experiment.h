#pragma once

#include "core/base/units.h"
#include "core/data/statistics.h"

#include <filesystem>
#include <utility>

/// What experiment.toml says; docs/reference/experiment-format.md describes every field. Values are kept as
/// their text until a run needs them, so that half-finished work can be saved and nothing is reworded.
namespace clscope::lab {

struct BufferSpec {
    std::string name;
    std::string type;  ///< Empty takes the parameter's.
    std::string shape; ///< "480x640" or "M, K". Empty takes the file's.
    std::vector<std::string> flags;
    std::string fill; ///< A generator, "@FILE" or "none". Empty is zeros.
    bool refill = false;
    bool reinterpret = false;
    std::string channels;     ///< Of an image: "normalized" or "integer".
    std::string order;        ///< Of an image: "BGRA", ...
    std::string parent;       ///< Of a sub-buffer,
    std::uint64_t origin = 0; ///< with its first byte there.
    std::string expect;
    data::Tolerance tolerance;
    bool automaticTolerance = false; ///< data::suggestedTolerance() takes the place of `tolerance`.
    std::string save;
    int line = 0;
    bool savesAnywhere = false; ///< The user typed `save`, so it need not be in the experiment's folder.

    /// A first expectation gets the automatic tolerance, unless the buffer has one of its own.
    void startExpecting(std::string text) {
        automaticTolerance |= expect.empty() && tolerance == data::Tolerance{};
        expect = std::move(text);
    }
    bool operator==(const BufferSpec&) const = default;
};

enum class Action : std::uint8_t { Launch, Retain, Release, Write, Read, Map, Unmap, SubBuffer };
inline constexpr int actionCount = 8;
std::string_view nameOf(Action action); ///< "launch", ..., "sub-buffer"

/// Names with values, in the order they were given.
using Pairs = std::vector<std::pair<std::string, std::string>>;
const std::string* valueOf(const Pairs& pairs, std::string_view name);
void assign(Pairs& pairs, const std::string& name, std::string value);

struct Step {
    Action action = Action::Launch;
    std::string note;

    std::string kernel; ///< Empty is the only one.
    std::string global; ///< "640,480" or "N, M / WPT"
    std::string local;
    std::string offset;
    Pairs arguments;
    bool roundUp = false;   ///< The global size, to a multiple of the local size.
    std::string bytesMoved; ///< For GB/s. Empty or zero is the size of its buffers.
    std::string flops;      ///< Of one launch, for GFLOP/s.

    std::string buffer;       ///< What the other actions are done to.
    std::string fill;         ///< What a write writes. Empty is the buffer's own fill.
    std::string name;         ///< Of a new sub-buffer,
    std::uint64_t origin = 0; ///< and its bytes in the parent.
    std::uint64_t size = 0;

    std::string expectFinding; ///< The step passes only if this rule fires.
    int line = 0;

    bool passes(const std::string& bufferName) const; ///< As an argument.
    std::string title() const;                        ///< "launch add", "release a"
    bool operator==(const Step&) const = default;
};

struct Measure {
    static constexpr std::uint64_t maxLaunches = 1'000'000;

    std::uint64_t warmup = 1;
    std::uint64_t repeat = 0;
    double timeout = 0; ///< Seconds for one build or launch. Zero is none.

    bool operator==(const Measure&) const = default;
};

/// The order in which a sweep tries its variants. The default is Guided under a budget, and otherwise All.
enum class Strategy : std::uint8_t { Default, All, Random, Guided };
inline constexpr int strategyCount = 4;
std::string_view nameOf(Strategy strategy); ///< "default", "all", "random", "guided"

struct Sweep {
    std::uint64_t step = 0; ///< From 1. Zero is the last launch.
    std::vector<std::string> local;
    Pairs defines; ///< "TILE" with "8,16,32".
    std::vector<std::string> devices;
    std::vector<std::string> constraints;

    Strategy strategy = Strategy::Default;
    double budget = 0;             ///< Seconds. Zero is none.
    std::uint64_t maxVariants = 0; ///< Zero is no limit.
    std::uint64_t seed = 0;
    std::uint64_t jobs = 0; ///< Variants that compile at once. Zero goes by the machine.

    bool empty() const { return local.empty() && defines.empty() && devices.empty(); }
    bool operator==(const Sweep&) const = default;
};

/// A time that later ones are held against, whatever becomes of the code.
struct Baseline {
    std::string label;
    Nanoseconds time = 0;   ///< Zero when there is none.
    Nanoseconds spread = 0; ///< Known of a variant, and not saved with the experiment.

    bool operator==(const Baseline&) const = default;
};

struct Experiment {
    std::filesystem::path file;   ///< Empty until it has been saved.
    std::filesystem::path folder; ///< Where its relative paths start. Absolute.

    std::string title;
    std::string description;
    std::string source; ///< The path of the code. Empty when the code is in the experiment itself.
    std::string code;
    std::string options;
    std::string device;
    std::vector<BufferSpec> buffers;
    std::vector<Step> steps;
    Measure measure;
    Sweep sweep;
    Baseline baseline;

    const BufferSpec* buffer(std::string_view name) const;
    BufferSpec* buffer(std::string_view name);
    /// `wish`, or that with a number when a buffer has the name already.
    std::string unusedName(const std::string& wish) const;
    /// "experiment.toml:12: ", or nothing for what came from no file.
    std::string placeOf(int line) const;
    /// Rewrites the relative paths to start in another folder. With `contentsCopied`, those that stay within
    /// the present folder now mean the copies. What it saves goes into the new folder.
    void moveTo(const std::filesystem::path& newFolder, bool contentsCopied = false);

    bool operator==(const Experiment&) const = default;
};

/// The file of a fill, an expectation or an argument written "@FILE"; nothing for other text.
std::optional<std::filesystem::path> fileOf(std::string_view text, const std::filesystem::path& folder);

} // namespace clscope::lab
