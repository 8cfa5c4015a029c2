#pragma once

#include "core/model/model.h"

#include <QStringList>

/// Finding the user's source files, which may have moved or come from another machine.
namespace clscope::ui {

/// The folders in which the user has located files before.
QStringList sourceFolders();
void addSourceFolder(const QString& folder);

/// Where the frame's file was compiled, or else the longest end of its path that exists under one of
/// `folders` or the folder that the program ran in. Empty when it is not on this machine.
QString findSource(const model::Model& model, const model::Frame& frame, const QStringList& folders);

/// What there is to show of a frame's file.
struct FrameSource {
    QString path;           ///< Empty when the file is not on this machine.
    QString text;           ///< Each line is in its place.
    QString problem;        ///< Why there is no text, though there is a file.
    QString warning;        ///< A sentence to show with the text, if that may not be what was run.
    bool isCarried = false; ///< The text is the few lines that the session carries.
};

/// Every view of the host's source gets it here. Where the file is missing or has changed, the lines that the
/// session carries stand in for it.
FrameSource sourceOf(const model::Model& model, const model::Frame& frame, const QStringList& folders);

} // namespace clscope::ui
