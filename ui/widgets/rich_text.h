#pragma once

#include "ui/state/workspace.h"

#include <QTextBrowser>

/// Pieces of rich text. They name colours by class, so they can be put together on any thread, and each
/// escapes the text that it is given.
namespace clscope::ui::html {

QString text(const QString& plain);
QString text(std::string_view plain);
/// Classes: muted, good, error, warning, note.
QString span(const char* style, const QString& html);
QString anchor(const QString& link, const QString& html); ///< Just the text when the link is empty.
QString heading(const QString& plain);
QString paragraph(const QString& html);
QString toTheRight(const QString& html);
QString row(const QString& plainLabel, const QString& html);
QString table(const QString& rows);

QString icon(findings::Severity severity);
QString swatch(api::ObjectKind kind);
QString object(const model::Model& model, model::ObjectId id);
QString call(const model::Model& model, model::CallId id);
/// "main.c:31 in main, via CLContext.release()", leading to the source; empty without a stack.
QString site(const model::Model& model, model::CallId id);

} // namespace clscope::ui::html

namespace clscope::ui {

/// Shows such text in the theme's colours, and follows its links.
class RichText : public QTextBrowser {
public:
    /// Unseen, it keeps a link such as "move.cl:12" on one line.
    static constexpr QChar joiner{0x2060};

    enum class Height : std::uint8_t { Scrolls, Fits };

    RichText(Workspace& workspace, Height height, QWidget* parent = nullptr);

    /// Keeps the scroll position, and does nothing when the text is the same.
    void setContent(const QString& html);

protected:
    void changeEvent(QEvent* event) override;
    QMimeData* createMimeDataFromSelection() const override;
    QVariant loadResource(int type, const QUrl& name) override;

private:
    void render();

    QString m_content;
};

} // namespace clscope::ui
