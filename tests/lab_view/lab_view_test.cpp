#include "core/base/installation.h"
#include "core/data/generators.h"
#include "core/lab/experiment/file.h"
#include "tests/lab/scratch.h"
#include "tests/support/test.h"
#include "ui/arrays/array_viewer.h"
#include "ui/arrays/value_grid.h"
#include "ui/charts/chart.h"
#include "ui/source/code_editor.h"
#include "ui/state/sessions.h"
#include "ui/state/theme.h"
#include "ui/state/workspace.h"
#include "ui/views/lab/lab_view.h"
#include "ui/views/start/devices_view.h"
#include "ui/widgets/panels.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTableView>
#include <QTimer>
#include <QToolButton>
#include <QTreeWidget>

using namespace clscope;
using namespace clscope::ui;

namespace {

constexpr int patience = 120'000;

template <typename Widget>
Widget& only(const QWidget& parent) {
    for (QWidget* child : parent.findChildren<QWidget*>())
        if (auto* found = dynamic_cast<Widget*>(child))
            return *found;
    qFatal("there is no such widget");
}

/// Answers the next file dialog.
void chooseFile(const QString& path) {
    auto* timer = new QTimer;
    QObject::connect(timer, &QTimer::timeout, [=] {
        if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
            static_cast<QDialog*>(dialog)->accept();
            timer->deleteLater();
        }
    });
    timer->start(20);
}

struct OpenLab {
    OpenLab() {
        view.resize(1230, 680);
        view.show();
        view.activateWindow();
    }

    template <typename Widget>
    Widget& the(const QString& name) const {
        return *view.findChild<Widget*>(name);
    }
    bool settle() const {
        const bool idle = QTest::qWaitFor([this] { return view.isIdle(); }, patience);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        return idle;
    }
    bool click(const QString& name) const {
        if (auto* action = view.findChild<QAction*>(name))
            action->trigger();
        else
            the<QToolButton>(name).click();
        QCoreApplication::processEvents();
        return settle();
    }
    bool open(const char* example) {
        view.openExperiment((installation::examples() / example / "experiment.toml").c_str());
        return settle();
    }
    QString log() const { return the<QPlainTextEdit>("log").toPlainText(); }
    QString outcome() const { return the<QLabel>("headline").text() + '\n' + the<QLabel>("details").text(); }
    QString cell(const QString& table, int row, int column) const {
        return the<QTableView>(table).model()->index(row, column).data().toString();
    }
    QString refsAndState(int row) const { return cell("buffers", row, 3) + ' ' + cell("buffers", row, 4); }
    void type(const QString& field, const QString& text) const {
        the<QLineEdit>(field).selectAll();
        QTest::keyClick(&the<QLineEdit>(field), Qt::Key_Delete);
        QTest::keyClicks(&the<QLineEdit>(field), text);
    }
    bool paste(const QString& code) const {
        only<CodeEditor>(view).setText(code);
        return settle();
    }

    Workspace workspace;
    LabView view{workspace};
};

} // namespace

class LabViewTest : public QObject {
    Q_OBJECT
private slots:
    void devicesAreListedAndSearched() {
        Workspace workspace;
        const DevicesView view(workspace);
        const auto* properties = view.findChild<QTreeWidget*>("properties");
        QTRY_VERIFY_WITH_TIMEOUT(properties->topLevelItemCount() > 5, patience);
        QTest::keyClicks(view.findChild<QLineEdit*>(), "global_mem_size");
        QCOMPARE(properties->topLevelItemCount(), 1);
        VERIFY_CONTAINS(properties->topLevelItem(0)->child(0)->text(1), "iB");
    }

    void openingRunsNothingAndRunningShowsThePicture() {
        OpenLab lab;
        QVERIFY(lab.open("2-blur"));
        QCOMPARE(lab.workspace.session().kind(), SessionKind::None);
        QCOMPARE(lab.refsAndState(1), " not made");

        QVERIFY(lab.click("Run"));
        VERIFY_CONTAINS(lab.log(), "blurred is as expected");
        QCOMPARE(lab.the<QComboBox>("viewerMode").currentText(), "Image");
        auto& viewer = only<ArrayViewer>(lab.view);
        QTRY_VERIFY(viewer.isReady());
        const QImage shown = viewer.grab().toImage();
        int sunny = 0;
        for (int y = 0; y < shown.height(); ++y)
            for (int x = 0; x < shown.width(); ++x)
                sunny += shown.pixelColor(x, y).red() > 240 && shown.pixelColor(x, y).blue() < 130 ? 1 : 0;
        QVERIFY(sunny > shown.width() * shown.height() / 50);
        QTRY_COMPARE(lab.workspace.model()[api::ObjectKind::Image].created, 2U);
    }

    void aPastedKernelRunsOnANumPyFile() {
        test::runNumPy("np.save('in.npy', np.random.randn(30, 50).astype('f4'))");
        OpenLab lab;
        auto& code = only<CodeEditor>(lab.view);
        code.setText(
            "kernel void root(global const float* in, global float* out, int n) {\n"
            "    if (get_global_id(0) < n) out[get_global_id(0)] = sqrt(in[get_global_id(0)]) * two;\n}");
        QVERIFY(lab.settle());
        VERIFY_CONTAINS(code.annotation(1), "undeclared identifier 'two'");
        code.setText(code.text().replace("two", "2"));
        QVERIFY(lab.settle());
        QCOMPARE(code.annotation(1), "");
        QCOMPARE(lab.workspace.session().kind(), SessionKind::None);

        chooseFile(test::scratchPath("in.npy"));
        QVERIFY(lab.click("in file"));
        QVERIFY(lab.settle());
        QCOMPARE(lab.the<QLineEdit>("Global size").text(), "1500");
        lab.view.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&lab.view));
        QTest::keyClick(&code, Qt::Key_Return, Qt::ControlModifier);
        QVERIFY(lab.settle());
        QTRY_VERIFY(lab.the<QToolButton>("viewerJump").isVisible());
        QVERIFY(lab.click("viewerJump"));
        QTRY_VERIFY(!lab.workspace.model().launches.empty());
        QCOMPARE(lab.workspace.model()[api::ObjectKind::Program].created, 1U); // The one that was run.
        VERIFY_CONTAINS(only<ValueGrid>(lab.view).textAt(*only<ValueGrid>(lab.view).current()), "nan");

        chooseFile(test::scratchPath("out.npy"));
        QVERIFY(lab.click("Save contents…"));
        QCOMPARE(test::runNumPy(
                     "print(np.allclose(np.load('out.npy'), 2 * np.sqrt(np.load('in.npy')), equal_nan=True))")
                     .out,
                 "True\n");
        chooseFile(test::scratchPath("pasted.toml"));
        QVERIFY(lab.click("Save"));
        VERIFY_CONTAINS(test::runClscope({"run", test::scratchPath("pasted.toml")}).out,
                        "out = float[30, 50]");
    }

    void lifetimesChangeByHandAndStepByStep() {
        OpenLab lab;
        lab.view.openExample((installation::examples() / "lesson-1-retain-release/experiment.toml").c_str());
        QVERIFY(lab.settle());
        QCOMPARE(lab.refsAndState(0), " not made");
        for (const char* expected : {"2 held", "1 held", "1 held", "1 held", "0 lingering", "0 destroyed"}) {
            QVERIFY(lab.click("Run next"));
            QCOMPARE(lab.refsAndState(0), expected);
        }
        VERIFY_CONTAINS(lab.outcome(), "Step 6 of 7: release head\nReleasing the sub-buffer destroys both.");
        QVERIFY(lab.click("Read"));
        VERIFY_CONTAINS(lab.log(), "error [use-after-release]");
        QVERIFY(lab.click("Refill all") && lab.click("Map"));
        QCOMPARE(lab.refsAndState(0), "1 mapped");
        QTRY_VERIFY(!lab.workspace.session().findings().empty());
    }

    void stopEndsAnEndlessKernel() {
        OpenLab lab;
        QVERIFY(lab.open("1-vector-add"));
        auto& code = only<CodeEditor>(lab.view);
        const QString working = code.text();
        code.setText(
            QString(working).replace("sum[i] =", "while (*(volatile global const float*)b) {} sum[i] ="));
        lab.view.runAll();
        QTRY_VERIFY_WITH_TIMEOUT(lab.workspace.model().launches.size() == 1, patience);
        QVERIFY(lab.click("Stop"));
        VERIFY_CONTAINS(lab.log(), "stopped");
        code.setText(working);
        QVERIFY(lab.click("Run"));
        VERIFY_CONTAINS(lab.log(), "This is a new worker");
        VERIFY_CONTAINS(lab.log(), "sum is as expected");
    }

    void tuneSuggestsTheMacrosThatTheCodeUses() {
        OpenLab lab;
        QVERIFY(
            lab.paste("#ifndef GUARD\n#define GUARD 1\n#endif\n#ifndef TILE\n#define TILE 16\n#endif\n"
                      "#define FIXED 3\n"
                      "kernel void k(global int* a) { a[get_global_id(0)] = TILE + FIXED; } // UNUSED\n"));
        lab.type("options", "-DUNUSED=4");
        QVERIFY(lab.click("Tune"));
        QCOMPARE(lab.the<QLineEdit>("TILE").text(), "4, 8, 16, 32, 64");
        QCOMPARE(lab.the<QLineEdit>("options").text(), "-DUNUSED=4 -DTILE=16");
        for (const QLineEdit* field : lab.view.findChildren<QLineEdit*>())
            QVERIFY(!QStringList({"GUARD", "FIXED", "UNUSED"}).contains(field->objectName()) ||
                    !field->isVisible());
    }

    void aPastedKernelIsCheckedTunedSavedAndExported() {
        OpenLab lab;
        QVERIFY(lab.paste(QString::fromStdString(
            readFile(test::sourcePath("tests/lab/samples/format-2/product.cl").toStdString(), 4096))));
        emit lab.the<Banner>("defineOffer").actionChosen();
        QVERIFY(lab.settle());
        QCOMPARE(lab.the<QLineEdit>("options").text(), "-DTS=16 -DWPT=4");
        for (const char* size : {"M", "N", "K"})
            lab.type(size, "32");
        QVERIFY(lab.click("Run"));
        VERIFY_CONTAINS(lab.outcome(), "GFLOP/s\nUnchecked");
        QVERIFY(lab.click("Expect this"));

        QVERIFY(lab.click("Tune"));
        QCOMPARE(lab.the<QLineEdit>("TS").text(), "4, 8, 16, 32, 64");
        lab.type("TS", "8, 4");
        lab.type("WPT", "1, 2");
        lab.type("Constraints", "WPT <= TS / 4");
        QVERIFY(lab.click("Tune"));
        VERIFY_CONTAINS(lab.outcome(), "3 of 3 variants");
        QCOMPARE(lab.cell("variants", 2, 5), "as expected");
        QCOMPARE(lab.view.findChildren<Chart*>().back()->curves().at(0).y.size(), 3);
        const QString fastest =
            QString("-DTS=%1 -DWPT=%2").arg(lab.cell("variants", 0, 0), lab.cell("variants", 0, 1));
        QVERIFY(lab.click("Apply"));
        QCOMPARE(lab.the<QLineEdit>("options").text(), fastest);
        VERIFY_CONTAINS(lab.outcome(), "C is as expected");

        chooseFile(test::scratchPath("host.py"));
        QVERIFY(lab.click("Export as Python…"));
        VERIFY_CONTAINS(test::run({"/usr/bin/python3", test::scratchPath("host.py")}).out,
                        "C is as expected");
        chooseFile(test::scratchPath("tuned.toml"));
        QVERIFY(lab.click("Save"));
        OpenLab again;
        again.view.openExperiment(test::scratchPath("tuned.toml"));
        QCOMPARE(again.cell("variants", 2, 5), "as expected");
        QVERIFY(again.the<QLabel>("outdated").isHidden());

        QVERIFY(lab.paste(only<CodeEditor>(lab.view).text().replace("column < N; ++w", "column < 2; ++w")));
        VERIFY_CONTAINS(lab.outcome(), "Before your changes");
        QVERIFY(lab.click("Run"));
        VERIFY_CONTAINS(lab.outcome(), "C is not as expected\n960 of 1,024 values differ");
        QVERIFY(!lab.the<QLabel>("outdated").isHidden());
        QVERIFY(lab.click("Save"));
    }

    void malformedInputIsRefusedWhereItIsTyped() {
        OpenLab lab;
        QVERIFY(lab.settle());
        for (const auto& [field, wrong, right] :
             std::initializer_list<std::array<const char*, 3>>{{"-D values", "8,8 16,16", ""},
                                                               {"Local sizes", "8,8", ""},
                                                               {"Constraints", "1 <", ""},
                                                               {"Budget (s)", "1e", ""},
                                                               {"Repeats", "-1", "5"},
                                                               {"Shape", "12 12", "1024"},
                                                               {"Global size", "n", "1024"},
                                                               {"Local size", "7", ""}}) {
            lab.type(field, wrong);
            QVERIFY2(!lab.the<QLabel>(field + QString(" problem")).text().isEmpty(), field);
            QVERIFY(lab.click(QString(field).endsWith("size") ? "Run" : "Tune"));
            VERIFY_CONTAINS(lab.outcome(), QString("It did not run\n%1: ").arg(field));
            lab.type(field, right);
        }
        QCOMPARE(lab.log(), "");
        chooseFile(test::scratchPath("valid.toml"));
        QVERIFY(lab.click("Save"));
    }

    void structsAreEditedAndShownByField() {
        OpenLab lab;
        QVERIFY(lab.paste("typedef struct { char tag; float2 speed; } Body;\n"
                          "kernel void push(global Body* bodies, Body by) { bodies[get_global_id(0)].speed "
                          "+= by.speed; }"));
        lab.type("by.tag", "300");
        VERIFY_CONTAINS(lab.the<QLabel>("by.tag problem").text(), "not a value that char can hold");
        lab.type("by.tag", "3");
        lab.type("by.speed", "1, 2.5");
        lab.type(".speed", "10");
        QVERIFY(lab.click("Run"));
        QTRY_COMPARE(lab.the<QLabel>("viewerSummary").text(), "bodies: 1,024 elements");
        lab.the<QComboBox>("viewerMode").setCurrentText("Table");
        lab.the<QComboBox>("viewerPart").setCurrentText(".speed");
        QTRY_COMPARE(lab.the<QLabel>("viewerSummary").text(), "bodies.speed: min 11, max 12.5, mean 11.75");
        chooseFile(test::scratchPath("bodies.toml"));
        QVERIFY(lab.click("Save"));
        QCOMPARE(
            lab::loadExperiment(test::scratchPath("bodies.toml").toStdString()).steps[0].arguments[1].second,
            "{tag = 3, speed = (1, 2.5)}");
    }

    void theLogFollowsTheTheme() {
        OpenLab lab;
        theme::apply(theme::Scheme::Light);
        QVERIFY(lab.open("1-vector-add") && lab.click("Run"));
        const auto colorOfTheCheck = [&] {
            return lab.the<QPlainTextEdit>("log")
                .document()
                ->find("as expected")
                .charFormat()
                .foreground()
                .color();
        };
        const QColor light = colorOfTheCheck();
        theme::apply(theme::Scheme::Dark);
        QTRY_COMPARE(colorOfTheCheck(), theme::good());
        QVERIFY(light != theme::good());
        theme::apply(theme::Scheme::Light);
    }

    void theViewerTakesVectorsApart() {
        ArrayViewer viewer;
        viewer.showArray({"v", std::make_shared<data::Array>(
                                   data::generate("constant(0, 1)", {data::Scalar::Float, 2}, {1024}))});
        viewer.findChild<QComboBox*>("viewerMode")->setCurrentText("Heat map");
        viewer.resize(400, 400);
        viewer.show();
        QTRY_VERIFY(viewer.isReady());
        const QImage shown = viewer.grab().toImage();
        for (int x = 150; x < 250; ++x)
            QCOMPARE(shown.pixel(x, 200), shown.pixel(200, 200));
        viewer.findChild<QComboBox*>("viewerPart")->setCurrentText(".s1");
        QTRY_COMPARE(viewer.findChild<QLabel*>("viewerSummary")->text(), "v.s1: min 1, max 1, mean 1");
    }

    void aCapturedLaunchOpensAndIsSavedWithItsData() {
        test::scratchFile("include/gain.h", "#define GAIN BASE\n");
        const test::Recorded recorded =
            test::record({test::programPath("launch_to_capture"), test::scratchPath("include")},
                         {"--capture-launch", "mix_all"});
        OpenLab lab;
        lab.workspace.sessions().open(recorded.session);
        QTRY_COMPARE(lab.workspace.session().kind(), SessionKind::File);
        lab.view.openCapturedLaunch(lab.workspace.model().capturedLaunches.at(0).command, {});
        QVERIFY(lab.click("Run") && lab.click("Run"));
        QCOMPARE(lab.log().count("x is as expected"), 2);

        QDir().mkpath(test::scratchPath("kept"));
        chooseFile(test::scratchPath("kept/experiment.toml"));
        QVERIFY(lab.click("Save"));
        QCOMPARE(
            lab::loadExperiment(test::scratchPath("kept/experiment.toml").toStdString()).buffer("x")->fill,
            "@x.bin");
        QCOMPARE(test::runClscope({"run", test::scratchPath("kept/experiment.toml")}).status, 0);
    }

    void aRecoveredLaunchStillHasItsData() {
        test::scratchFile("include/gain.h", "#define GAIN BASE\n");
        const test::Recorded recorded =
            test::record({test::programPath("launch_to_capture"), test::scratchPath("include")},
                         {"--capture-launch", "mix_all"});
        {
            OpenLab neverClosed;
            neverClosed.workspace.sessions().open(recorded.session);
            QTRY_COMPARE(neverClosed.workspace.session().kind(), SessionKind::File);
            neverClosed.view.openCapturedLaunch(neverClosed.workspace.model().capturedLaunches.at(0).command,
                                                {});
        }
        OpenLab lab;
        emit lab.the<Banner>("draftOffer").actionChosen();
        QVERIFY(lab.click("Run"));
        VERIFY_CONTAINS(lab.log(), "x is as expected");

        QDir().mkpath(test::scratchPath("recovered"));
        chooseFile(test::scratchPath("recovered/experiment.toml"));
        QVERIFY(lab.click("Save"));
        QVERIFY(QFile::exists(test::scratchPath("recovered/x.bin")));
    }

    void anExperimentSavesNothingOutsideItsFolder() {
        OpenLab lab;
        lab.view.openExperiment(test::scratchFile("theirs/e.toml",
                                                  "code = 'kernel void k(global int* a) {}'\n"
                                                  "[[buffer]]\nname = 'a'\nshape = 1\nsave = '../a.npy'\n"
                                                  "[[step]]\nglobal = 1\nargs = {a = 'a'}"));
        QVERIFY(lab.click("Run"));
        VERIFY_CONTAINS(lab.outcome(), "writes only below its own folder");
        QVERIFY(!QFile::exists(test::scratchPath("a.npy")));
    }

    void aSourceChangedElsewhereIsReloaded() {
        OpenLab lab;
        lab.view.openExperiment(test::scratchFile("outside.cl", "kernel void k(int before) {}"));
        QVERIFY(lab.settle());
        test::scratchFile("outside.cl", "kernel void k(int after) {}");
        QTRY_VERIFY_WITH_TIMEOUT(lab.view.findChild<QLineEdit*>("after"), patience);
    }

    void unsavedWorkComesBack() {
        {
            const OpenLab neverClosed;
            only<CodeEditor>(neverClosed.view).setText("kernel void half_writ");
        }
        const OpenLab lab;
        QVERIFY(lab.the<Banner>("draftOffer").isVisible());
        emit lab.the<Banner>("draftOffer").actionChosen();
        QCOMPARE(only<CodeEditor>(lab.view).text(), "kernel void half_writ");
    }
};

CLSCOPE_WINDOW_TEST(LabViewTest)
#include "lab_view_test.moc"
