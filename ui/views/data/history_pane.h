#pragma once

#include "ui/state/background_task.h"
#include "ui/views/data/scene.h"

#include <QWidget>

class QComboBox;

namespace clscope::ui {

class Caption;
class Chart;
class Stepper;

/// How the chosen memory or number changes over the run. It is one line of text unless there is something to
/// plot.
class HistoryPane : public QWidget {
    Q_OBJECT
public:
    /// The scene is the page's, and outlives this.
    HistoryPane(Workspace& workspace, const DataScene& scene);

    /// `launch` is the number of the scene's, from 1.
    void showScene(double launch);
    /// The field that holds this byte of an element, or with none all components.
    void chooseField(std::optional<std::uint64_t> offset);

signals:
    /// Both count from 1.
    void launchChosen(double number);
    void versionChosen(double number);
    void shown(); ///< Its greatest height may have changed.

private:
    void offerFields();
    void showField();
    void showTrend(const query::Trend& trend);

    Workspace& m_workspace;
    const DataScene& m_scene;
    std::vector<data::ElementTable::Column> m_fields;
    /// A field's trend takes long to read, so it is kept while this stays the same.
    std::tuple<model::ObjectId, std::size_t, QString> m_fieldRead;
    std::optional<query::Trend> m_fieldTrend;
    BackgroundTask m_reading;

    Caption* m_name;
    Caption* m_remark;
    QComboBox* m_field;
    Stepper* m_version;
    QWidget* m_strip = nullptr;
    Chart* m_range;
    Chart* m_nans;
};

} // namespace clscope::ui
