#include "app/cli/record_options.h"
#include "app/cli/subcommand.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/findings/policy.h"
#include "core/model/describe.h"
#include "core/model/loader.h"
#include "core/report/report.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

struct CheckOptions {
    record::Options record;
    bool noSanitize = false;
    std::string failOn = "warning";
    std::optional<std::string> maxMemory;
    std::vector<std::string> suppressionFiles;
};

findings::Policy policyOf(const CheckOptions& options) {
    constexpr std::uint64_t maxFileBytes = 1 << 20;
    findings::Policy policy;
    if (options.maxMemory)
        policy.maxMemory = parseBytes(*options.maxMemory);
    for (const std::string& file : options.suppressionFiles)
        policy.suppressions.add(readFile(file, maxFileBytes), file);
    return policy;
}

/// Prints the findings and the verdict, and gives the exit status.
int judge(const model::Model& model, int exitStatus, const findings::Policy& policy,
          const std::string& failOn) {
    const auto [found, coverage, suppressed] = analyze(model, policy);
    const auto threshold = failOn == "error" ? findings::Severity::Error : findings::Severity::Warning;
    const bool incomplete = std::ranges::any_of(coverage.gaps, &findings::Gap::voidsVerdict);
    const bool passed = exitStatus == 0 && std::ranges::none_of(found, [&](const auto& finding) {
                            return finding.severity >= threshold;
                        });
    if (!found.empty())
        fmt::print(stderr, "{}\n", report::findingsAsText(model, found));
    fmt::print(stderr, "{}", report::gapsAsText(coverage));
    if (model.callCount == 0)
        fmt::print(stderr, "clscope: no OpenCL call was captured, so nothing was checked.\n");
    else if (found.empty())
        fmt::print(stderr, "{}\n", coverage.scope);
    fmt::print(
        stderr, "clscope: check {}: {}{} in {}{}; the program {}.\n",
        incomplete ? "incomplete"
        : passed   ? "passed"
                   : "failed",
        report::countFindings(found), suppressed > 0 ? fmt::format(" ({} suppressed)", suppressed) : "",
        counted(model.callCount, "call"),
        coverage.complete() ? "" : ", with " + counted(coverage.gaps.size(), "gap"), describeEnding(model));
    return incomplete ? 2 : passed ? 0 : 1;
}

int check(CheckOptions options) {
    const findings::Policy policy = policyOf(options);
    options.record.sanitize = !options.noSanitize;
    // A draft that is never committed is deleted, which makes this a temporary file.
    std::optional<DraftFile> scratch;
    if (options.record.output.empty())
        options.record.output =
            scratch.emplace(std::filesystem::temp_directory_path() / "check.clscope").path();
    const record::Result result = record::run(options.record);
    if (!result.written)
        throw Error("the session is incomplete, so nothing was checked");
    return judge(model::load(result.session), result.exitStatus, policy, options.failOn);
}

const Subcommand checkCommand("check", [](CLI::App& app) -> Subcommand::Action {
    app.description("Run a program under --sanitize, and fail if it fails or makes a mistake");
    const auto options = std::make_shared<CheckOptions>();
    app.add_option("--fail-on", options->failOn, "The least severity that fails (default: warning)")
        ->check(CLI::IsMember({"error", "warning"}));
    app.add_option("--max-memory", options->maxMemory,
                   "Fail above this peak of requested memory, such as 512M")
        ->type_name("SIZE");
    app.add_option("--suppressions", options->suppressionFiles,
                   "Findings to accept; can be given several times")
        ->type_name("FILE")
        ->allow_extra_args(false);
    addRecordOptions(app, options->record);
    app.add_flag("--no-sanitize", options->noSanitize, "Leave --sanitize off")
        ->excludes("--sanitize")
        ->excludes("--check-kernels");
    return [options] { return check(*options); };
});

} // namespace
} // namespace clscope::cli
