#pragma once

#include "core/findings/finding.h"

#include <QLabel>

class QBoxLayout;
class QPushButton;

/// Small building blocks of pages. All show plain text and take their colours from the theme when they paint.
namespace clscope::ui {

class Caption : public QLabel {
public:
    enum class Style : std::uint8_t { Normal, Muted, Heading, Title, Figure };

    /// One line is cut short with "…" when it does not fit; see setWordWrap() for more.
    explicit Caption(const QString& text = {}, Style style = Style::Normal, QWidget* parent = nullptr);
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Style m_style;
};

/// A rounded sheet with a heading.
class Card : public QWidget {
public:
    explicit Card(const QString& heading, QWidget* parent = nullptr);
    QBoxLayout& contents() const { return *m_contents; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QBoxLayout* m_contents;
};

void paintSheet(QPainter& painter, const QRect& area, const QColor& fill, const QColor& border);

/// A scrolling page whose contents stay centred and no wider than is easy to read. Returns their layout.
QBoxLayout& fillWithPage(QWidget& view, int widest);

/// A strip above a table: its title on the left, and room for controls.
QWidget* titleStrip(QWidget* title, std::initializer_list<QWidget*> controls = {});

/// A message across the top of the window, which the user can close.
class Banner : public QWidget {
    Q_OBJECT
public:
    explicit Banner(QWidget* parent = nullptr);

    void say(findings::Severity severity, const QString& text, const QString& action = {});
    QString text() const { return m_text->text(); }

signals:
    void actionChosen();
    void dismissed();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    findings::Severity m_severity = findings::Severity::Note;
    QLabel* m_text;
    QPushButton* m_action;
};

} // namespace clscope::ui
