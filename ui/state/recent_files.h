#pragma once

#include <QStringList>

namespace clscope::ui {

/// Sessions and experiments that were opened or saved and still exist, the latest first.
QStringList recentFiles();
void rememberFile(const QString& file);

} // namespace clscope::ui
