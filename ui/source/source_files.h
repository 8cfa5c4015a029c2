#pragma once

#include "core/model/model.h"

#include <QStringList>

/// Finding the user's source files, which may have moved or come from another machine.
namespace clscope::ui {

/// The folders in which the user has located files before.
QStringList sourceFolders();
void addSourceFolder(const QString& folder);

/// The frame's file where it was compiled, or else the longest end of its path that exists under one of
/// `folders` or the folder that the program ran in. Empty when there is none.
QString findSource(const model::Model& model, const model::Frame& frame, const QStringList& folders);

QString readSource(const QString& path); ///< Throws Error.

} // namespace clscope::ui
