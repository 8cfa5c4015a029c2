#include "app/cli/record_options.h"
#include "app/cli/subcommand.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/findings/coverage.h"
#include "core/findings/policy.h"
#include "core/findings/wording.h"
#include "core/model/describe.h"
#include "core/model/loader.h"
#include "core/report/report.h"

#include <fmt/format.h>

#include <set>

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

/// The lines of a suppressions file that would accept the kernels that were not checked.
std::string adviceOnUnchecked(const findings::Coverage& coverage) {
    std::set<std::string> lines;
    for (const findings::Gap& gap : coverage.gaps)
        if (gap.kind == findings::uncheckedKernelGap && gap.doubt != findings::Doubt::None)
            lines.insert(fmt::format("    rule:{}{}\n", gap.kind,
                                     gap.kernels.empty() ? "" : " kernel:" + gap.kernels.front()));
    return lines.empty()
               ? ""
               : printable("To accept that these are not checked, give --suppressions a file with:\n" +
                           joined({lines.begin(), lines.end()}, ""));
}

/// Prints the findings and the verdict, and gives the exit status.
int judge(const model::Model& model, int exitStatus, const findings::Policy& policy,
          const std::string& failOn) {
    using findings::Doubt;
    const auto [found, coverage, suppressed] = analyze(model, policy);
    const auto threshold = failOn == "error" ? findings::Severity::Error : findings::Severity::Warning;
    const bool failed = exitStatus != 0 || std::ranges::any_of(found, [&](const auto& finding) {
                            return finding.severity >= threshold;
                        });
    std::set<std::string> obstacles;
    for (const findings::Gap& gap : coverage.gaps)
        if (gap.doubt >= (failed ? Doubt::NoVerdict : Doubt::NoPass))
            obstacles.emplace(gap.kind);

    fmt::print(stderr, "{}", report::headlineAsText(coverage.headline));
    if (!found.empty())
        fmt::print(stderr, "{}\n", report::findingsAsText(model, found));
    fmt::print(stderr, "{}{}", report::gapsAsText(coverage), adviceOnUnchecked(coverage));
    if (model.callCount == 0)
        fmt::print(stderr, "clscope: no OpenCL call was captured, so nothing was checked.\n");
    else
        fmt::print(stderr, "{}{}\n", found.empty() ? coverage.scope + '\n' : "",
                   describeShare(model.recording, coverage.share));
    if (!obstacles.empty())
        fmt::print(stderr, "There is no verdict because of {}.\n",
                   findings::listed({obstacles.begin(), obstacles.end()}));
    fmt::print(
        stderr, "clscope: check {}: {}{} in {}{}; the program {}.\n",
        !obstacles.empty() ? "incomplete"
        : failed           ? "failed"
                           : "passed",
        report::countFindings(found), suppressed > 0 ? fmt::format(" ({} suppressed)", suppressed) : "",
        counted(model.callCount, "call"),
        coverage.complete() ? "" : ", with " + counted(coverage.gaps.size(), "gap"), describeEnding(model));
    return !obstacles.empty() ? 2 : failed ? 1 : 0;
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
