#include "ui/widgets/icons.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace clscope::ui {
namespace {

class LineIcon : public QIconEngine {
public:
    LineIcon(QString name, QColor color) : m_name(std::move(name)), m_color(color) {}

    QIconEngine* clone() const override { return new LineIcon(m_name, m_color); }

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(area, pixmap(area.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override {
        const QString color = colorFor(mode).name();
        const QString key = m_name + color + QString::number(size.width());
        QPixmap pixmap;
        QFile file(":/icons/" + m_name + ".svg");
        if (QPixmapCache::find(key, &pixmap) || !file.open(QIODevice::ReadOnly))
            return pixmap;
        pixmap = QPixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        QSvgRenderer(file.readAll().replace("currentColor", color.toLatin1())).render(&painter);
        painter.end();
        QPixmapCache::insert(key, pixmap);
        return pixmap;
    }

private:
    QColor colorFor(QIcon::Mode mode) const {
        const QPalette palette = QApplication::palette();
        if (mode == QIcon::Disabled)
            return palette.color(QPalette::Disabled, QPalette::Text);
        if (m_color.isValid())
            return m_color;
        return palette.color(mode == QIcon::Selected ? QPalette::HighlightedText : QPalette::Text);
    }

    QString m_name;
    QColor m_color;
};

} // namespace

QIcon icon(const QString& name, QColor color) {
    return QIcon(new LineIcon(name, color));
}

} // namespace clscope::ui
