#pragma once

#include "ui/views/lab/document.h"
#include "ui/widgets/cells.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QSplitter;
class QToolButton;

namespace clscope::ui {

class Caption;
class Chart;
class LabTable;
class Workspace;

/// The variants of the last sweep, as a table that sorts and as a plot against any of their parameters.
class VariantsPanel : public QWidget {
    Q_OBJECT
public:
    VariantsPanel(LabDocument& document, Workspace& workspace);

    /// For the strip above the panel.
    QList<QWidget*> controls() const;

signals:
    void applied(); ///< The experiment has become one of the variants.

private:
    enum class Figure : std::uint8_t { Time, Gain, Rate, Output };

    const lab::SweepResult& results() const { return m_document.results(); }
    /// The selected variant, or else the fastest. Null if that one is of no use.
    const lab::Variant* chosen() const;
    void showResults();
    void makeTable();
    void showControls();
    Cell cellOf(std::uint32_t row, int column) const;
    Cell figureOf(const lab::Variant& variant, Figure figure) const;
    void plot();
    QString describeFastestWith(const QString& parameter, const QString& value) const;
    void apply();
    void pin();

    LabDocument& m_document;
    Workspace& m_workspace;
    QStringList m_parameters;
    bool m_hasFlops = false;
    lab::Baseline m_baseline;
    Nanoseconds m_fastestTime = 0;
    std::optional<lab::Settings> m_selected;
    Caption* m_outdated;
    QLabel* m_failure; ///< Of the selected variant.
    QSplitter* m_halves;
    LabTable* m_table = nullptr;
    QComboBox* m_axis;
    Chart* m_chart;
    QToolButton* m_apply;
    QToolButton* m_pin;
};

} // namespace clscope::ui
