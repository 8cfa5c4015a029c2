#pragma once

#include "tests/support/run.h"
#include "tests/support/test.h"
#include "ui/state/sessions.h"
#include "ui/state/workspace.h"
#include "ui/widgets/row_table.h"

#include <QApplication>
#include <QWheelEvent>

namespace clscope::test {

/// A session of tests/programs/two_queues.c.
inline QString twoQueues(const QString& work, const QString& mode, const QStringList& options = {}) {
    return record({programPath("two_queues"), work, mode, "<b>main"}, options).session;
}

/// A view in a window of its own, on an open session.
template <typename ViewType>
struct Shown {
    explicit Shown(const QString& session = {}) {
        view.resize(1100, 760);
        view.show();
        view.activateWindow();
        if (!session.isEmpty())
            workspace.sessions().open(session);
        settle();
    }

    void settle() {
        QVERIFY(QTest::qWaitFor([this] { return !workspace.isBusy(); }, 60'000));
        QCoreApplication::processEvents();
    }

    const model::Model& model() const { return workspace.model(); }

    ui::RowTable& table(const QString& name) const {
        const auto tables = view.template findChildren<ui::RowTable*>();
        return **std::ranges::find(tables, name, &QWidget::accessibleName);
    }

    ui::Workspace workspace;
    ViewType view{workspace};
};

inline QString textOfRow(const ui::RowTable& table, int row) {
    QStringList cells;
    for (int column = 0; column < table.model()->columnCount(); ++column)
        cells << table.model()->index(row, column).data().toString();
    return cells.join(" | ");
}

inline void clickRow(ui::RowTable& table, int row) {
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                      table.visualRect(table.model()->index(row, 1)).center());
}

inline void dragAcross(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton) {
    QTest::mousePress(&widget, button, {}, from);
    QTest::mouseMove(&widget, (from + to) / 2);
    QTest::mouseMove(&widget, to);
    QTest::mouseRelease(&widget, button, {}, to);
}

inline void turnWheel(QWidget& widget, QPoint at, int notches, Qt::KeyboardModifiers modifiers) {
    QWheelEvent event(at, widget.mapToGlobal(at), {}, {0, 120 * notches}, {}, modifiers, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(&widget, &event);
}

} // namespace clscope::test
