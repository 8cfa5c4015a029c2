#pragma once

#include "ui/charts/chart.h"

#include <span>

namespace clscope::ui {

/// Bin i counts the values from edges[i] up to edges[i + 1], and the last one its upper edge too.
struct Bins {
    QList<double> edges;
    QList<double> counts;
    bool logarithmic = false;
};

/// Two passes over the values, so call it from a BackgroundTask when they are many. The bins grow
/// geometrically when the largest value is over 20 times the smallest, since device times have long tails.
Bins binsOf(std::span<const std::int64_t> values);

/// A chart of bins. A click selects one and a drag several.
class Histogram : public Chart {
    Q_OBJECT
public:
    /// `noun` is what is counted, in the singular: "launch".
    Histogram(const QString& name, Unit unit, std::string noun, QWidget* parent = nullptr);

    void setBins(Bins bins, Ink ink = {});

signals:
    /// From the lower edge of the first bin to the upper edge of the last. Esc emits selectionCleared().
    void binsSelected(double from, double to);

private:
    qsizetype binAt(double x) const;
    void selectBins(double from, double to);
    QString describeBin(double x) const;

    Unit m_unit;
    std::string m_noun;
    Bins m_bins;
};

} // namespace clscope::ui
