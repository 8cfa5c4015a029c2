#pragma once

#include "ui/state/background_task.h"

#include <QWidget>

namespace clscope::ui {

class Histogram;
class ListingPane;

/// One kernel's launches, under a histogram of their times in which the user picks some.
class KernelLaunches : public QWidget {
public:
    explicit KernelLaunches(Workspace& workspace);

    /// None empties it.
    void showKernel(model::KernelId kernel, BackgroundTask::Pace pace);
    void markSelection();

private:
    void pick(std::optional<model::TimeRange> deviceTime);

    Workspace& m_workspace;
    std::string m_kernel;
    Histogram* m_histogram;
    ListingPane* m_launches;
    BackgroundTask m_task;
};

/// Picking bins sets a kernel filter. The histogram and the list of kernels ignore it, or only the picked
/// bins would be left to pick from.
query::Filter withoutBins(query::Filter filter);

} // namespace clscope::ui
