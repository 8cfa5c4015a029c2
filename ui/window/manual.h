#pragma once

#include <QDialog>

class QListWidget;
class QTextBrowser;

namespace clscope::ui {

/// The installed documentation, in a window of its own.
class Manual : public QDialog {
public:
    explicit Manual(QWidget* parent);

private:
    void listPages();
    void followLink(const QUrl& link);
    void showPage(const QString& file);

    QListWidget* m_contents;
    QTextBrowser* m_page;
    QString m_file; ///< Of the page that is shown, within the manual's folder.
};

} // namespace clscope::ui
