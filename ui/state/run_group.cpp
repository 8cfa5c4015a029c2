#include "ui/state/run_group.h"

#include "core/model/details.h"
#include "core/model/sites.h"
#include "ui/state/text.h"

#include <QDateTime>
#include <QDir>

#include <set>

namespace clscope::ui {
using findings::Finding;

namespace {

const session::Recording& recordingOf(const OpenSession* run) {
    return run->model().recording;
}

/// A checked kernel's time is the least like its own.
int distortionOf(const OpenSession* run) {
    const session::Recording& recording = recordingOf(run);
    return wasRunIn(RunMode::Plain, recording) ? 0 : recording.checkKernels ? 2 : 1;
}

std::string identityOf(const model::Model& model, const Finding& finding) {
    if (finding.digest)
        return finding.digest->library;
    const model::Frame* site = finding.call ? siteOf(model, finding.call) : nullptr;
    const bool hasLineInEveryRun = finding.kernelSite && finding.rule != findings::Rule::NonFinite;
    return std::string(nameOf(finding.rule)) + '\n' + finding.kernel + '\n' +
           (site ? model::placeOf(*site) : "") + '\n' +
           (finding.caller ? model::placeOf(*finding.caller) : "") + '\n' +
           (hasLineInEveryRun ? std::to_string(finding.kernelSite->line.number) : "");
}

/// The files that the program is known to be made of.
std::set<std::string> filesOf(const model::Model& model) {
    std::set<std::string> files{model.recording.command.front()};
    for (const model::StackId stack : model.stacks.ids())
        for (const model::Frame& frame : model[stack].frames)
            files.insert({frame.file, frame.module});
    for (const QFileInfo& file : QDir(qt(model.recording.folder)).entryInfoList({"*.cl"}, QDir::Files))
        files.insert(file.filePath().toStdString());
    for (const auto& [hash, parts] : model.programFiles)
        for (const twin::SourceFile& part : parts)
            files.insert(part.path);
    files.erase("");
    return files;
}

QString fileChangedBetween(const model::Model& model, std::int64_t otherStart) {
    const auto [from, to] = std::minmax(model.recording.startedAt, otherStart);
    for (const std::string& path : filesOf(model)) {
        const QFileInfo file(QDir(qt(model.recording.folder)), qt(path));
        if (const qint64 changed = file.isFile() ? file.lastModified().toSecsSinceEpoch() : 0;
            changed > from && changed <= to)
            return file.fileName();
    }
    return {};
}

} // namespace

OpenSession* RunGroup::liveRun() const {
    const auto live = std::ranges::find_if(runs, &OpenSession::isLive);
    return live == runs.end() ? nullptr : *live;
}

void RunGroup::add(OpenSession* run) {
    runs.push_back(run);
    chosen.clear();
    if (run->kind() == SessionKind::File)
        std::ranges::stable_sort(runs, {}, distortionOf);
}

OpenSession* RunGroup::plainestRun() const {
    return std::ranges::min(runs, {}, distortionOf);
}

OpenSession* RunGroup::runIn(RunMode mode) const {
    for (OpenSession* run : runs | std::views::reverse)
        if (!recordingOf(run).command.empty() && wasRunIn(mode, recordingOf(run)))
            return run;
    return nullptr;
}

OpenSession* RunGroup::runFor(RunMode mode) const {
    if (OpenSession* live = liveRun())
        return live;
    if (chosen.contains(mode))
        return chosen.at(mode);
    return mode == RunMode::Plain && !runs.empty() ? plainestRun() : runIn(mode);
}

const OpenSession& RunGroup::judgedRun(const OpenSession& shown) const {
    const OpenSession* checked = runIn(RunMode::Checked);
    return checked ? *checked : shown;
}

std::vector<FindingInRun> RunGroup::findings() const {
    // The checked run knows most about a mistake. What a finding costs is taken from the truest times.
    std::vector<OpenSession*> order = runs;
    std::ranges::stable_sort(order, {}, [](const OpenSession* run) {
        const bool isChecked = recordingOf(run).checkKernels || recordingOf(run).sanitize;
        return isChecked ? -1 : distortionOf(run);
    });
    std::vector<FindingInRun> all;
    std::map<std::string, std::size_t> placeOf;
    for (OpenSession* run : order)
        for (const Finding& finding : run->findings()) {
            const std::size_t place =
                runs.size() == 1
                    ? all.size()
                    : placeOf.try_emplace(identityOf(run->model(), finding), all.size()).first->second;
            if (place == all.size() || all[place].run == run)
                all.push_back({run, &finding});
            else if (finding.cost > 0 && distortionOf(run) < distortionOf(all[place].run))
                all[place] = {run, &finding};
        }
    std::ranges::stable_sort(all, std::greater(),
                             [](const FindingInRun& one) { return one.finding->severity; });
    return all;
}

QString RunGroup::objectionTo(const session::Recording& run) const {
    for (const OpenSession* other : runs) {
        const session::Recording& earlier = recordingOf(other);
        if (other->kind() == SessionKind::Lab || earlier.command.empty() || earlier.command != run.command ||
            QDir(qt(earlier.folder)) != QDir(qt(run.folder)) || earlier.host != run.host ||
            earlier.rank != run.rank || earlier.asDevice != run.asDevice ||
            earlier.newSource != run.newSource)
            return "it is another program, or has other arguments";
        if (titleOfRun(earlier) == titleOfRun(run))
            return "there is such a run already";
        if (const QString file = fileChangedBetween(other->model(), run.startedAt); !file.isEmpty())
            return file + " has changed since the other runs";
    }
    return runs.empty() ? "there is no other run" : "";
}

bool builtTheSame(const model::Model& one, const model::Model& other) {
    const auto buildsOf = [](const model::Model& model) {
        std::set<std::pair<std::string, std::string>> builds;
        for (const model::ObjectId id : model.objects.ids())
            if (model[id].kind == api::ObjectKind::Kernel && model[id].parent)
                for (const model::Build& build : programOf(model, model[id].parent).builds)
                    builds.emplace(kernelOf(model, id).name, build.options);
        return builds;
    };
    // A run that ended early has built less.
    const auto ones = buildsOf(one), others = buildsOf(other);
    return std::ranges::includes(ones, others) || std::ranges::includes(others, ones);
}

} // namespace clscope::ui
