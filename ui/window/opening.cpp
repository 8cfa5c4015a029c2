// Opening files one after the other, each session with its other runs.

#include "ui/state/recent_files.h"
#include "ui/state/sessions.h"
#include "ui/views/lab/lab_view.h"
#include "ui/window/main_window.h"
#include "ui/window/pages.h"

#include <QFileInfo>

namespace clscope::ui {

void MainWindow::openFile(const QString& file, Page page) {
    const QString suffix = QFileInfo(file).suffix().toLower();
    if (suffix == "toml" || suffix == "cl") {
        m_workspace.navigation().showPage(Page::Lab);
        m_pages->view<LabView>(Page::Lab).openExperiment(file);
        rememberFile(file);
    } else {
        m_pageAfterOpening = page;
        m_workspace.sessions().open(QFileInfo(file).absoluteFilePath(), m_mayJoin);
    }
}

void MainWindow::openFiles(const QStringList& files, Page page) {
    m_siblingsToOpen.clear();
    m_mayJoin = false;
    m_workspace.sessions().cancelOpening();
    m_filesToOpen = files;
    m_pageAfterOpening = page;
    openNextFile();
}

void MainWindow::openNextFile() {
    if (!m_siblingsToOpen.isEmpty() && !m_workspace.sessions().isOpening())
        m_workspace.sessions().openBeside(m_siblingsToOpen.front());
    while (!m_filesToOpen.isEmpty() && !m_workspace.sessions().isOpening())
        openFile(m_filesToOpen.takeFirst(), m_pageAfterOpening);
}

void MainWindow::openingEnded(const QString& file, bool opened) {
    const auto isAmong = [](const QStringList& files, const QString& one) {
        return std::ranges::any_of(files,
                                   [&](const QString& other) { return QFileInfo(other) == QFileInfo(one); });
    };
    if (opened) {
        rememberFile(file);
        m_workspace.navigation().startAt(m_pageAfterOpening);
        m_mayJoin = !m_filesToOpen.isEmpty();
        m_siblingsToOpen = siblingsOf(file);
        m_siblingsToOpen.removeIf([&](const QString& sibling) {
            return isAmong(m_filesToOpen, sibling) || m_workspace.sessions().find(sibling);
        });
    } else if (m_workspace.sessions().wasOpeningCancelled()) {
        m_siblingsToOpen.clear();
        m_strangers.clear();
    } else if (m_siblingsToOpen.removeOne(file)) {
        if (!m_workspace.sessions().find(file))
            m_strangers << QFileInfo(file).fileName();
        if (m_siblingsToOpen.isEmpty() && !m_strangers.isEmpty())
            emit m_workspace.notice(findings::Severity::Note,
                                    "Left out, as unreadable or not of the same program and build: " +
                                        std::exchange(m_strangers, {}).join(", ") + '.');
    }
    // Not at once, since a reading also ends when it is cancelled for another.
    QTimer::singleShot(0, this, &MainWindow::openNextFile);
}

} // namespace clscope::ui
