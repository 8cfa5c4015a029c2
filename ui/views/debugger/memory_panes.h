#pragma once

#include "core/debug/local_memory.h"
#include "ui/views/debugger/debug_pane.h"

#include <memory>
#include <vector>

class QComboBox;

namespace clscope::ui {

class ArrayViewer;
class Caption;

/// The group's local memory after the present step.
class LocalMemoryPane : public DebugPane {
public:
    explicit LocalMemoryPane(DebugControl& control);

protected:
    void showScene() override;

private:
    void showObject();

    std::vector<debug::LocalObject> m_objects;
    bool m_isAsking = false;
    QComboBox* m_choice;
    Caption* m_unset;
    ArrayViewer* m_viewer;
};

/// What the launch leaves, with its edit if it has one.
class LaunchOutputPane : public DebugPane {
public:
    explicit LaunchOutputPane(DebugControl& control);

protected:
    void showScene() override;

private:
    void showMemory();

    std::shared_ptr<const debug::KeptLaunch> m_launch;
    std::shared_ptr<const debug::KernelSource> m_source;
    std::vector<std::string> m_outputs;
    QComboBox* m_choice;
    Caption* m_change;
    ArrayViewer* m_viewer;
};

} // namespace clscope::ui
