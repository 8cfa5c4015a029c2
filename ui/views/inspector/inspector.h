#pragma once

#include "ui/state/background_task.h"
#include "ui/state/view.h"

namespace clscope::ui {

class Chart;
class RichText;
struct InspectorPage;

/// All that is known of the selected call, object, kernel or finding.
class Inspector : public View {
public:
    explicit Inspector(Workspace& workspace, QWidget* parent = nullptr);

    QSize sizeHint() const override { return {340, 500}; }

private:
    void refresh(Changes changes) override;
    void forget() override;
    void present(const InspectorPage& page);
    void plotReferences(const InspectorPage& page);

    RichText* m_head;
    Chart* m_references;
    RichText* m_body;
    Selection m_presented;
    BackgroundTask m_task;
};

} // namespace clscope::ui
