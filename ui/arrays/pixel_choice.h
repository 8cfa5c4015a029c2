#pragma once

#include <QWidget>

#include <cstdint>

class QComboBox;
class QLineEdit;

namespace clscope::ui {

/// How values are put together into a picture.
struct PixelFormat {
    QString order;           ///< Of the channels in memory: "BGRA". Empty for grey.
    std::uint64_t width = 0; ///< In pixels. Zero leaves it to the array's shape.
};

/// The fields in which the user says what the session can't know of a buffer that holds a picture.
class PixelChoice : public QWidget {
    Q_OBJECT

public:
    explicit PixelChoice(QWidget* parent = nullptr);

    /// Starts afresh for an array whose elements have so many channels, in `order` if that is known.
    void offerFor(int channels, const QString& order);
    /// A heat map has a width, but no order.
    void showOrder(bool shown);
    PixelFormat format() const;

signals:
    void changed();

private:
    QComboBox* m_order;
    QLineEdit* m_width;
};

} // namespace clscope::ui
