#pragma once

#include "ui/state/workspace.h"

class QMenu;

/// Everything that the user can go to has an address, so a table cell and rich text lead there the same way.
/// Making one is safe on any thread.
namespace clscope::ui {

QString linkTo(model::CallId call);
QString linkTo(model::ObjectId object);
QString linkTo(model::KernelId kernel);
QString linkTo(const FindingId& finding);
QString linkTo(Page page);
/// A page, filtered by one word.
QString linkToSearch(Page page, std::string_view word);
QString linkToFrame(model::StackId stack, int frame);
/// The source of the call's site; empty when that has no line.
QString linkToSite(const model::Model& model, model::CallId call);
/// A program's source, at a line from 1.
QString linkToProgram(model::ObjectId program, int line = 0);
/// The line in its program's source, or else in its file. Empty when the session has neither.
QString linkTo(const model::Model& model, const findings::KernelSite& site);
/// The line where a launch's kernel begins. Without source in this run, it is the kernel's page.
QString linkToKernelSource(const model::Model& model, model::CommandId launch);
/// A page, with this call selected.
QString linkTo(Page page, model::CallId call);
/// Makes a link that has the ids of another run of the group lead there.
QString linkInRun(const Workspace& workspace, const OpenSession& run, const QString& link);
QString linkToUses(model::ObjectId object); ///< Calls, narrowed to the object.
/// With `devices`, to run it on each of those. It may expect the output of Workspace::otherRun.
QString linkToLab(model::CommandId launch, const QStringList& devices = {}, bool expectsOtherRun = false);
QString linkToDebugger(model::CommandId launch);
/// At the finding's work-item and moment. Empty unless it is about a launch.
QString linkToDebugger(const model::Model& model, const findings::Finding& finding);
QString linkToRenaming(model::ObjectId object); ///< Asks for its new name.

void follow(Workspace& workspace, const QString& link);

/// Where a launch leads: its host line, its kernel's source, its data, its profile, the debugger and the lab.
/// This is rich text, for a RichText. The page that it is shown on is left out.
QString launchLinks(const model::Model& model, model::CommandId launch, std::optional<Page> shownOn = {});
/// The same for a context menu.
void addLaunchActions(QMenu& menu, Workspace& workspace, model::CommandId launch);
/// What can be done with a call or an object, for a context menu.
void addActionsFor(QMenu& menu, Workspace& workspace, const Selection& subject);

bool isCaptured(const model::Model& model, model::CommandId launch);

} // namespace clscope::ui
