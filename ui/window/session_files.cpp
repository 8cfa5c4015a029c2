#include "ui/window/session_files.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "ui/state/recent_files.h"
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

QString chosenIn(QFileDialog& dialog) {
    if (dialog.exec() != QDialog::Accepted)
        return {};
    QString path = dialog.selectedFiles().front();
    QSettings().setValue("lastFolder", QFileInfo(path).path());
    return path;
}

bool copySession(const QString& from, const QString& to, const exports::Progress& progress) {
    constexpr qint64 pieceBytes = 4 << 20;
    DraftFile draft(to.toStdString());
    QFile source(from);
    QFile target(draft.path());
    const auto check = [&](bool done, const QFile& file) {
        if (!done)
            throw Error(("cannot save " + to + ": " + file.errorString()).toStdString());
    };
    check(source.open(QIODevice::ReadOnly), source);
    check(target.open(QIODevice::WriteOnly), target);
    // A failure is ignored, because some file systems have no permissions.
    target.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
    while (!source.atEnd()) {
        const QByteArray piece = source.read(pieceBytes);
        check(!piece.isEmpty(), source);
        check(target.write(piece) == piece.size() && target.flush(), target);
        if (!progress(static_cast<double>(source.pos()) / static_cast<double>(source.size())))
            return false;
    }
    draft.commit();
    return true;
}

} // namespace

SessionFiles::SessionFiles(Workspace& workspace, StatusLine& status, QWidget& window)
    : QObject(&window), m_workspace(workspace), m_status(status), m_window(window) {}

QString SessionFiles::askForSession(const QString& title, bool orExperiment) {
    QFileDialog dialog(&m_window, title, lastFolder().path(),
                       orExperiment
                           ? "Sessions, experiments and kernels (*.clscope *.toml *.cl);;All files (*)"
                           : "Sessions (*.clscope);;All files (*)");
    dialog.setFileMode(QFileDialog::ExistingFile);
    return chosenIn(dialog);
}

QString SessionFiles::askForTarget(const OpenSession& session, const QString& title,
                                   const QString& extension) {
    const QString source = session.kind() == SessionKind::File
                               ? session.file()
                               : QString(session.title()).replace(", run ", "-");
    const QString name =
        QFileInfo(source).completeBaseName() + (extension.isEmpty() ? "-tables" : '.' + extension);
    QFileDialog dialog(&m_window, title, lastFolder().filePath(name),
                       extension.isEmpty() ? QString() : "*." + extension);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(extension);
    return chosenIn(dialog);
}

void SessionFiles::saveAs() {
    save(m_workspace.session());
}

void SessionFiles::save(OpenSession& session) {
    const QString path = askForTarget(session, "Save " + session.title(), "clscope");
    write(
        session, path,
        [from = session.file(), path](const model::Model&, const exports::Progress& progress) {
            return copySession(from, path, progress);
        },
        [&session, path] {
            session.setSavedPath(path);
            session.setTitle(QFileInfo(path).fileName());
            rememberFile(path);
        });
}

void SessionFiles::exportAs(const exports::FormatInfo& format) {
    const QString path =
        askForTarget(m_workspace.session(), "Export as " + qt(format.title), qt(format.extension));
    write(
        m_workspace.session(), path,
        [found = m_workspace.session().analysis(), format, path](const model::Model& model,
                                                                 const exports::Progress& progress) {
            return exports::write(model, found, format.format, path.toStdString(), progress);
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
    m_task = std::make_unique<BackgroundTask>(session);
    m_task->start(
        [work = std::move(work), share](const model::Model& model, const std::stop_token& stop) {
            return work(model, [&](double done) {
                *share = done;
                return !stop.stop_requested();
            });
        },
        [this, name, written = std::move(written)](bool) {
            written();
            endWriting();
            m_status.confirm("Wrote " + name);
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
    QMessageBox question(QMessageBox::NoIcon, "Unsaved traces",
                         titles.size() == 1 ? "Save the trace “" + titles.front() + "”?"
                                            : QString("Save these %1 traces?").arg(titles.size()),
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

    for (OpenSession* session : sessions) {
        session->stop();
        waitWhile("Stopping the program…", [session] { return session->isLive(); });
        if (!session->isLive())
            save(*session);
        finishWriting();
        if (session->isUnsaved())
            return false;
    }
    return true;
}

} // namespace clscope::ui
