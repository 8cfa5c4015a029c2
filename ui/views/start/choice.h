#pragma once

#include <QAbstractButton>

namespace clscope::ui {

/// A button with an icon, a title and a line of explanation.
class Choice : public QAbstractButton {
public:
    enum class Size : std::uint8_t { Row, Tile };

    Choice(Size size, QString iconName, const QString& title, QString note, QWidget* parent = nullptr);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Size m_size;
    QString m_iconName;
    QString m_title;
    QString m_note;
};

} // namespace clscope::ui
