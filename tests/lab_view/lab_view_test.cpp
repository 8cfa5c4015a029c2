#include "core/base/installation.h"
#include "core/lab/experiment/file.h"
#include "tests/lab/scratch.h"
#include "tests/support/test.h"
#include "ui/source/code_editor.h"
#include "ui/state/sessions.h"
#include "ui/state/workspace.h"
#include "ui/views/devices/devices_view.h"
#include "ui/views/lab/lab_view.h"
#include "ui/views/lab/viewer/buffer_viewer.h"
#include "ui/views/lab/viewer/value_grid.h"
#include "ui/widgets/panels.h"

#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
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
        for (QToolButton* button : view.findChildren<QToolButton*>())
            if (button->text() == name || button->objectName() == name)
                QTest::mouseClick(button, Qt::LeftButton);
        QCoreApplication::processEvents();
        return settle();
    }
    bool open(const char* example) {
        view.openExperiment((installation::examples() / example / "experiment.toml").c_str());
        return settle();
    }
    QString log() const { return the<QPlainTextEdit>("log").toPlainText(); }
    QString refsAndState(int row) const {
        const QTreeWidgetItem* item = the<QTreeWidget>("buffers").topLevelItem(row);
        return item->text(3) + ' ' + item->text(4);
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
        auto& viewer = only<BufferViewer>(lab.view);
        QTRY_VERIFY(viewer.isReady());
        const QImage shown = viewer.grab().toImage();
        const QColor sun = shown.pixelColor(shown.width() * 5 / 8, shown.height() * 45 / 100);
        QVERIFY2(sun.red() > 240 && sun.blue() < 130, qPrintable(sun.name()));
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

        chooseFile(test::scratchPath("in.npy"));
        QVERIFY(lab.click("in file"));
        QVERIFY(lab.settle());
        QCOMPARE(lab.the<QLineEdit>("Global size").text(), "1500");
        lab.view.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&lab.view));
        QTest::keyClick(&code, Qt::Key_Return, Qt::ControlModifier);
        QVERIFY(lab.settle());
        QTRY_VERIFY(lab.the<QPushButton>("viewerJump").isEnabled());
        QTest::mouseClick(&lab.the<QPushButton>("viewerJump"), Qt::LeftButton);
        VERIFY_CONTAINS(only<ValueGrid>(lab.view).textAt(*only<ValueGrid>(lab.view).current()), "nan");

        chooseFile(test::scratchPath("out.npy"));
        QVERIFY(lab.click("Save…"));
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
        QVERIFY(lab.open("lesson-1-retain-release"));
        for (const char* expected : {"2 held", "1 held", "1 held", "1 held", "0 lingering", "0 destroyed"}) {
            QVERIFY(lab.click("Step"));
            QCOMPARE(lab.refsAndState(0), expected);
        }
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

    void aSweepFillsItsTable() {
        OpenLab lab;
        QVERIFY(lab.open("4-reduction") && lab.click("Sweep"));
        QCOMPARE(lab.the<QTreeWidget>("variants").topLevelItemCount(), 5);
        QCOMPARE(lab.the<QTreeWidget>("variants").topLevelItem(4)->text(5), "same");
    }

    void aCapturedLaunchOpensAndIsSavedWithItsData() {
        test::scratchFile("include/gain.h", "#define GAIN BASE\n");
        const test::Recorded recorded =
            test::record({test::programPath("launch_to_capture"), test::scratchPath("include")},
                         {"--capture-launch", "mix_all"});
        OpenLab lab;
        lab.workspace.sessions().open(recorded.session);
        QTRY_COMPARE(lab.workspace.session().kind(), SessionKind::File);
        lab.view.openCapturedLaunch();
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
        QVERIFY(only<Banner>(lab.view).isVisible());
        emit only<Banner>(lab.view).actionChosen();
        QCOMPARE(only<CodeEditor>(lab.view).text(), "kernel void half_writ");
    }
};

CLSCOPE_WINDOW_TEST(LabViewTest)
#include "lab_view_test.moc"
