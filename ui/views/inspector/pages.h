#pragma once

#include "core/findings/finding.h"

#include <QStringList>

/// What the inspector says, as rich text. Made on a worker thread, since an object's page scans its lifetime.
namespace clscope::ui {

struct InspectorPage {
    QString head;
    model::Series references; ///< Plotted between the head and the body.
    QString body;
};

struct PageContext {
    const model::Model& model;
    const std::vector<findings::Finding>& findings;
    QStringList sourceFolders;
};

InspectorPage callPage(const PageContext& context, model::CallId id);
InspectorPage objectPage(const PageContext& context, model::ObjectId id, std::optional<Nanoseconds> cursor);
InspectorPage kernelPage(const PageContext& context, model::KernelId id);
InspectorPage findingPage(const PageContext& context, const findings::Finding& finding);

// Sections that several pages have.

/// The rows of a table about an object: its size, flags, device, ...
QString factsOf(const model::Model& model, model::ObjectId id);
QString factsOf(const model::Kernel& kernel);
/// Each build of a program, with its messages leading to their lines.
QString buildsOf(const model::Model& model, model::ObjectId program);
QString stackOf(const model::Model& model, model::CallId id);
/// The line of the call's site and those around it, if the file can be found.
QString excerptOf(const PageContext& context, model::CallId id);
/// The findings for which `concerns` holds.
QString findingsOf(const PageContext& context, const std::function<bool(const findings::Finding&)>& concerns);
QString titled(const QString& heading, const QString& html); ///< Empty when `html` is.
/// A row for each of a command buffer's commands, which links to the call that recorded it.
QString recordedCommandRows(const model::Model& model, model::ObjectId commandBuffer);

} // namespace clscope::ui
