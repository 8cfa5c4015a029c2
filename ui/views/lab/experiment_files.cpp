#include "ui/views/lab/experiment_files.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/data/formats.h"
#include "core/lab/destinations.h"
#include "core/lab/examples.h"
#include "core/lab/experiment/file.h"
#include "core/lab/extract.h"
#include "ui/state/recent_files.h"
#include "ui/state/text.h"

#include <QFileDialog>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>
#include <QMessageBox>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace clscope::ui {
namespace fs = std::filesystem;

namespace {

constexpr int draftDelayMilliseconds = 400;
/// A cold launch includes the driver's own work, so new experiments time a few more.
constexpr std::uint64_t firstRepeats = 5;
constexpr std::uint64_t maxDraftBytes = 128 << 20;

constexpr const char* firstCode = R"(// Paste or write any kernel here. Ctrl+Enter runs it.
kernel void add(global const float* a,
                global const float* b,
                global float* sum) {
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
)";

constexpr const char* draftsKind = "drafts";
constexpr const char* draftName = "draft.json";
constexpr const char* draftResultsName = "draft.results";

/// Version 0.1 kept a draft as NAME.json beside the folders. Each that no window holds becomes an orphan
/// folder.
void adoptLooseDrafts() {
    for (const QFileInfo& draft : WorkFolder::homeOf(draftsKind).entryInfoList({"*.json"}, QDir::Files)) {
        QLockFile lock(draft.filePath() + ".lock");
        lock.setStaleLockTime(0);
        if (!lock.tryLock(0))
            continue;
        WorkFolder folder(draftsKind);
        folder.setKept(QFile::rename(draft.filePath(), folder.filePath(draftName)));
        QFile::rename(draft.filePath() + ".results", folder.filePath(draftResultsName));
    }
}

/// Copies an example's or a captured launch's source and data, none over a file that is there.
void copyCompanions(const lab::Experiment& experiment, const fs::path& folder) {
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(experiment.folder))
        if (entry.is_regular_file() && entry.path().filename() != experiment.file.filename())
            files.push_back(entry.path().lexically_relative(experiment.folder));
    for (const fs::path& file : files)
        if (exists(folder / file))
            throw Error((folder / file).string() +
                        " exists already; save the experiment in a folder of its own");
    for (const fs::path& file : files) {
        create_directories((folder / file).parent_path());
        writeFile(folder / file, readFile(experiment.folder / file, data::maxArrayBytes));
    }
}

/// STEM.npy in the folder, or STEM-2.npy and so on if that exists.
fs::path unusedArrayFile(const fs::path& folder, const std::string& stem) {
    fs::path file = folder / (stem + ".npy");
    for (int number = 2; exists(file); ++number)
        file = folder / (stem + '-' + std::to_string(number) + ".npy");
    return file;
}

} // namespace

ExperimentFiles::ExperimentFiles(LabDocument& document, QWidget& dialogParent)
    : m_document(document), m_dialogParent(dialogParent), m_work(std::make_unique<WorkFolder>(draftsKind)) {
    adoptLooseDrafts();
    if (auto orphans = WorkFolder::orphans(draftsKind, draftName); !orphans.empty())
        m_orphan = std::move(orphans.front());
    connect(&document, &LabDocument::opened, this, &ExperimentFiles::watchSource);
    connect(&document, &LabDocument::resultsChanged, this, &ExperimentFiles::keepResults);
    // Editors save in several steps, so the file is read a moment later.
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this,
            [this] { QTimer::singleShot(100, this, &ExperimentFiles::reloadSource); });
    m_draftDue.setSingleShot(true);
    connect(&m_draftDue, &QTimer::timeout, this, &ExperimentFiles::writeDraft);
    connect(&document, &LabDocument::edited, this, [this] {
        if (!m_draftDue.isActive())
            m_draftDue.start(draftDelayMilliseconds);
    });
}

ExperimentFiles::~ExperimentFiles() {
    if (m_draftDue.isActive())
        writeDraft();
}

bool ExperimentFiles::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const std::exception& error) {
        emit failed(error.what());
        return false;
    }
}

bool ExperimentFiles::openNew() {
    return confirmClose() && attempt([&] {
               m_document.open(
                   {.folder = fs::current_path(), .code = firstCode, .measure = {.repeat = firstRepeats}},
                   false);
           });
}

bool ExperimentFiles::open(const QString& path) {
    return confirmClose() && attempt([&] { openFile(path.toStdString()); });
}

void ExperimentFiles::openFile(const fs::path& file) {
    lab::Experiment experiment = lab::loadExperiment(file);
    lab::SweepResult results;
    if (experiment.file.empty())
        experiment.measure.repeat = firstRepeats;
    else
        attempt([&] { results = lab::loadResults(lab::resultsFileOf(file)); });
    m_document.open(std::move(experiment), false, std::move(results));
    if (!isBorrowed())
        rememberFile(absolute(file).c_str());
}

bool ExperimentFiles::openCapturedLaunch(const model::Model& model, model::CommandId launch,
                                         const std::vector<std::string>& devices,
                                         const std::map<std::string, std::string>& expected) {
    return confirmClose() && attempt([&] {
               QTemporaryDir folder(m_work->filePath("launch-XXXXXX"));
               if (!folder.isValid())
                   throw Error("cannot make a folder for the launch: " + folder.errorString().toStdString());
               const fs::path earlier = m_document.experiment().folder;
               m_document.open(lab::loadExperiment(lab::extractLaunch(
                                   model, launch,
                                   {.folder = folder.path().toStdString(), .expected = expected}, devices)),
                               false);
               folder.setAutoRemove(false);
               if (isInDraft(earlier))
                   QDir(earlier).removeRecursively();
           });
}

/// Examples and captured launches lie in folders that are not the user's to keep things in.
bool ExperimentFiles::isBorrowed() const {
    const lab::Experiment& experiment = m_document.experiment();
    return lab::isExample(experiment) || isInDraft(experiment.folder);
}

bool ExperimentFiles::isInDraft(const fs::path& path) const {
    std::error_code missing;
    return equivalent(path.parent_path(), m_work->directory().filesystemPath(), missing);
}

bool ExperimentFiles::save() {
    if (m_document.experiment().file.empty() || isBorrowed())
        return saveAs();
    return attempt([&] { finishSaving(m_document.experiment()); });
}

void ExperimentFiles::finishSaving(lab::Experiment experiment) {
    for (lab::BufferSpec& spec : experiment.buffers) {
        const std::optional<fs::path> kept = lab::fileOf(spec.expect, experiment.folder);
        if (!kept || !isInDraft(*kept))
            continue;
        const fs::path copy = unusedArrayFile(experiment.folder, kept->stem());
        copy_file(*kept, copy);
        last_write_time(copy, last_write_time(*kept)); // A sweep's results know a file by its size and time.
        spec.expect = '@' + copy.filename().string();
    }
    lab::saveExperiment(experiment);
    m_document.markSaved(lab::loadExperiment(experiment.file));
    keepResults();
    watchSource();
    rememberFile(absolute(experiment.file).c_str());
}

/// Beside a saved experiment, results are written as they come. Otherwise they go with the draft.
void ExperimentFiles::keepResults() {
    const lab::SweepResult& results = m_document.results();
    if (results.variants.empty())
        return;
    if (m_document.experiment().file.empty() || isBorrowed())
        m_draftDue.start(draftDelayMilliseconds);
    else
        attempt([&] {
            const fs::path file = lab::resultsFileOf(m_document.experiment().file);
            lab::requireBelowFolder(file, m_document.experiment());
            lab::saveResults(results, file);
        });
}

bool ExperimentFiles::keepAsExpected(const std::string& buffer, const data::Array& contents) {
    return attempt([&] {
        const std::string stem =
            qt(buffer).replace(QRegularExpression("\\W"), "_").toStdString() + ".expected";
        const fs::path file = unusedArrayFile(m_work->directory().filesystemPath(), stem);
        data::writeArray(file, contents);
        m_document.restructure([&](lab::Experiment& experiment) {
            experiment.buffer(buffer)->startExpecting('@' + file.string());
        });
    });
}

bool ExperimentFiles::saveAs() {
    const QString start = isBorrowed() ? QDir::homePath() : m_document.experiment().folder.c_str();
    const QString path = QFileDialog::getSaveFileName(&m_dialogParent, "Save the experiment",
                                                      start + "/experiment.toml", "Experiments (*.toml)");
    return !path.isEmpty() && attempt([&] {
        lab::Experiment experiment = m_document.experiment();
        const fs::path file =
            (path.endsWith(".toml", Qt::CaseInsensitive) ? path : path + ".toml").toStdString();
        if (file != path.toStdString() && exists(file))
            throw Error(file.string() + " exists already");
        if (isBorrowed())
            copyCompanions(experiment, file.parent_path());
        experiment.moveTo(file.parent_path(), isBorrowed());
        // Pasted code gets a file of its own, unless that would replace one; then it stays in the experiment.
        if (const fs::path source = fs::path(file).replace_extension(".cl");
            experiment.source.empty() && !exists(source))
            experiment.source = source.filename();
        experiment.file = file;
        finishSaving(experiment);
    });
}

bool ExperimentFiles::confirmClose() {
    if (!m_document.isModified()) {
        removeDraft();
        return true;
    }
    const auto answer = QMessageBox::question(
        &m_dialogParent, "Unsaved experiment", "The experiment in the lab has changes. Save them?",
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    // A signal closes the question without an answer.
    if (answer != QMessageBox::Discard && (answer != QMessageBox::Save || !save()))
        return false;
    removeDraft();
    return true;
}

void ExperimentFiles::watchSource() {
    const lab::Experiment& experiment = m_document.experiment();
    m_codeOnDisk = experiment.code;
    if (!m_watcher.files().isEmpty())
        m_watcher.removePaths(m_watcher.files());
    if (!experiment.source.empty())
        m_watcher.addPath((experiment.folder / experiment.source).c_str());
}

/// Many people keep to their own editor, and use the lab to run what they save there.
void ExperimentFiles::reloadSource() {
    const lab::Experiment& experiment = m_document.experiment();
    const fs::path source = experiment.folder / experiment.source;
    std::error_code gone;
    if (experiment.source.empty() || !exists(source, gone))
        return;
    m_watcher.addPath(source.c_str()); // A file that was replaced is no longer watched.
    attempt([&] {
        std::string code = lab::loadExperiment(source).code;
        const std::string before = std::exchange(m_codeOnDisk, code);
        if (code == before || code == experiment.code)
            return;
        if (before != experiment.code)
            throw Error(source.string() +
                        " has changed on disk, and here too. Saving will replace the version on disk.");
        m_document.reloadCode(std::move(code));
    });
}

void ExperimentFiles::removeDraft() {
    m_draftDue.stop();
    QFile::remove(m_work->filePath(draftName));
    QFile::remove(m_work->filePath(draftResultsName));
    m_work->setKept(false);
}

void ExperimentFiles::writeDraft() {
    // A captured launch and the results of an experiment with no place of its own exist nowhere else.
    const bool homeless = m_document.experiment().file.empty() || isBorrowed();
    if (!m_document.isModified() && !isInDraft(m_document.experiment().folder) &&
        (!homeless || m_document.results().variants.empty()))
        return removeDraft();
    const lab::Experiment& experiment = m_document.experiment();
    const QJsonObject draft{{"experiment", qt(lab::formatExperiment(experiment))},
                            {"code", qt(experiment.code)},
                            {"file", experiment.file.c_str()},
                            {"folder", experiment.folder.c_str()}};
    attempt([&] {
        writeFile(m_work->filePath(draftName).toStdString(), QJsonDocument(draft).toJson().toStdString());
        m_work->setKept(true);
        if (!m_document.results().variants.empty())
            lab::saveResults(m_document.results(), m_work->filePath(draftResultsName).toStdString());
    });
}

/// The orphan's folder takes the place of this window's, since the draft names files in it.
bool ExperimentFiles::recoverDraft() {
    return hasOrphanedDraft() && confirmClose() && attempt([&] {
               const fs::path file = m_orphan->filePath(draftName).toStdString();
               const QJsonObject draft =
                   QJsonDocument::fromJson(QByteArray::fromStdString(readFile(file, maxDraftBytes))).object();
               const auto text = [&](const char* key) { return draft[key].toString().toStdString(); };
               lab::Experiment experiment = lab::parseExperiment(text("experiment"), file);
               experiment.file = text("file");
               experiment.folder = text("folder");
               experiment.code = text("code");
               lab::SweepResult results;
               attempt(
                   [&] { results = lab::loadResults(m_orphan->filePath(draftResultsName).toStdString()); });
               m_work = std::move(m_orphan);
               m_document.open(std::move(experiment), true, std::move(results));
           });
}

void ExperimentFiles::discardOrphanedDraft() {
    if (m_orphan)
        m_orphan->setKept(false);
    m_orphan.reset();
}

} // namespace clscope::ui
