#include "core/lab/session_watch.h"

#include "core/findings/policy.h"
#include "core/lab/worker/worker.h"
#include "core/model/loader.h"
#include "core/twin/compiler.h"

#include <thread>
#include <utility>

namespace clscope::lab {
namespace {

using namespace std::chrono_literals;

/// The lab has its own words for a failed build or a lost worker, and builds and refills as often as it is
/// told.
bool concernsTheExperiment(findings::Rule rule) {
    using enum findings::Rule;
    constexpr std::array ofTheLab{BuildFailure, Crash,         Blocked,     Growth,
                                  ObjectChurn,  RepeatedBuild, UnusedBuffer};
    return std::ranges::find(ofTheLab, rule) == ofTheLab.end();
}

model::CommandId latestLaunchOf(const model::Model& model) {
    for (const model::CommandId id : model.commands.ids() | std::views::reverse)
        if (model[id].launch)
            return id;
    return {};
}

} // namespace

SessionWatch::SessionWatch(std::filesystem::path session) : m_session(std::move(session)) {}

SessionWatch::~SessionWatch() = default;

bool SessionWatch::catchUp() {
    if (!m_loader && exists(m_session))
        m_loader = std::make_unique<model::Loader>(m_session);
    while (m_loader && m_loader->step()) {
    }
    return m_loader != nullptr;
}

std::vector<Remark> SessionWatch::findingsUpTo(std::uint64_t flushes, Worker& worker) {
    const auto deadline = std::chrono::steady_clock::now() + 20s;
    while (!catchUp() ||
           m_loader->model().callsByFunction[static_cast<std::size_t>(api::Function::clFlush)] < flushes) {
        worker.requireRunning();
        if (std::chrono::steady_clock::now() > deadline)
            worker.abandon("the step could not be checked: its calls never reached " + m_session.string() +
                           " (is that disk full?)");
        std::this_thread::sleep_for(5ms);
    }
    return remarks(std::exchange(m_seenCalls, m_loader->model().calls.size()));
}

std::string SessionWatch::whyUnchecked() {
    const model::Model& model = m_loader->model();
    m_seenGapCounts.resize(model.gaps.size());
    std::string reason;
    for (std::size_t index = 0; const model::Gap& gap : model.gaps) {
        const bool grew = std::exchange(m_seenGapCounts[index++], gap.count) < gap.count;
        if (grew && gap.kind == session::GapKind::KernelNotChecked)
            reason = "kernel " + gap.detail;
        else if (grew && gap.kind == session::GapKind::LayerFailure)
            reason = "clscope itself failed: " + gap.detail;
    }
    if (!reason.empty() || model.checkedLaunches.contains(latestLaunchOf(model)))
        return reason;
    return model.recording.checkKernels ? "the launch left no result of them"
                                        : std::string(twin::missingCompiler);
}

std::variant<twin::Profile, std::string> SessionWatch::latestProfile() const {
    const model::Model& model = m_loader->model();
    if (!model.countedLaunches.empty() && model.countedLaunches.back().command == latestLaunchOf(model))
        return model.countedLaunches.back();
    for (const model::Gap& gap : model.gaps | std::views::reverse)
        if (gap.kind == session::GapKind::KernelNotProfiled)
            return "there is no profile of kernel " + gap.detail;
    return "there is no profile, because " + std::string(twin::missingCompiler);
}

std::vector<Remark> SessionWatch::closingFindings() {
    if (!catchUp())
        return {};
    m_loader->finish();
    std::vector<Remark> closing = remarks(0);
    std::erase_if(closing, [](const Remark& remark) {
        return remark.rule != findings::Rule::Leak && remark.rule != findings::Rule::NeverUnmapped;
    });
    return closing;
}

std::vector<Remark> SessionWatch::remarks(std::size_t firstCall) const {
    const model::Model& model = m_loader->model();
    std::vector<Remark> remarks;
    for (const findings::Finding& finding :
         findings::analyze(model, {.since = model::CallId(firstCall)}).findings)
        if (concernsTheExperiment(finding.rule))
            remarks.push_back({finding.rule, finding.severity, finding.message, finding.advice});
    return remarks;
}

} // namespace clscope::lab
