#pragma once

#include "core/query/overview.h"
#include "ui/widgets/panels.h"

class QComboBox;

namespace clscope::ui {

class BarList;
class IterationChart;
class RichText;
class ShareBar;
class Workspace;

/// "Where the time went": the bottleneck in a sentence, the parts of one device's time, and the lines behind
/// its idle time. Where a loop leads, these are of one iteration, and the iterations are plotted.
class TimeCard : public Card {
public:
    explicit TimeCard(Workspace& workspace);

    /// Shows the overview, which must outlive the card or the next call. Null while there is none yet.
    void present(const query::Overview* overview);

private:
    void showDevice();
    void goToIteration();
    void showParts(const query::DeviceTime& time);
    void showSites(const query::DeviceTime& time);

    Workspace& m_workspace;
    const query::Overview* m_overview = nullptr;
    Caption* m_deviceName;
    QComboBox* m_span; ///< One iteration, or the whole run.
    QComboBox* m_devices;
    RichText* m_sentence;
    ShareBar* m_bar;
    BarList* m_parts;
    RichText* m_sites;
    IterationChart* m_iterations;
    RichText* m_startUp;
};

} // namespace clscope::ui
