#include "core/session/options.h"

#include "core/base/error.h"
#include "core/base/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace clscope::session {
namespace {

constexpr std::string_view mainChoices = "To go beyond times, leaks and failed calls";
constexpr std::string_view limits = "How long and how much";
constexpr std::string_view fineTuning = "Fine tuning";

/// A member of Modes as one of Options.
template <typename Value>
constexpr Value Options::* mode(Value Modes::* member) {
    return member;
}

constexpr std::array optionTable{
    Option{"--profile-kernels", "profileKernels", mode(&Modes::profileKernels), mainChoices,
           "Profile: each kernel line's time and work, and what bounds each kernel"},
    Option{"--check-kernels", "checkKernels", mode(&Modes::checkKernels), mainChoices,
           "Find mistakes: overruns, races and results used too early"},
    Option{"--contents", "contents", mode(&Modes::contents), mainChoices,
           "Look at the data: what buffers held after each command, and the first NaN"},
    Option{
        "--as-device",
        "asDevice",
        &Options::asDevice,
        mainChoices,
        "Try a smaller device: answer with its limits and enforce them. FILE is from clscope devices --json",
        {},
        false,
        "modest|FILE[:P:D]"},
    Option{"--timeout",
           "timeout",
           &Options::timeoutSeconds,
           limits,
           "End the program after this long, and keep the session",
           {},
           true},
    Option{"--start-after", "startAfter", &Options::startAfterSeconds, limits,
           "Begin keeping calls then; objects are known from the start"},
    Option{"--duration",
           "duration",
           &Options::durationSeconds,
           limits,
           "Stop keeping calls after this long; the program goes on",
           {},
           true},
    Option{"--max-size",
           "maxSize",
           &Options::maxBytes,
           limits,
           "Keep the latest part of the run that fits, such as 500M",
           {},
           true},
    Option{"--contents-budget", "contentsBudget", mode(&Modes::contentsBudget), limits,
           "Bytes of contents to keep (default: 1G); statistics are always kept", "--contents"},
    Option{"--sanitize", "sanitize", mode(&Modes::sanitize), fineTuning,
           "Find mistakes around buffers only: quicker than --check-kernels"},
    Option{"--check-groups", "inspectedGroups", mode(&Modes::inspectedGroups), fineTuning,
           "Which groups are checked for races, barriers and unwritten values (default: sample, as many as a "
           "budget of time allows)",
           "--check-kernels"},
    Option{"--keep-caches", "keepCaches", mode(&Modes::keepCaches), fineTuning,
           "Let the program load kernel binaries that it cached without clscope, which go unchecked"},
    Option{"--stacks", "stacks", mode(&Modes::stacks), fineTuning, "Which calls get a stack"},
    Option{"--device-timing", "deviceTiming", mode(&Modes::deviceTiming), fineTuning,
           "Which commands get device times (default: auto, all while that is cheap and then a sample)"},
    Option{"--capture-launch",
           "captureLaunch",
           &Options::captureLaunch,
           fineTuning,
           "Keep one launch's buffers, for clscope debug and clscope extract",
           {},
           false,
           "KERNEL[:NTH]"},
    Option{"--replace-source", "replaceSource", &Options::replacedSource, fineTuning,
           "Wherever a program's source has this file's text,", "--with-source"},
    Option{"--with-source", "withSource", &Options::newSource, fineTuning,
           "build this file's text in its place", "--replace-source"},
};

/// How each type of value is named, written and read.
template <typename Value>
struct Spelling;

template <>
struct Spelling<bool> {
    static std::string name() { return {}; }
    static std::string write(bool value) { return value ? "true" : "false"; }
    static bool read(std::string_view text) { return text == "true"; }
};

template <>
struct Spelling<std::string> {
    static std::string name() { return {}; }
    static std::string write(const std::string& value) { return value; }
    static std::string read(std::string_view text) { return std::string(text); }
};

template <>
struct Spelling<double> {
    static std::string name() { return "SECONDS"; }
    static std::string write(double seconds) { return fmt::format("{}", seconds); }
    static double read(std::string_view text) {
        double seconds = 0;
        const auto [end, problem] = std::from_chars(text.begin(), text.end(), seconds);
        if (problem != std::errc() || end != text.end() || !(seconds >= 0))
            throw Error(fmt::format("'{}' is not a number of seconds", text));
        return seconds;
    }
};

template <>
struct Spelling<std::uint64_t> {
    static std::string name() { return "SIZE"; }
    static std::string write(std::uint64_t bytes) {
        std::size_t power = 0;
        for (; bytes != 0 && bytes % 1024 == 0 && power < 4; bytes /= 1024)
            ++power;
        return fmt::format("{}{}", bytes, std::array{"", "K", "M", "G", "T"}.at(power));
    }
    static std::uint64_t read(std::string_view text) { return parseBytes(text); }
};

/// In the order of each enum's values.
template <typename Choice>
constexpr std::array<std::string_view, 0> choiceNames{};
template <>
constexpr auto choiceNames<Stacks> = std::to_array<std::string_view>({"off", "default", "all"});
template <>
constexpr auto choiceNames<DeviceTiming> = std::to_array<std::string_view>({"off", "sampled", "all", "auto"});
template <>
constexpr auto choiceNames<twin::Groups> = std::to_array<std::string_view>({"none", "sample", "all"});

template <typename Choice>
    requires std::is_enum_v<Choice>
struct Spelling<Choice> {
    static std::string name() { return fmt::format("{{{}}}", fmt::join(choiceNames<Choice>, ",")); }
    static std::string write(Choice choice) {
        return std::string(choiceNames<Choice>.at(static_cast<std::size_t>(choice)));
    }
    static Choice read(std::string_view text) {
        const auto* found = std::ranges::find(choiceNames<Choice>, text);
        if (found == choiceNames<Choice>.end())
            throw Error(fmt::format("'{}' is not one of {}", text, fmt::join(choiceNames<Choice>, ", ")));
        return static_cast<Choice>(found - choiceNames<Choice>.begin());
    }
};

} // namespace

std::string Option::valueName() const {
    if (std::holds_alternative<std::string Options::*>(member))
        return std::string(valueOfText);
    return std::visit([]<typename Value>(Value Options::*) { return Spelling<Value>::name(); }, member);
}

std::string Option::textIn(const Options& options) const {
    const Options defaults;
    return std::visit(
        [&]<typename Value>(Value Options::* field) {
            return options.*field == defaults.*field ? "" : Spelling<Value>::write(options.*field);
        },
        member);
}

void Option::set(Options& options, std::string_view text) const {
    const Options defaults;
    std::visit(
        [&]<typename Value>(Value Options::* field) {
            options.*field = text.empty() ? defaults.*field : Spelling<Value>::read(text);
        },
        member);
}

std::span<const Option> allOptions() {
    return optionTable;
}

const Option& optionWithFlag(std::string_view flag) {
    return optionTable.at(std::ranges::find(optionTable, flag, &Option::flag) - optionTable.begin());
}

std::vector<std::string> argumentsFor(const Options& options) {
    Options needed = options;
    needed.sanitize = options.sanitize && !options.checkKernels;
    std::vector<std::string> words;
    for (const Option& option : optionTable) {
        const std::string text = option.textIn(needed);
        if (text.empty() || (!option.needs.empty() && optionWithFlag(option.needs).textIn(needed).empty()))
            continue;
        words.emplace_back(option.flag);
        if (!option.isSwitch())
            words.push_back(text);
    }
    return words;
}

} // namespace clscope::session
