#pragma once

#include "core/query/kernel_profiles.h"
#include "ui/state/background_task.h"
#include "ui/state/view.h"

class QCheckBox;
class QComboBox;
class QStackedLayout;

namespace clscope::ui {

class Caption;
class CodeEditor;
class GeneratedCodeView;
class HeatMargin;
class RooflineChart;
class RowTable;
struct Cell;

/// The kernels that --profile-kernels counted, on a roofline; below, one kernel's source with its heat.
class ProfileView : public View {
public:
    explicit ProfileView(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh(Changes changes) override;
    void forget() override;

    void layOut();
    Cell cellOf(std::uint32_t row, int column) const;
    void list(std::vector<query::KernelProfile> profiles);
    void followSelection();
    void choose(std::size_t row);
    void showRoofline();
    int placeOf(const twin::Line& line) const;
    void showSource();
    void showGenerated();

    std::vector<query::KernelProfile> m_profiles;
    std::size_t m_chosen = 0;
    std::optional<std::size_t> m_inEditor; ///< The counted launch whose heat is shown.
    QStackedLayout* m_pages = nullptr;
    Caption* m_empty;
    RowTable* m_table;
    RooflineChart* m_roofline;
    Caption* m_verdict;
    Caption* m_details;
    QComboBox* m_files;
    CodeEditor* m_code;
    HeatMargin* m_heat;
    QCheckBox* m_showsGenerated;
    GeneratedCodeView* m_generated;
    BackgroundTask m_task;
};

} // namespace clscope::ui
