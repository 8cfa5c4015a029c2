#include "ui/window/manual.h"

#include "core/base/installation.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QBoxLayout>
#include <QDesktopServices>
#include <QDir>
#include <QListWidget>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace clscope::ui {

namespace {

QDir manualFolder() {
    return qt(installation::manual().string());
}

QString textOfPage(const QString& file) {
    QFile page(manualFolder().filePath(file));
    return page.open(QIODevice::ReadOnly) ? QString::fromUtf8(page.readAll()) : QString();
}

/// Scales the manual's pictures to the width of its text.
class ManualPage : public QTextBrowser {
protected:
    QVariant loadResource(int, const QUrl& name) override {
        constexpr int widest = 780;
        QImage picture(QDir(searchPaths().value(0)).filePath(name.path()));
        if (picture.width() > widest) {
            picture = picture.scaledToWidth(qRound(widest * devicePixelRatio()), Qt::SmoothTransformation);
            picture.setDevicePixelRatio(devicePixelRatio());
        }
        return picture;
    }
};

/// Qt's Markdown has no air around headings or in tables, and no font for code.
void typeset(QTextDocument& document) {
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        if (format.headingLevel() > 0) {
            format.setTopMargin(18);
            format.setBottomMargin(8);
        } else if (format.hasProperty(QTextFormat::BlockCodeLanguage)) {
            format.setBackground(theme::tint(theme::muted(), 0.08));
            format.setNonBreakableLines(false);
        }
        QTextCursor(block).setBlockFormat(format);
    }
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setCellPadding(5);
            format.setCellSpacing(0);
            format.setBorderCollapse(true);
            format.setBorderBrush(theme::line());
            format.setBottomMargin(10);
            table->setFormat(format);
        }
    }
}

} // namespace

Manual::Manual(QWidget* parent) : QDialog(parent), m_contents(new QListWidget), m_page(new ManualPage) {
    setWindowTitle("clscope manual");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(1080, 680);
    m_contents->setAccessibleName("Contents");
    m_contents->setFixedWidth(220);
    m_contents->setFrameShape(QFrame::NoFrame);
    m_contents->setSpacing(2);
    m_contents->setWordWrap(true);
    m_contents->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_contents->viewport()->setBackgroundRole(QPalette::Window);
    m_page->setAccessibleName("Manual");
    m_page->setFrameShape(QFrame::NoFrame);
    m_page->setOpenLinks(false);
    m_page->document()->setDocumentMargin(24);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 0, 0, 0);
    layout->addWidget(m_contents);
    layout->addWidget(m_page);

    listPages();
    connect(m_contents, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* item) { showPage(item->data(Qt::UserRole).toString()); });
    connect(m_page, &QTextBrowser::anchorClicked, this, &Manual::followLink);
    m_page->setPlainText("The manual is not installed. It belongs in " + manualFolder().path() + '.');
    m_contents->setCurrentRow(0);
}

/// As the manual's own table of contents has them. A group of one page needs no heading.
void Manual::listPages() {
    static const QRegularExpression entry(R"(\[(.+)\]\((.+)\))");
    for (const QString& group : textOfPage("README.md").split("\n## ").mid(1)) {
        const bool hasHeading = group.count(entry) > 1;
        if (hasHeading) {
            auto* heading = new QListWidgetItem(group.section('\n', 0, 0), m_contents);
            QFont bold = font();
            bold.setBold(true);
            heading->setFont(bold);
            heading->setFlags(Qt::NoItemFlags);
        }
        for (const QRegularExpressionMatch& page : entry.globalMatch(group))
            (new QListWidgetItem((hasHeading ? "   " : "") + page.captured(1), m_contents))
                ->setData(Qt::UserRole, page.captured(2));
    }
}

void Manual::showPage(const QString& file) {
    m_file = file;
    m_page->setSearchPaths({QFileInfo(manualFolder(), file).path()});
    m_page->setMarkdown(textOfPage(file));
    typeset(*m_page->document());
}

void Manual::followLink(const QUrl& link) {
    static const QRegularExpression punctuation("[^a-z0-9 -]");
    if (link.scheme() == "https")
        QDesktopServices::openUrl(link);
    const QString file = QDir::cleanPath(QFileInfo(m_file).dir().filePath(link.path()));
    for (int row = 0; row < m_contents->count(); ++row)
        if (m_contents->item(row)->data(Qt::UserRole) == file)
            m_contents->setCurrentRow(row);
    const QTextDocument& document = *m_page->document();
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next())
        if (block.blockFormat().headingLevel() > 0 &&
            block.text().toLower().remove(punctuation).replace(' ', '-') == link.fragment())
            m_page->verticalScrollBar()->setValue(
                qRound(document.documentLayout()->blockBoundingRect(block).top()));
}

} // namespace clscope::ui
