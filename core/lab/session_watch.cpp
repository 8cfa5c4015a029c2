#include "core/lab/session_watch.h"

#include "core/findings/policy.h"
#include "core/lab/worker/failure.h"
#include "core/model/describe.h"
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

/// Turns "buffer 3 (4 KiB)" into "buffer 'out' (4 KiB)".
std::string withExperimentNames(const model::Model& model, const findings::Finding& finding,
                                const SessionWatch::Names& names) {
    std::string message = finding.message;
    if (!finding.object || !names.contains(model[finding.object].address))
        return message;
    const std::string known = model::nameOf(model, finding.object).substr(1); // It may open the sentence.
    const std::size_t number = known.find(' ') + 1;
    if (const std::size_t at = message.find(known); at != std::string::npos)
        message.replace(at + number, known.find(' ', number) - number,
                        "'" + names.at(model[finding.object].address) + "'");
    return message;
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

std::vector<Remark> SessionWatch::findingsUpTo(std::uint64_t flushes, const Names& names) {
    const auto deadline = std::chrono::steady_clock::now() + 20s;
    while (!catchUp() ||
           m_loader->model().callsByFunction[static_cast<std::size_t>(api::Function::clFlush)] < flushes) {
        if (std::chrono::steady_clock::now() > deadline)
            throw Failure("the step could not be checked: its calls never reached " + m_session.string() +
                          " (is that disk full?)");
        std::this_thread::sleep_for(5ms);
    }
    return remarks(std::exchange(m_seenCalls, m_loader->model().calls.size()), names);
}

std::variant<twin::Profile, std::string> SessionWatch::latestProfile() const {
    const model::Model& model = m_loader->model();
    const auto isLaunch = [&model](model::CommandId id) { return bool(model[id].launch); };
    for (const model::CommandId id :
         model.commands.ids() | std::views::reverse | std::views::filter(isLaunch) | std::views::take(1))
        if (!model.countedLaunches.empty() && model.countedLaunches.back().command == id)
            return model.countedLaunches.back();
    for (const model::Gap& gap : model.gaps | std::views::reverse)
        if (gap.kind == session::GapKind::KernelNotProfiled)
            return "there is no profile of kernel " + gap.detail;
    return "there is no profile, because " + std::string(twin::missingCompiler);
}

std::vector<Remark> SessionWatch::closingFindings(const Names& names) {
    if (!catchUp())
        return {};
    m_loader->finish();
    std::vector<Remark> closing = remarks(0, names);
    std::erase_if(closing, [](const Remark& remark) {
        return remark.rule != findings::Rule::Leak && remark.rule != findings::Rule::NeverUnmapped;
    });
    return closing;
}

std::vector<Remark> SessionWatch::remarks(std::size_t firstCall, const Names& names) const {
    const model::Model& model = m_loader->model();
    std::vector<Remark> remarks;
    for (const findings::Finding& finding :
         findings::analyze(model, {.since = model::CallId(firstCall)}).findings)
        if (concernsTheExperiment(finding.rule))
            remarks.push_back(
                {finding.rule, finding.severity, withExperimentNames(model, finding, names), finding.advice});
    return remarks;
}

} // namespace clscope::lab
