#include "ui/window/session_files.h"

#include "core/base/words.h"
#include "core/export/html_findings.h"
#include "core/record/session_claim.h"
#include "ui/state/recent_files.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"
#include "ui/window/status_line.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QProgressDialog>
#include <QPushButton>
#include <QSettings>

namespace clscope::ui {

namespace {

QDir lastFolder() {
    return QSettings().value("lastFolder", QDir::currentPath()).toString();
}

QStringList chosenIn(QFileDialog& dialog) {
    if (dialog.exec() != QDialog::Accepted)
        return {};
    QSettings().setValue("lastFolder", QFileInfo(dialog.selectedFiles().front()).path());
    return dialog.selectedFiles();
}

QString describeTrimmedCopy(const QString& path, const share::Saved& saved, const model::Model& whole) {
    const QFileInfo file(path);
    QString text = QString("%1 (%2) holds %3 of the run's %4.")
                       .arg(file.fileName(), qt(formatBytes(static_cast<std::uint64_t>(file.size()))),
                            saved.calls == whole.callCount ? "all" : qt(formatCount(saved.calls)),
                            qt(counted(whole.callCount, "call")));
    if (saved.lostNotes > 0)
        text += QString(" Notes and bookmarks on what was cut are left out: %1.").arg(saved.lostNotes);
    return text;
}

/// As the Summary has them: of all the tab's runs.
std::string notesAndFindingsOf(const Workspace& workspace) {
    const RunGroup& group = workspace.runs();
    const std::vector<FindingInRun> all = group.findings();
    std::vector<exports::HtmlRun> runs;
    for (const OpenSession* run : group.runs) {
        runs.push_back({run->model(), run->attachments()});
        if (group.runs.size() > 1)
            runs.back().title = titleOfRun(run->model().recording).toStdString() + " run";
        for (const FindingInRun& one : all)
            if (one.run == run)
                runs.back().findings.push_back(*one.finding);
    }
    const OpenSession& judged = group.judgedRun(workspace.session());
    return notesAndFindingsAsHtml(runs, judged.model().recording, judged.coverage());
}

} // namespace

SessionFiles::SessionFiles(Workspace& workspace, StatusLine& status, QWidget& window)
    : QObject(&window), m_workspace(workspace), m_status(status), m_window(window) {}

QString SessionFiles::askForSession(const QString& title) {
    QFileDialog dialog(&m_window, title, lastFolder().path(), "Sessions (*.clscope);;All files (*)");
    dialog.setFileMode(QFileDialog::ExistingFile);
    return chosenIn(dialog).value(0);
}

QStringList SessionFiles::askForFilesToOpen() {
    QFileDialog dialog(&m_window, "Open", lastFolder().path(),
                       "Sessions, experiments and kernels (*.clscope *.toml *.cl);;All files (*)");
    dialog.setFileMode(QFileDialog::ExistingFiles);
    return chosenIn(dialog);
}

QString SessionFiles::suggestedPath(const QString& ending) const {
    const RunGroup& group = m_workspace.runs();
    const OpenSession& session = group.runs.empty() ? m_workspace.session() : *group.plainestRun();
    if (session.kind() == SessionKind::File && ending == ".clscope")
        return session.file();
    const QString name = session.kind() == SessionKind::File
                             ? session.file()
                             : session.title().section(" · ", 0, 0).replace(", run ", "-");
    return lastFolder().filePath(QFileInfo(name).completeBaseName() + ending);
}

void SessionFiles::saveAs() {
    askAndSave(SaveDialog::Trimming::Offered);
}

void SessionFiles::askAndSave(SaveDialog::Trimming trimming) {
    SaveDialog dialog(m_workspace, suggestedPath(".clscope"), trimming, &m_window);
    if (dialog.exec() == QDialog::Accepted)
        save(dialog.jobs());
}

/// One after the other, and no more after one that fails.
void SessionFiles::save(std::vector<SaveJob> jobs) {
    std::erase_if(jobs, [](const SaveJob& job) { return !job.run; });
    if (jobs.empty())
        return;
    const SaveJob job = jobs.front();
    jobs.erase(jobs.begin());
    const QString path = qt(job.request.target.string());
    const auto saved = std::make_shared<std::optional<share::Saved>>();
    write(
        *job.run, path,
        [request = job.request, saved](const model::Model& model, const exports::Progress& progress) {
            record::requireSessionOrNothing(request.target);
            return (*saved = share::save(model, request, progress)).has_value();
        },
        [this, job, path, saved, rest = std::move(jobs)] {
            if (std::holds_alternative<std::monostate>(job.request.extent))
                job.run->markSaved(path, job.request.attachments);
            else
                emit m_workspace.notice(findings::Severity::Note,
                                        describeTrimmedCopy(path, saved->value(), job.run->model()));
            QSettings().setValue("lastFolder", QFileInfo(path).path());
            rememberFile(path);
            save(rest);
        });
}

void SessionFiles::exportAs(const exports::FormatInfo& format) {
    const QString extension = qt(format.extension);
    QFileDialog dialog(&m_window, "Export as " + qt(format.title),
                       suggestedPath(extension.isEmpty() ? "-tables" : '.' + extension),
                       extension.isEmpty() ? QString() : "*." + extension);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(extension);
    const QString path = chosenIn(dialog).value(0);
    const bool isReport = format.format == exports::Format::Html;
    OpenSession* timed = isReport ? m_workspace.runs().runFor(RunMode::Plain) : nullptr;
    OpenSession& session = timed ? *timed : m_workspace.session();
    exports::Extent extent;
    if (isReport)
        extent.notesAndFindings = notesAndFindingsOf(m_workspace);
    if (const OpenSession* profiled = m_workspace.runs().runIn(RunMode::Profiled);
        profiled && !profiled->isLive())
        extent.profiled = profiled->sharedModel();
    write(
        session, path,
        [found = session.analysis(), extent, format, path](const model::Model& model,
                                                           const exports::Progress& progress) {
            return exports::write(model, found, format.format, path.toStdString(), progress, extent);
        },
        [] {});
}

void SessionFiles::write(OpenSession& session, const QString& path, Write work,
                         std::function<void()> written) {
    constexpr int pollMilliseconds = 100;
    if (path.isEmpty())
        return;
    const auto share = std::make_shared<std::atomic<double>>(0);
    const QString name = QFileInfo(path).fileName();
    // The task that is replaced may be the caller.
    if (m_task)
        m_task.release()->deleteLater();
    m_task = std::make_unique<BackgroundTask>(session);
    m_task->start(
        [work = std::move(work), share](const model::Model& model, const std::stop_token& stop) {
            return work(model, [&](double done) {
                *share = done;
                return !stop.stop_requested();
            });
        },
        [this, name, written = std::move(written)](bool) {
            endWriting();
            m_status.confirm("Wrote " + name);
            written();
            emit stateChanged();
        });
    m_progressPoll.disconnect(this);
    connect(&m_progressPoll, &QTimer::timeout, this, [this, name, share] {
        if (isWriting())
            m_status.showProgress("Writing " + name, *share, [this] { m_task->cancel(); });
        else
            endWriting();
    });
    m_progressPoll.start(pollMilliseconds);
    emit stateChanged();
}

void SessionFiles::endWriting() {
    m_progressPoll.stop();
    m_status.hideProgress();
    emit stateChanged();
}

/// The dialog is modal, so the user can do nothing but cancel until the wait is over.
void SessionFiles::waitWhile(const QString& activity, const std::function<bool()>& busy) {
    QProgressDialog dialog(activity, "Cancel", 0, 0, &m_window);
    dialog.setWindowModality(Qt::WindowModal);
    QTimer poll;
    connect(&poll, &QTimer::timeout, &dialog, [&] {
        if (!busy())
            dialog.accept();
    });
    poll.start(20);
    if (busy())
        dialog.exec();
}

bool SessionFiles::confirmLoss(std::vector<OpenSession*> sessions) {
    constexpr qsizetype mostListed = 8;
    const auto finishWriting = [this] { waitWhile("Finishing the file…", [this] { return isWriting(); }); };
    finishWriting();
    std::erase_if(sessions, std::not_fn(&OpenSession::isUnsaved));
    if (isWriting() || sessions.empty())
        return !isWriting();

    QStringList titles;
    for (const OpenSession* session : sessions)
        titles << session->title();
    QMessageBox question(QMessageBox::NoIcon, "Unsaved sessions",
                         titles.size() > 1 ? QString("Save these %1 sessions?").arg(titles.size())
                         : sessions.front()->kind() == SessionKind::Trace
                             ? "Save the trace “" + titles.front() + "”?"
                             : "Save your notes in “" + titles.front() + "”?",
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_window);
    question.setTextFormat(Qt::PlainText);
    question.button(QMessageBox::Discard)->setText("&Don't save");
    QStringList notes = titles.size() == 1 ? QStringList() : titles.mid(0, mostListed);
    if (titles.size() > mostListed)
        notes << "…";
    if (std::ranges::any_of(sessions, &OpenSession::isLive))
        notes << "The program is still running, and will be stopped.";
    // The informative text ignores the box's text format.
    question.setInformativeText(plainTooltip(notes.join('\n')));
    if (const int answer = question.exec(); answer != QMessageBox::Save)
        return answer == QMessageBox::Discard;

    for (OpenSession* session : sessions)
        session->stop();
    for (OpenSession* session : sessions) {
        if (!session->isUnsaved()) // It was saved with another run of its group.
            continue;
        m_workspace.sessions().show(*session);
        const auto isReady = [&] {
            return &m_workspace.session() == session && !m_workspace.runs().liveRun();
        };
        waitWhile(session->isLoaded() ? "Stopping the program…" : "Reading the session…",
                  std::not_fn(isReady));
        if (isReady())
            askAndSave(SaveDialog::Trimming::No);
        finishWriting();
        if (session->isUnsaved())
            return false;
    }
    return true;
}

} // namespace clscope::ui
