#include "ui/arrays/pixel_choice.h"

#include "ui/widgets/fields.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QIntValidator>

namespace clscope::ui {

PixelChoice::PixelChoice(QWidget* parent)
    : QWidget(parent), m_order(new QComboBox), m_width(textField("Width", "Width")) {
    m_order->setAccessibleName("Channel order");
    m_order->setToolTip("The order of a pixel's channels in memory. OpenCV's is BGR or BGRA.");
    m_order->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_width->setToolTip("The pixels in a row");
    m_width->setValidator(new QIntValidator(1, std::numeric_limits<int>::max(), m_width));
    m_width->setMaximumWidth(70);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 6, 5);
    row->addWidget(m_order);
    row->addWidget(m_width);
    connect(m_order, &QComboBox::currentIndexChanged, this, &PixelChoice::changed);
    connect(m_width, &QLineEdit::textChanged, this, &PixelChoice::changed);
}

void PixelChoice::offerFor(int channels, const QString& order) {
    const QSignalBlocker shownLater(this);
    m_width->clear();
    m_order->clear();
    if (channels < 3)
        m_order->addItem("Grey");
    for (const QString each : {"RGB", "BGR", "RGBA", "BGRA", "ARGB", "ABGR"})
        if (channels == 1 || channels == each.size())
            m_order->addItem(each, each);
    m_order->setCurrentIndex(std::max(m_order->findText(order), 0));
}

void PixelChoice::showOrder(bool shown) {
    m_order->setVisible(shown && m_order->count() > 1);
}

PixelFormat PixelChoice::format() const {
    return {m_order->isHidden() ? QString() : m_order->currentData().toString(),
            m_width->text().toULongLong()};
}

} // namespace clscope::ui
