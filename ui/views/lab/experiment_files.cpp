#include "ui/views/lab/experiment_files.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/lab/experiment/file.h"
#include "core/lab/extract.h"
#include "ui/state/text.h"

#include <QFileDialog>
#include <QJsonDocument>
#include <QJsonObject>
#include <QMessageBox>
#include <QStandardPaths>
#include <QUuid>

namespace clscope::ui {
namespace fs = std::filesystem;

namespace {

constexpr int draftDelayMilliseconds = 400;
constexpr std::uint64_t maxDraftBytes = 128 << 20;

constexpr const char* firstCode = R"(// Paste or write any kernel here. Ctrl+Enter runs it.
kernel void add(global const float* a,
                global const float* b,
                global float* sum) {
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
)";

QDir draftFolder() {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                      "/clscope/drafts");
    folder.mkpath(".");
    QFile::setPermissions(folder.path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return folder;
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

} // namespace

ExperimentFiles::ExperimentFiles(LabDocument& document, QWidget& dialogParent)
    : m_document(document), m_dialogParent(dialogParent),
      m_draft(draftFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json")),
      m_draftLock(m_draft + ".lock") {
    m_draftLock.tryLock(0);
    findOrphanedDraft();
    connect(&document, &LabDocument::opened, this, &ExperimentFiles::watchSource);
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
    return confirmClose() &&
           attempt([&] { m_document.open({.folder = fs::current_path(), .code = firstCode}, false); });
}

bool ExperimentFiles::open(const QString& path) {
    return confirmClose() &&
           attempt([&] { m_document.open(lab::loadExperiment(path.toStdString()), false); });
}

bool ExperimentFiles::openCapturedLaunch(const model::Model& model) {
    return confirmClose() && attempt([&] {
               auto folder = std::make_unique<QTemporaryDir>();
               if (!folder->isValid())
                   throw Error("cannot make a folder for the launch: " + folder->errorString().toStdString());
               m_document.open(lab::loadExperiment(lab::extractLaunch(model, folder->path().toStdString())),
                               false);
               m_extracted = std::move(folder);
           });
}

/// Examples and captured launches lie in folders that are not the user's to keep things in.
bool ExperimentFiles::isBorrowed() const {
    const fs::path& folder = m_document.experiment().folder;
    std::error_code missing;
    return equivalent(folder.parent_path(), installation::examples(), missing) ||
           (m_extracted && folder == m_extracted->path().toStdString());
}

bool ExperimentFiles::save() {
    if (m_document.experiment().file.empty() || isBorrowed())
        return saveAs();
    return attempt([&] {
        lab::saveExperiment(m_document.experiment());
        m_document.markSaved(lab::loadExperiment(m_document.experiment().file));
        watchSource();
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
        lab::saveExperiment(experiment);
        m_document.markSaved(lab::loadExperiment(file));
        watchSource();
    });
}

bool ExperimentFiles::confirmClose() {
    if (!m_document.isModified())
        return true;
    const auto answer = QMessageBox::question(
        &m_dialogParent, "Unsaved experiment", "The experiment in the lab has changes. Save them?",
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    if (answer == QMessageBox::Cancel || (answer == QMessageBox::Save && !save()))
        return false;
    m_draftDue.stop();
    QFile::remove(m_draft);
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

void ExperimentFiles::writeDraft() {
    if (!m_document.isModified()) {
        QFile::remove(m_draft);
        return;
    }
    const lab::Experiment& experiment = m_document.experiment();
    const QJsonObject draft{{"experiment", qt(lab::formatExperiment(experiment))},
                            {"code", qt(experiment.code)},
                            {"file", experiment.file.c_str()},
                            {"folder", experiment.folder.c_str()}};
    attempt([&] { writeFile(m_draft.toStdString(), QJsonDocument(draft).toJson().toStdString()); });
}

/// A draft whose lock can be taken belongs to no running window.
void ExperimentFiles::findOrphanedDraft() {
    m_orphanLock.reset();
    for (const QFileInfo& draft : draftFolder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        auto lock = std::make_unique<QLockFile>(draft.filePath() + ".lock");
        lock->setStaleLockTime(0);
        if (!lock->tryLock(0))
            continue;
        m_orphan = draft.filePath();
        m_orphanLock = std::move(lock);
        return;
    }
}

bool ExperimentFiles::recoverDraft() {
    return hasOrphanedDraft() && confirmClose() && attempt([&] {
               const QJsonObject draft =
                   QJsonDocument::fromJson(
                       QByteArray::fromStdString(readFile(m_orphan.toStdString(), maxDraftBytes)))
                       .object();
               const auto text = [&](const char* key) { return draft[key].toString().toStdString(); };
               lab::Experiment experiment = lab::parseExperiment(text("experiment"), m_orphan.toStdString());
               experiment.file = text("file");
               experiment.folder = text("folder");
               experiment.code = text("code");
               m_document.open(std::move(experiment), true);
               writeDraft();
               discardOrphanedDraft();
           });
}

void ExperimentFiles::discardOrphanedDraft() {
    if (hasOrphanedDraft())
        QFile::remove(m_orphan);
    m_orphanLock.reset();
}

} // namespace clscope::ui
