#pragma once

#include "core/lab/experiment/experiment.h"
#include "core/lab/worker/signature.h"

#include <span>

/// The variants that an experiment's sweep describes. Every function throws Error.
namespace clscope::lab {

/// What sets one variant apart. What the sweep does not vary is empty.
struct Settings {
    Pairs defines;
    std::string local;
    std::string device;

    std::string label() const; ///< "TILE=16 local=16,16", without the device.
    auto operator<=>(const Settings&) const = default;
};

/// The index of the launch that gets the local sizes and is timed.
std::size_t sweptStepOf(const Experiment& experiment);
Experiment withSettings(Experiment experiment, const Settings& settings);

/// What the experiment has now. Its local size is written as in the sweep, where one there comes to the same.
Settings ownSettingsOf(const Experiment& experiment);

/// The values in "8, 16, 32" of the -D option `name`, without repeats.
std::vector<std::string> sweptValuesOf(const std::string& name, const std::string& values);
/// False if nothing in the code, the options or the sizes has that name, which is then probably misspelt.
bool usesDefine(const Experiment& experiment, const std::string& name);
/// Refuses what is no expression, or names what the experiment does not define.
void checkSweepExpression(const Experiment& experiment, const std::string& expression,
                          const Program& program);
void checkSweptLocalSize(const Experiment& experiment, const std::string& local, const Program& program);

/// The combinations that meet the constraints, numbered with the last axis changing fastest.
class VariantSpace {
public:
    struct Axis {
        enum class Kind : std::uint8_t { Device, Define, Local };
        Kind kind;
        std::string name;
        std::vector<std::string> values;
    };

    static constexpr std::size_t maxVariants = 1'000'000;

    explicit VariantSpace(const Experiment& experiment, const Program& program = {});

    const std::vector<Axis>& axes() const { return m_axes; }
    std::size_t size() const { return m_choices.size() / m_axes.size(); }
    /// For each axis, the index of the variant's value.
    std::span<const std::uint16_t> choicesOf(std::size_t variant) const;
    Settings operator[](std::size_t variant) const;
    /// The settings may have more than the sweep varies.
    std::optional<std::size_t> find(const Settings& settings) const;

private:
    void enumerate(const Experiment& experiment, const Program& program);

    std::vector<Axis> m_axes;
    std::vector<std::uint16_t> m_choices;
};

} // namespace clscope::lab
