#pragma once

#include "core/query/overview.h"
#include "ui/widgets/panels.h"

class QComboBox;

namespace clscope::ui {

class BarList;
class RichText;
class ShareBar;
class Workspace;

/// "Where the time went": the bottleneck in a sentence, the parts of one device's time, and the lines behind
/// its idle time.
class TimeCard : public Card {
public:
    explicit TimeCard(Workspace& workspace);

    /// Shows the overview, which must outlive the card or the next call. Null while there is none yet.
    void present(const query::Overview* overview);

private:
    void showDevice();
    void showParts(const query::DeviceTime& time);
    void showSites(const query::DeviceTime& time);

    Workspace& m_workspace;
    const query::Overview* m_overview = nullptr;
    Caption* m_deviceName;
    QComboBox* m_devices;
    RichText* m_sentence;
    ShareBar* m_bar;
    BarList* m_parts;
    RichText* m_sites;
};

} // namespace clscope::ui
