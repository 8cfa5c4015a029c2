#include "tests/window/desktop.h"
#include "ui/charts/chart.h"
#include "ui/views/data/data_view.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>
#include <QTabBar>

using namespace clscope;
using namespace clscope::test;

class DataPageTest : public QObject {
    Q_OBJECT

    static QString sessionOf(const char* scene) {
        return record({programPath("viewed_data"), scene}, {"--contents"}).session;
    }
    static void showMoves(Desktop& app) {
        app.press({"Ctrl+D"});
        emit app.find<QComboBox>("Kernel").textActivated("move");
        app.settle();
        app.clickCell("Arguments", 0, "Argument");
    }
    static QColor middleOfPicture(Desktop& app) {
        if (!QTest::qWaitFor([&] { return app.shows("Buffer picture"); }))
            return {};
        const QImage shown = app.find("Buffer picture").grab().toImage();
        return shown.pixelColor(shown.rect().center());
    }
    QString m_bodies;

private slots:
    void initTestCase() { m_bodies = sessionOf("bodies"); }

    void namesAreWholeAndStructsHaveNoOneRange() {
        Desktop app(m_bodies);
        showMoves(app);
        QCOMPARE(app.cell("Arguments", 0, "Value afterwards"), "64 × Body, changed");
        const ui::RowTable& table = app.table("Arguments");
        QVERIFY(table.columnWidth(0) > table.fontMetrics().horizontalAdvance("rules.secondsInEachStep") + 12);
    }

    void aStructsHistoryIsThatOfOneField() {
        Desktop app(m_bodies);
        showMoves(app);
        QCOMPARE(app.find<QComboBox>("Field").currentText(), "place.x");
        QTRY_VERIFY(app.shows("History"));
        const QList<double> greatest = app.find<ui::Chart>("History").curves().at(0).y;
        QCOMPARE(greatest.size(), 11);
        QCOMPARE(greatest.back(), 5);

        app.find<QComboBox>("Field").setCurrentText("mass");
        QTRY_VERIFY(app.visibleText().contains("always 1000"));
        QVERIFY(!app.shows("History"));
        app.find<QComboBox>("Field").setCurrentText("steps");
        QTRY_VERIFY(app.shows("History") && app.find<ui::Chart>("History").curves().at(0).y.back() == 10);
    }

    void kernelsThatOnlyReadAddNoVersion() {
        Desktop app(m_bodies);
        app.press({"Ctrl+D"});
        app.clickCell("Arguments", 0, "Argument");
        QCOMPARE(app.find<QSpinBox>("Version").text(), "Version 11 of 11");
        app.clickCell("Arguments", 1, "Argument");
        QCOMPARE(app.find<QSpinBox>("Version").text(), "Version 1 of 1");
        QVERIFY(!app.shows("History"));
    }

    void beforeStaysOnlyWhenItWasChosen() {
        Desktop app(m_bodies);
        showMoves(app);
        auto& moment = app.find<QTabBar>("Before or after");
        const auto go = [&](const char* stepper, int place) {
            app.find<QSpinBox>(stepper).setValue(place);
            app.settle();
            return moment.tabText(moment.currentIndex());
        };
        QCOMPARE(go("Version", 1), "Before");
        QCOMPARE(go("Launch", 5), "After");
        moment.setCurrentIndex(0);
        QCOMPARE(go("Launch", 6), "Before");
        QCOMPARE(app.find<QSpinBox>("Version").value(), 6);
        QCOMPARE(go("Version", 7), "After");
        QCOMPARE(app.find<QSpinBox>("Launch").value(), 6);
    }

    void findGoesToTheFilterOfElements() {
        Desktop app(sessionOf("red-pictures"));
        ui::DataView page(app.workspace);
        page.show();
        page.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&page));
        QTRY_COMPARE(page.findChild<QComboBox*>("viewerMode")->currentText(), "Image");
        QTest::keySequence(&page, QKeySequence::Find);
        QCOMPARE(page.focusWidget(), &app.find<QLineEdit>("Filter", &page));
    }

    void aLonePeakMakesTheHeatMapLogarithmic() {
        Desktop app(sessionOf("peak"));
        app.press({"Ctrl+D"});
        app.find<QComboBox>("Show as").setCurrentText("Heat map");
        QTRY_VERIFY(app.find<QCheckBox>("Logarithmic").isChecked());
        app.find<QCheckBox>("Logarithmic").click();
        app.type("Width", "40");
        QVERIFY(!app.find<QCheckBox>("Logarithmic").isChecked());
    }

    void picturesHaveTheirOrderOfChannels() {
        Desktop app(sessionOf("red-pictures"));
        app.press({"Ctrl+D"});
        QTRY_COMPARE(middleOfPicture(app), QColor(Qt::red));
        QCOMPARE(app.find<QComboBox>("Channel order").currentText(), "BGRA");

        for (const auto& [row, order, swapped] : {std::tuple(1, "BGR", "RGB"), {2, "BGRA", "RGBA"}}) {
            app.clickCell("Arguments", row, "Argument");
            app.find<QComboBox>("Show as").setCurrentText("Image");
            app.find<QComboBox>("Channel order").setCurrentText(order);
            QTRY_COMPARE(middleOfPicture(app), QColor(Qt::red));
            app.find<QComboBox>("Channel order").setCurrentText(swapped);
            QTRY_COMPARE(middleOfPicture(app), QColor(Qt::blue));
        }
    }
};

CLSCOPE_WINDOW_TEST(DataPageTest)
#include "data_page_test.moc"
