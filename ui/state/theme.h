#pragma once

#include "core/findings/finding.h"

#include <QColor>
#include <QFont>
#include <QIcon>

/// The colours and fonts that mean the same in every view. They follow the application's palette, so ask
/// for them when painting. The hues are Okabe and Ito's and Paul Tol's, which colour-blind readers can tell
/// apart; even so, never let a colour be the only sign.
namespace clscope::ui::theme {

enum class Scheme : std::uint8_t { System, Light, Dark };

void apply(Scheme scheme);
bool isDark();

QColor colorOf(api::ObjectKind kind);
QColor colorOf(api::CommandKind kind);
QColor colorOf(api::Role role);              ///< Of a host call.
QColor colorOf(findings::Severity severity); ///< Readable as text too.
QColor series(std::size_t index);            ///< For things with no colour of their own.
QColor good();                               ///< Valid, passed, faster. Readable as text.
QColor accent();
QColor selection(); ///< Behind a selected row, whose text keeps its colours.
QColor muted();     ///< Secondary text.
QColor line();      ///< Grid lines and borders.
QColor textOn(const QColor& background);
/// `amount` of `color` over the background of a table or chart.
QColor tint(const QColor& color, double amount);

QFont monospace();

QIcon swatch(const QColor& color);
QIcon iconOf(findings::Severity severity); ///< Each has a shape of its own.

} // namespace clscope::ui::theme
