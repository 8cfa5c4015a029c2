#include "ui/charts/picture.h"

#include "core/base/error.h"
#include "core/base/files.h"

#include <QAction>
#include <QBuffer>
#include <QFileDialog>
#include <QMessageBox>
#include <QPdfWriter>

namespace clscope::ui {
namespace {

void drawPdf(QIODevice& output, QSize size, int dotsPerInch, const Drawing& draw) {
    QPdfWriter pdf(&output);
    pdf.setCreator("clscope");
    pdf.setResolution(dotsPerInch);
    pdf.setPageSize(QPageSize(QSizeF(size) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    draw(pdf);
}

void askAndSave(QWidget& chart, const Drawing& draw) {
    QFileDialog dialog(&chart, "Save chart", {}, "PNG picture (*.png);;PDF document (*.pdf)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("png");
    dialog.selectFile(chart.accessibleName().toLower().replace(' ', '-'));
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.startsWith("PDF") ? "pdf" : "png");
    });
    if (dialog.exec() != QDialog::Accepted)
        return;
    try {
        savePicture(dialog.selectedFiles().constFirst(), chart.size(), draw);
    } catch (const Error& error) {
        QMessageBox message(QMessageBox::Warning, "Save chart", error.what(), QMessageBox::Ok, &chart);
        message.setTextFormat(Qt::PlainText);
        message.exec();
    }
}

} // namespace

void savePicture(const QString& path, QSize size, const Drawing& draw) {
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    QImage image(size * 2, QImage::Format_RGB32);
    if (path.endsWith(".pdf", Qt::CaseInsensitive)) {
        // At the screen's resolution, text takes the room that it has in the window.
        drawPdf(bytes, size, image.logicalDpiX(), draw);
    } else {
        image.setDevicePixelRatio(2);
        draw(image);
        image.save(&bytes, "PNG");
    }
    writeFile(path.toStdString(), {bytes.data().constData(), static_cast<std::size_t>(bytes.size())});
}

QAction* addSaveAction(QWidget& chart, Drawing draw) {
    auto* action = new QAction("Save chart as PNG or PDF…", &chart);
    action->setObjectName("saveChart");
    QObject::connect(action, &QAction::triggered, &chart,
                     [&chart, draw = std::move(draw)] { askAndSave(chart, draw); });
    chart.addAction(action);
    return action;
}

} // namespace clscope::ui
