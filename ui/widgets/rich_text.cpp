#include "ui/widgets/rich_text.h"

#include "core/model/describe.h"
#include "core/model/sites.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/links.h"

#include <QAbstractTextDocumentLayout>
#include <QScrollBar>

#include <QMimeData>
#include <QRegularExpression>
#include <QTextDocumentFragment>
#include <cmath>

namespace clscope::ui {
using findings::Severity;

namespace html {

QString text(const QString& plain) {
    return plain.toHtmlEscaped().replace('\n', "<br>");
}

QString text(std::string_view plain) {
    return text(qt(plain));
}

QString span(const char* style, const QString& html) {
    return QString("<span class='%1'>%2</span>").arg(style, html);
}

QString anchor(const QString& link, const QString& html) {
    return link.isEmpty() ? html : QString("<a href=\"%1\">%2</a>").arg(link.toHtmlEscaped(), html);
}

QString heading(const QString& plain) {
    return "<p class='heading'>" + text(plain.toUpper()) + "</p>";
}

QString toTheRight(const QString& html) {
    return "<div align='right'>" + html + "</div>";
}

QString paragraph(const QString& html) {
    return html.isEmpty() ? html : "<p>" + html + "</p>";
}

QString row(const QString& plainLabel, const QString& html) {
    return html.isEmpty() ? html
                          : QString("<tr><td class='%1'>%2</td><td>%3</td></tr>")
                                .arg(plainLabel.isEmpty() ? "" : "label", text(plainLabel), html);
}

QString table(const QString& rows) {
    return "<table cellspacing='0'>" + rows + "</table>";
}

QString icon(Severity severity) {
    return QString("<img src='severity:%1' width='16' height='16' style='vertical-align: middle'>")
        .arg(static_cast<int>(severity));
}

QString swatch(api::ObjectKind kind) {
    return QString("<span class='kind%1'>■</span>&nbsp;").arg(static_cast<int>(kind));
}

QString object(const model::Model& model, model::ObjectId id) {
    return id ? swatch(model[id].kind) + anchor(linkTo(id), text(nameOf(model, id))) : QString();
}

QString call(const model::Model& model, model::CallId id) {
    return id ? anchor(linkTo(id), text(model[id].signature().name)) : QString();
}

QString site(const model::Model& model, model::CallId id) {
    const model::Frame* frame = id ? siteOf(model, id) : nullptr;
    if (!frame)
        return {};
    const std::string via = viaOf(model, id);
    const std::string rest =
        (frame->function.empty() ? "" : " in " + frame->function) + (via.empty() ? "" : ", via " + via);
    return anchor(linkToSite(model, id), text(model::placeOf(*frame))) + span("muted", text(rest));
}

} // namespace html

namespace {

QString themedStyleSheet() {
    QString sheet = QString("p { margin-top: 3px; margin-bottom: 3px }"
                            "td { padding-top: 2px; padding-bottom: 2px }"
                            "a { color: %1; text-decoration: none }"
                            ".muted { color: %2 } .good { color: %3 }"
                            ".label { color: %2; padding-right: 12px; white-space: nowrap }"
                            ".title { font-size: large; font-weight: 600 }"
                            ".heading { color: %2; font-size: small; font-weight: 600; margin-top: 16px }"
                            ".code { font-family: '%4'; font-size: small; white-space: pre-wrap; "
                            "background-color: %5; padding: 1px 4px }"
                            ".here { background-color: %6 }")
                        .arg(theme::accent().name(), theme::muted().name(), theme::good().name(),
                             theme::monospace().family(), theme::tint(theme::muted(), 0.08).name(),
                             theme::tint(theme::colorOf(Severity::Warning), 0.22).name());
    for (const Severity severity : {Severity::Note, Severity::Warning, Severity::Error})
        sheet += QString(".%1 { color: %2 }").arg(qt(nameOf(severity)), theme::colorOf(severity).name());
    for (std::size_t kind = 0; kind < api::objectKindCount; ++kind)
        sheet += QString(".kind%1 { color: %2 }")
                     .arg(kind)
                     .arg(theme::colorOf(static_cast<api::ObjectKind>(kind)).name());
    return sheet;
}

} // namespace

RichText::RichText(Workspace& workspace, Height height, QWidget* parent) : QTextBrowser(parent) {
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    connect(this, &QTextBrowser::anchorClicked, this,
            [&workspace](const QUrl& link) { follow(workspace, link.toString()); });
    if (height == Height::Scrolls)
        return;
    document()->setDocumentMargin(0);
    viewport()->setAutoFillBackground(false);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](const QSizeF& size) { setFixedHeight(static_cast<int>(std::ceil(size.height()))); });
}

void RichText::setContent(const QString& html) {
    if (std::exchange(m_content, html) != html)
        render();
}

void RichText::render() {
    const int position = verticalScrollBar()->value();
    document()->setDefaultStyleSheet(themedStyleSheet());
    static const QRegularExpression lineNumber(R"(:(\d+(</span>)?</a>))");
    setHtml(QString(m_content).replace(lineNumber, QString(':') + joiner + "\\1"));
    verticalScrollBar()->setValue(position);
}

QMimeData* RichText::createMimeDataFromSelection() const {
    auto* data = new QMimeData;
    data->setText(textCursor().selection().toPlainText().remove(joiner));
    return data;
}

void RichText::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        render();
}

/// The only images are the severities' icons. No file is ever read.
QVariant RichText::loadResource(int, const QUrl& name) {
    const int severity = std::clamp(name.path().toInt(), 0, static_cast<int>(Severity::Error));
    return theme::iconOf(static_cast<Severity>(severity)).pixmap(QSize(16, 16), devicePixelRatio());
}

} // namespace clscope::ui
