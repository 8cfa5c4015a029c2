#pragma once

#include "core/compare/comparison.h"
#include "ui/state/workspace.h"

#include <QWidget>

class QTabWidget;

namespace clscope::ui {

class Caption;
class Chart;
class RowTable;

/// Shows a comparison: the totals, and below them kernels, calls, findings and one iteration.
class ComparisonPane : public QWidget {
public:
    explicit ComparisonPane(Workspace& workspace, QWidget* parent = nullptr);

    /// `openIsAfter` says which side is the workspace's session, whose kernels and findings are links.
    void setComparison(compare::Comparison comparison, bool openIsAfter);
    const compare::Comparison& comparison() const { return m_comparison; }

private:
    enum class Fate : std::uint8_t { New, Fixed, Remaining, Open };
    struct FindingRow {
        Fate fate{};
        compare::PlacedFinding finding;
        bool isOfAfter = true;
        std::string reason; ///< Why its fate is open.
    };
    struct Total {
        Caption* change;
        Caption* values;
    };

    QLayout* makeTotals();
    QWidget* makeKernels();
    QWidget* makeIteration();
    void showLines(std::size_t kernel);
    QWidget* makeCalls();
    QWidget* makeFindings();
    void drawSpreads();

    Workspace& m_workspace;
    compare::Comparison m_comparison;
    bool m_openIsAfter = true;
    std::vector<FindingRow> m_findings;
    std::vector<Total> m_totals;
    Caption* m_caveats = nullptr;
    QTabWidget* m_tabs;
    Chart* m_spreads = nullptr;
    RowTable* m_kernelTable = nullptr;
    report::Table m_iteration;
    RowTable* m_iterationTable = nullptr;
    report::Table m_lines;
    RowTable* m_lineTable = nullptr;
    RowTable* m_callTable = nullptr;
    RowTable* m_findingTable = nullptr;
};

} // namespace clscope::ui
