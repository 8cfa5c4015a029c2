#include "app/cli/record_options.h"

namespace clscope::cli {
namespace {

template <typename Choice>
void addChoice(CLI::App& app, const std::string& flag, Choice& value,
               const std::map<std::string, Choice>& choices, const std::string& description) {
    const auto set = [&value, choices](const std::string& name) { value = choices.at(name); };
    app.add_option_function<std::string>(flag, set, description)->check(CLI::IsMember(choices));
}

void addMainChoices(CLI::App& app, record::Options& options) {
    app.option_defaults()->group("To go beyond times, leaks and failed calls");
    app.add_flag("--profile-kernels", options.profileKernels,
                 "Profile: each kernel line's work, and what bounds each kernel");
    app.add_flag("--check-kernels", options.checkKernels,
                 "Find mistakes: overruns, races and results used too early");
    app.add_flag("--contents", options.contents,
                 "Look at the data: what buffers held after each command, and the first NaN");
}

void addLimits(CLI::App& app, record::Options& options) {
    app.option_defaults()->group("How long and how much");
    const auto positive = [](const std::string& text) {
        return std::strtod(text.c_str(), nullptr) > 0 ? ""
                                                      : "'" + text + "' is not a number of seconds above 0";
    };
    app.add_option("--timeout", options.timeoutSeconds,
                   "End the program after this long, and keep the session")
        ->type_name("SECONDS")
        ->check(positive);
    app.add_option("--start-after", options.startAfterSeconds,
                   "Begin keeping calls then; objects are known from the start")
        ->type_name("SECONDS")
        ->check([positive](const std::string& text) { return text == "0" ? "" : positive(text); });
    app.add_option("--duration", options.durationSeconds,
                   "Stop keeping calls after this long; the program goes on")
        ->type_name("SECONDS")
        ->check(positive);
    app.add_option_function<std::string>(
           "--max-size",
           [&options](const std::string& text) {
               options.maxBytes = std::max<std::uint64_t>(parseBytes(text), 1);
           },
           "Keep the latest part of the run that fits, such as 500M")
        ->type_name("SIZE");
    const auto setBudget = [&options](const std::string& size) { options.contentsBudget = parseBytes(size); };
    app.add_option_function<std::string>(
           "--contents-budget", setBudget,
           "Bytes of contents to keep (default: 1G); statistics are always kept")
        ->type_name("SIZE")
        ->needs("--contents");
}

void addFineTuning(CLI::App& app, record::Options& options) {
    using session::DeviceTiming;
    using session::Stacks;
    app.option_defaults()->group("Fine tuning");
    app.add_flag("--sanitize", options.sanitize,
                 "Find mistakes around buffers only: quicker than --check-kernels");
    addChoice(app, "--check-groups", options.inspectedGroups,
              {{"none", twin::Groups::None}, {"sample", twin::Groups::Sample}, {"all", twin::Groups::All}},
              "Which groups are checked for races, barriers and unwritten values (default: sample, as many "
              "as a budget of time allows)");
    app.get_option("--check-groups")->needs("--check-kernels");
    addChoice(app, "--stacks", options.stacks,
              {{"off", Stacks::Off}, {"default", Stacks::Default}, {"all", Stacks::All}},
              "Which calls get a stack");
    addChoice(app, "--device-timing", options.deviceTiming,
              {{"all", DeviceTiming::All}, {"sampled", DeviceTiming::Sampled}, {"off", DeviceTiming::Off}},
              "Which commands get device times (default: all)");
    app.add_option("--capture-launch", options.captureLaunch,
                   "Keep one launch's buffers, for clscope extract")
        ->type_name("KERNEL[:NTH]");
}

} // namespace

void addRecordOptions(CLI::App& app, record::Options& options) {
    const auto setOutput = [&options](const std::string& path) { options.output = path; };
    app.add_option_function<std::string>("-o,--output", setOutput, "The session to write")->type_name("FILE");
    const std::string usualGroup = app.option_defaults()->get_group();
    addMainChoices(app, options);
    addLimits(app, options);
    addFineTuning(app, options);
    app.option_defaults()->group(usualGroup);
    app.add_option("PROGRAM", options.command, "The program and its arguments, after --")->required();
    app.positionals_at_end();
}

} // namespace clscope::cli
