#pragma once

#include "core/twin/groups.h"

#include <span>
#include <string>
#include <variant>
#include <vector>

/// How to record. One table gives each option's flag, help and stored name, for the command line, the
/// session and the desktop app.
namespace clscope::session {

enum class Stacks : std::uint8_t { Off, Default, All };
enum class DeviceTiming : std::uint8_t { Off, Sampled, All, Auto };

/// The options that the layer gets. It has them in shared memory, so they hold no pointers.
struct Modes {
    bool sanitize = false;
    bool checkKernels = false; ///< It implies `sanitize`.
    bool profileKernels = false;
    bool contents = false;
    bool keepCaches = false;
    Stacks stacks = Stacks::Default;
    DeviceTiming deviceTiming = DeviceTiming::Auto;
    twin::Groups inspectedGroups = twin::Groups::Sample;
    std::uint64_t contentsBudget = 1 << 30;

    /// Whether the layer reads the kernels' source, and so wants programs to be built from it.
    bool needsSource() const { return checkKernels || profileKernels || contents; }
    /// Whether some commands are timed, and others may be left to estimates. Beside what looking inside
    /// kernels costs, timing all is cheap.
    bool mayLeaveCommandsUntimed() const {
        return deviceTiming == DeviceTiming::Sampled ||
               (deviceTiming == DeviceTiming::Auto && !checkKernels && !profileKernels);
    }
};

struct Options : Modes {
    std::string asDevice;       ///< modest, FILE or FILE:P:D, or empty.
    std::string captureLaunch;  ///< KERNEL[:NTH], or empty.
    std::string replacedSource; ///< A file whose text, in any program's source,
    std::string newSource;      ///< gives way to this one's.
    double timeoutSeconds = 0;  ///< Zero for none.
    double startAfterSeconds = 0;
    double durationSeconds = 0; ///< Zero for no limit.
    std::uint64_t maxBytes = 0; ///< Zero for no limit.
};

/// A row of the table. The member's type says how its value is written: a double is seconds, and an integer
/// is a size.
struct Option {
    using Member =
        std::variant<bool Options::*, double Options::*, std::uint64_t Options::*, std::string Options::*,
                     Stacks Options::*, DeviceTiming Options::*, twin::Groups Options::*>;

    std::string_view flag;
    std::string_view key; ///< Its name in a session, which is part of the format.
    Member member;
    std::string_view heading;
    std::string_view help;
    std::string_view needs = {}; ///< The flag without which it means nothing.
    bool isLimit = false;
    std::string_view valueOfText = "FILE"; ///< What a text stands for.

    bool isSwitch() const { return std::holds_alternative<bool Options::*>(member); }
    /// Whether the next run of the program should go without it.
    bool isForOneRun() const {
        return std::holds_alternative<std::string Options::*>(member) && flag != "--as-device";
    }
    /// "SIZE", or "{off,default,all}".
    std::string valueName() const;
    /// Its value as the command line takes it, and "true" for a switch. Empty while it has its default.
    std::string textIn(const Options& options) const;
    /// The reverse, so that empty text restores the default. Throws Error.
    void set(Options& options, std::string_view text) const;
};

std::span<const Option> allOptions();
const Option& optionWithFlag(std::string_view flag);

/// The words that make `clscope record` take these options.
std::vector<std::string> argumentsFor(const Options& options);

} // namespace clscope::session
