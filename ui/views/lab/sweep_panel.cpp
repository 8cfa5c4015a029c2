#include "ui/views/lab/sweep_panel.h"

#include "core/lab/printing.h"
#include "ui/charts/chart.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QProgressBar>
#include <QTreeWidget>

namespace clscope::ui {
namespace {

/// Its place in the list, which it joins if it is new.
qsizetype placeIn(QStringList& list, const QString& item) {
    if (!list.contains(item))
        list << item;
    return list.indexOf(item);
}

} // namespace

SweepPanel::SweepPanel()
    : m_progress(new QProgressBar), m_chart(new Chart("Sweep", Unit::Number, Unit::Duration)),
      m_table(new QTreeWidget) {
    m_progress->setFormat("%v of %m variants");
    m_chart->setEmptyText("Say what to vary on the Measure tab, then press Sweep.");
    m_table->setObjectName("variants");
    m_table->setHeaderLabels({"Variant", "Device", "Median", "Spread", "GB/s", "Output"});
    m_table->setRootIsDecorated(false);
    m_table->header()->setMinimumSectionSize(30);
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 4, 4, 4);
    column->addWidget(m_progress);
    column->addWidget(m_chart, 3);
    column->addWidget(m_table, 2);
    showSweep({});
}

void SweepPanel::showSweep(const lab::SweepResult& sweep) {
    m_progress->setVisible(sweep.variants.size() < sweep.total);
    m_progress->setMaximum(static_cast<int>(sweep.total));
    m_progress->setValue(static_cast<int>(sweep.variants.size()));
    m_table->clear();
    const lab::Variant* fastest = sweep.fastest();
    QStringList devices;
    for (const lab::Variant& variant : sweep.variants) {
        const bool right = variant.failure.empty();
        auto* item = new QTreeWidgetItem(m_table, {qt(variant.label), qt(variant.device).section(' ', 0, 0)});
        placeIn(devices, item->text(1));
        if (variant.time) {
            item->setText(2, qt(formatDuration(variant.time->median())));
            item->setText(3, qt(formatDuration(variant.time->spread())));
            item->setText(4, QString::number(variant.time->gigabytesPerSecond(), 'f', 2));
        }
        item->setText(5, variant.skipped     ? "skipped"
                         : !right            ? (variant.time ? "differs" : "failed")
                         : variant.reference ? "first"
                                             : "same");
        if (!right)
            item->setIcon(
                5, theme::iconOf(variant.skipped ? findings::Severity::Note : findings::Severity::Error));
        QFont font = m_table->font();
        font.setBold(&variant == fastest);
        for (int column = 0; column < m_table->columnCount(); ++column) {
            item->setFont(column, font);
            item->setToolTip(column, plainTooltip(qt(lab::describeVariant(variant))));
            if (column >= 2 && column <= 4)
                item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        }
    }
    m_table->setColumnHidden(1, devices.size() < 2);
    plot(sweep);
}

void SweepPanel::plot(const lab::SweepResult& sweep) {
    QStringList labels;
    QStringList devices;
    std::vector<Curve> curves;
    std::vector<double> failures;
    for (const lab::Variant& variant : sweep.variants) {
        const auto x = static_cast<double>(placeIn(labels, qt(variant.label).replace("local=", "")));
        if (!variant.failure.empty() || !variant.time) {
            failures.push_back(x);
            continue;
        }
        const std::size_t device = placeIn(devices, qt(variant.device));
        if (device == curves.size())
            curves.push_back({.name = devices.back().left(24), .style = Curve::Style::Points});
        curves[device].x << x + 0.1 * device; // Side by side, so that no whisker hides another.
        curves[device].y << variant.time->median();
        curves[device].low << variant.time->quantile(0.25);
        curves[device].high << variant.time->quantile(0.75);
    }
    m_chart->setCurves(std::move(curves));
    m_chart->setCategories(labels);
    m_chart->setMarks(std::move(failures));
}

} // namespace clscope::ui
