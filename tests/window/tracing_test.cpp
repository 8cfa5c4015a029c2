#include "core/base/files.h"
#include "tests/window/desktop.h"
#include "ui/state/page.h"
#include "ui/state/sessions.h"
#include "ui/trace/trace_request.h"
#include "ui/widgets/wording.h"
#include "ui/window/stop_signals.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QScopeGuard>
#include <QTabBar>

#include <QSettings>
#include <csignal>
#include <set>

using namespace clscope;
using namespace clscope::test;
using ui::Page;

/// Running programs from the window, and keeping what they leave.
class TracingTest : public QObject {
    Q_OBJECT

    static QString command(const QString& program, const QString& arguments = {}) {
        return ui::shellWords({programPath(program)}) + ' ' + arguments;
    }

    /// Plays the app that gets the signal. Its traced program writes its process id to `note`.
    static void traceUntilSignalled(const QString& note) {
        qputenv("XDG_DATA_HOME", QFileInfo(note).path().toUtf8());
        Desktop app;
        ui::quitOnSignals(app.workspace.sessions());
        app.inNextDialog([&](QDialog& dialog) {
            app.type("Program", "sh", &dialog);
            app.type("Arguments",
                     ui::shellWords({"-c",
                                     R"("$1" launch 10; echo $$ >"$0.new"; mv "$0.new" "$0"; exec sleep 100)",
                                     note, programPath("storm")}),
                     &dialog);
            app.click("Trace", &dialog);
        });
        QTimer::singleShot(0, &app.window, [&] { app.click("Trace a program"); });
        QApplication::exec();
    }

private slots:
    void clpeakStreamsInAndReopensTheSame() {
        Desktop app;
        std::set<std::size_t> sizesSeenLive;
        connect(&app.workspace, &ui::Workspace::changed, this, [&] {
            if (app.workspace.session().isLive())
                sizesSeenLive.insert(app.workspace.model().commands.size());
        });
        app.inNextDialog([&](QDialog& dialog) {
            app.type("Program", "clpeak", &dialog);
            app.type("Arguments", "-p 0 -d 0 --kernel-latency", &dialog);
            app.click("Trace", &dialog);
        });
        app.click("Trace a program");
        QCOMPARE(app.workspace.navigation().page(), Page::Timeline);
        app.waitForEndOfTrace();
        QVERIFY(
            std::ranges::any_of(sizesSeenLive, [](std::size_t size) { return size > 0 && size < 20'002; }));
        QCOMPARE(app.workspace.navigation().page(), Page::Summary);
        QCOMPARE(app.find<QLabel>("Kernel launches").text(), "20,002");
        QTRY_VERIFY(app.find<QPlainTextEdit>("Output").toPlainText().contains("Kernel launch latency"));
        VERIFY_CONTAINS(app.window.windowTitle(), "unsaved");

        const QString saved = scratchPath("clpeak.clscope");
        app.saveInNextDialog(saved.chopped(qstrlen(".clscope")));
        app.press({"Ctrl+S"});
        QVERIFY(app.window.windowTitle().startsWith("clpeak.clscope"));
        QCOMPARE(QFile::permissions(saved) & (QFile::ReadGroup | QFile::ReadOther), QFile::Permissions());
        app.press({"Ctrl+J"});
        const QString summary = app.visibleText().remove("Wrote clpeak.clscope");

        app.press({"Ctrl+W"});
        QCOMPARE(app.workspace.navigation().page(), Page::Start);
        app.click("clpeak.clscope");
        QCOMPARE(app.workspace.session().kind(), ui::SessionKind::File);
        QCOMPARE(app.visibleText().remove("Wrote clpeak.clscope"), summary);
    }

    void aHangIsShownAndCanBeStopped() {
        Desktop app;
        app.trace(mistakeProgram("user_event_never_completed"));
        QTRY_VERIFY_WITH_TIMEOUT(
            app.visibleText().contains(QRegularExpression("Blocked for [0-9]+ s in clFinish")), 60'000);
        app.click("Show the call");
        QCOMPARE(app.workspace.navigation().page(), Page::Calls);
        QTRY_VERIFY(app.visibleText().contains("Has not returned"));

        app.click("Stop");
        app.waitForEndOfTrace();
        QVERIFY(!app.visibleText().contains("Blocked for"));
        QCOMPARE(app.workspace.navigation().page(), Page::Calls);
        QCOMPARE(app.workspace.session().findings().at(0).rule, findings::Rule::Blocked);
    }

    void aRecordingCanBePausedAndResumed() {
        Desktop app;
        app.trace(programPath("storm") + " steady 100000000");
        QTRY_VERIFY_WITH_TIMEOUT(!app.workspace.model().commands.empty(), 60'000);
        app.click("Pause");
        QTRY_VERIFY_WITH_TIMEOUT(app.visibleText().contains("Paused"), 60'000);
        const std::size_t before = app.workspace.model().commands.size();
        app.click("Resume");
        QTRY_VERIFY_WITH_TIMEOUT(app.workspace.model().commands.size() > before + 100, 60'000);
        app.click("Stop");
        app.waitForEndOfTrace();
        QCOMPARE(app.workspace.model().skips.size(), 1U);
    }

    void theProgramEndsWithTheAppAndItsTraceComesBack_data() {
        QTest::addColumn<int>("signal");
        QTest::newRow("terminate") << SIGTERM;
        QTest::newRow("hang up") << SIGHUP;
        QTest::newRow("kill") << SIGKILL;
    }

    void theProgramEndsWithTheAppAndItsTraceComesBack() {
        if (const QString note = qEnvironmentVariable("CLSCOPE_TEST_NOTE"); !note.isEmpty()) {
            traceUntilSignalled(note);
            return ui::passOnSignal();
        }
        QFETCH(const int, signal);
        const QDir temporary(scratchPath(QTest::currentDataTag()));
        QVERIFY(temporary.mkpath("."));
        QFile note(temporary.filePath("program"));
        QProcess app;
        app.start("env", {"--default-signal", "TMPDIR=" + temporary.path(),
                          "CLSCOPE_TEST_NOTE=" + note.fileName(), QApplication::applicationFilePath(),
                          "tracing", "theProgramEndsWithTheAppAndItsTraceComesBack:kill"});
        QTRY_VERIFY_WITH_TIMEOUT(note.exists(), 60'000);
        QVERIFY(note.open(QFile::ReadOnly));
        const QString program = "/proc/" + note.readAll().trimmed();
        QVERIFY(QFile::exists(program));

        kill(static_cast<pid_t>(app.processId()), signal);
        QVERIFY(app.waitForFinished());
        QCOMPARE(app.exitStatus(), QProcess::CrashExit);
        QTRY_VERIFY_WITH_TIMEOUT(!QFile::exists(program), 30'000);

        const QByteArray usualData = qgetenv("XDG_DATA_HOME");
        const auto restore = qScopeGuard([&] { qputenv("XDG_DATA_HOME", usualData); });
        qputenv("XDG_DATA_HOME", temporary.path().toUtf8());
        {
            Desktop next;
            VERIFY_CONTAINS(next.visibleText(), "1 unsaved trace");
            next.click("Recover");
            next.waitForEndOfTrace();
            QVERIFY(next.workspace.session().isUnsaved());
            VERIFY_CONTAINS(next.visibleText(), "storm");
            QVERIFY(next.workspace.model().commands.size() >= 10 && !next.workspace.model().truncated);
        }
        QVERIFY(QDir(temporary.filePath("clscope/traces")).isEmpty());
    }

    void runsStayOpenAndAnyTwoCompare() {
        Desktop app;
        app.trace(command("storm", "launch 10"));
        app.waitForEndOfTrace();
        app.workspace.navigation().select(model::CallId(3));
        app.trace(command("storm", "launch 20"));
        app.waitForEndOfTrace();
        QVERIFY(!app.workspace.navigation().selectedCall());
        app.press({"Ctrl+R"});
        app.waitForEndOfTrace();
        auto& tabs = app.find<QTabBar>("Sessions");
        QCOMPARE(tabs.count(), 3);
        QCOMPARE(tabs.tabText(tabs.currentIndex()), "storm, run 3");

        app.click("Compare");
        QCOMPARE(app.cell("Kernel changes", 0, "Launches"), "22");
        QTest::keyClick(&app.find("Baseline"), Qt::Key_Up);
        app.settle();
        QCOMPARE(app.cell("Kernel changes", 0, "Launches"), "12 → 22");

        QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(0).center());
        QCOMPARE(app.workspace.navigation().selectedCall(), model::CallId(3));
        app.press({"Ctrl+R"}); // It repeats the run that is shown, not the latest.
        app.waitForEndOfTrace();
        QCOMPARE(app.workspace.navigation().page(), Page::Compare);
        QCOMPARE(app.cell("Kernel changes", 0, "Launches"), "12");
    }

    void anUnsavedTraceIsNotLostUnasked() {
        Desktop app;
        app.trace(command("storm", "args 10"));
        app.waitForEndOfTrace();
        app.press({"Ctrl+R"});
        app.waitForEndOfTrace();
        const QString second = app.workspace.session().file();
        const std::string contents = readFile(second.toStdString(), 1 << 20);

        app.answerNextDialog("Cancel");
        QVERIFY(!app.window.close());
        app.answerNextDialog("Cancel");
        app.press({"Ctrl+W"});
        QCOMPARE(app.workspace.session().file(), second);

        const QString saved = scratchPath("kept.clscope");
        app.answerNextDialog("Save");
        app.saveInNextDialog(saved);
        app.press({"Ctrl+W"});
        QCOMPARE(app.workspace.session().title(), "storm, run 1");
        QCOMPARE(readFile(saved.toStdString(), 1 << 20), contents);
        QVERIFY(!QFile::exists(second));

        app.answerNextDialog("Don't save");
        QVERIFY(app.window.close());
        QVERIFY(!app.awaitsDialog());
    }

    void aSessionThatIsStillBeingRecordedIsFollowed() {
        const QString file = scratchPath("outside.clscope");
        QProcess recorder;
        recorder.start(clscopePath(),
                       {"record", "-o", file, "--quiet", "--", programPath("storm"), "steady", "1000000"});
        const auto stop = qScopeGuard([&] {
            recorder.terminate();
            recorder.waitForFinished();
        });
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(file), 60'000);
        Desktop app;
        app.window.openFile(file);
        QTRY_VERIFY_WITH_TIMEOUT(app.workspace.session().isLive(), 60'000);
        const std::size_t seen = app.workspace.model().commands.size();
        QTRY_VERIFY_WITH_TIMEOUT(app.workspace.model().commands.size() > seen, 60'000);
        QVERIFY(!app.find<QAbstractButton>("Stop").isEnabled());

        recorder.terminate();
        app.waitForEndOfTrace();
        QVERIFY(app.workspace.model().ending && !app.workspace.model().truncated);
    }

    void theDevicesPageLeadsToATraceAsAnotherDevice() {
        Desktop app;
        app.workspace.navigation().showPage(ui::Page::Devices);
        app.inNextDialog([&](QDialog& dialog) {
            VERIFY_CONTAINS(app.find<QComboBox>("Limits of", &dialog).currentText(), "modest GPU");
            app.type("Program", programPath("other_device"), &dialog);
            app.type("Arguments", "faulty a_wide_group", &dialog);
            app.click("Trace", &dialog);
        });
        app.click("Trace as a modest GPU…");
        app.waitForEndOfTrace();
        QTRY_VERIFY(app.visibleText().contains("On device 'modest'"));
        QSettings().remove("traces");
    }

    void theDialogsChoicesReachTheProgramAndAreRemembered() {
        const QString folder = scratchPath("a folder");
        QVERIFY(QDir().mkpath(folder));
        const QString arguments = "-c 'echo \"$GREETING in $(pwd)\"'";
        {
            Desktop app;
            app.inNextDialog([&](QDialog& dialog) {
                app.type("Program", "no-such-program", &dialog);
                app.click("Trace", &dialog);
                VERIFY_CONTAINS(app.find<QLabel>("Problem", &dialog).text(),
                                "no no-such-program on the PATH");
                app.type("Program", "sh", &dialog);
                app.type("Arguments", arguments, &dialog);
                app.type("Folder", folder, &dialog);
                QTest::keyClick(&app.find("Find mistakes", &dialog), Qt::Key_Space);
                QTest::keyClick(&app.find("More options", &dialog), Qt::Key_Space);
                app.type("Environment", "GREETING=<b>a=b", &dialog);
                app.type("Size limit", "plenty", &dialog);
                app.click("Trace", &dialog);
                VERIFY_CONTAINS(app.find<QLabel>("Problem", &dialog).text(), "plenty");
                app.find<QLineEdit>("Size limit", &dialog).clear();
                app.click("Trace", &dialog);
            });
            app.press({"Ctrl+T"});
            app.waitForEndOfTrace();
            QTRY_COMPARE(app.find<QPlainTextEdit>("Output").toPlainText(), "<b>a=b in " + folder + '\n');
            QVERIFY(app.workspace.model().recording.checkKernels);
            VERIFY_CONTAINS(app.visibleText(), "Nothing was captured");
        }
        Desktop app({}, true);
        QStringList remembered;
        app.inNextDialog([&](QDialog& dialog) {
            remembered = {app.find<QComboBox>("Program", &dialog).currentText(),
                          app.find<QLineEdit>("Arguments", &dialog).text(),
                          app.find<QLineEdit>("Folder", &dialog).text()};
            app.click("Cancel", &dialog);
        });
        app.press({"Ctrl+T"});
        QCOMPARE(remembered, QStringList({"sh", arguments, folder}));
    }

    void aFloodOfOutputKeepsItsEnd() {
        Desktop app;
        app.trace("seq 2000000");
        app.waitForEndOfTrace();
        auto& output = app.find<QPlainTextEdit>("Output");
        QTRY_VERIFY(output.toPlainText().endsWith("\n1999999\n2000000\n"));
        QVERIFY(output.blockCount() <= 20'000);
    }

    void aProgramThatCannotStartGivesABanner() {
        const QString script = scratchPath("lost-interpreter");
        writeFile(script.toStdString(), "#!/no/such/interpreter\n");
        QFile::setPermissions(script, QFile::ReadOwner | QFile::ExeOwner);
        Desktop app;
        app.trace(script);
        app.waitForEndOfTrace();
        VERIFY_CONTAINS(app.visibleText(), "The trace could not start");
        QCOMPARE(app.workspace.navigation().page(), Page::Start);
    }

    void aLaunchGoesFromATraceToTheLab() {
        Desktop app(record({programPath("storm"), "launch", "5"}).session);
        app.click("Kernels");
        app.clickCell("Launches", 1, "Enqueued");
        QString option;
        app.inNextDialog([&](QDialog& dialog) {
            option = app.find<QLineEdit>("Capture launch", &dialog).text();
            app.click("Trace", &dialog);
        });
        app.clickLink("lab");
        QCOMPARE(option, "scale:2");
        app.waitForEndOfTrace();
        const model::Model& model = app.workspace.model();
        QCOMPARE(model.capturedLaunches.at(0).command, model::CommandId(1));
        QCOMPARE(app.workspace.navigation().page(), Page::Lab);
        QTRY_VERIFY(app.visibleText().contains("scale"));

        app.click("Run");
        QTRY_COMPARE(app.workspace.session().kind(), ui::SessionKind::Lab);
        QVERIFY(app.workspace.sessions().all().at(1)->isUnsaved());
        app.click("Run again");
        app.waitForEndOfTrace();
        QCOMPARE(app.workspace.model().commands.size(), 7);
        QVERIFY(app.workspace.model().capturedLaunches.empty());
    }

    void anExampleRunsFromTheStartPage() {
        Desktop app;
        app.click("Vector add");
        QCOMPARE(app.workspace.navigation().page(), Page::Lab);
        QTRY_VERIFY_WITH_TIMEOUT(!app.workspace.model().launches.empty(), 60'000);
        app.click("Objects");
        QTRY_VERIFY(app.rowCount("Objects") >= 3);
    }

    void wordsSplitAsAShellSplitsThem() {
        QCOMPARE(
            ui::splitWords("  a 'b c' \"d \\\"e\\\" \\n\" f\\ g '' h'i'\"j\" $HOME ~/x"),
            QStringList({"a", "b c", "d \"e\" \\n", "f g", "", "hij", "$HOME", QDir::homePath() + "/x"}));
        const QStringList awkward{"it's", "", "a  b", "\"", "\\", "~/x", "*", "ü"};
        QCOMPARE(ui::splitWords(ui::shellWords(awkward)), awkward);
    }
};

CLSCOPE_WINDOW_TEST(TracingTest)
#include "tracing_test.moc"
