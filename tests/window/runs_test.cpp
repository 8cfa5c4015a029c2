#include "core/base/files.h"
#include "core/base/installation.h"
#include "tests/support/project.h"
#include "tests/window/desktop.h"
#include "ui/source/code_editor.h"
#include "ui/state/page.h"
#include "ui/state/sessions.h"

#include <QAbstractButton>
#include <QDateTime>
#include <QDir>

using namespace clscope;
using namespace clscope::test;
using ui::Page;

/// Runs of one program in different modes, and the ways from one page to another.
class RunsTest : public QObject {
    Q_OBJECT

    static void tracePlainly(Desktop& app, const Project& project) {
        app.trace(QString("%1 %2/kernels/common.cl %2/kernels/scale.cl").arg(project.program, project.root));
        app.waitForEndOfTrace();
    }

    static void runAgain(Desktop& app, const QString& what) {
        app.click("Run again " + what);
        app.waitForEndOfTrace();
    }

    static QString shownRun(const Desktop& app) { return ui::titleOfRun(app.workspace.model().recording); }

    static void selectLaunch(Desktop& app) {
        app.workspace.navigation().select(app.workspace.model()[model::CommandId(0)].call);
        app.settle();
    }

private slots:
    void timesComeFromThePlainRunAndFindingsFromTheCheckedOne() {
        const Project project("two-modes", "1");
        Desktop app;
        tracePlainly(app, project);
        QVERIFY(!app.visibleText().contains("out-of-bounds") && !app.shows("Run again for plain times"));
        runAgain(app, "with kernel checks");
        QCOMPARE(app.workspace.sessions().groups().size(), 1U);
        QCOMPARE(app.workspace.navigation().page(), Page::Summary);
        QCOMPARE(shownRun(app), "Plain");
        QVERIFY(!app.shows("Run again with kernel checks"));
        VERIFY_CONTAINS(app.visibleText(), "scale.cl:3");

        app.clickLink("out-of-bounds");
        QCOMPARE(app.workspace.navigation().page(), Page::Findings);
        QCOMPARE(shownRun(app), "Checked");
        app.press({"Ctrl+3"});
        QCOMPARE(shownRun(app), "Plain");
        QCOMPARE(app.workspace.navigation().selectedCall(), app.workspace.model()[model::CommandId(0)].call);
        app.press({"Alt+Left"});
        QCOMPARE(shownRun(app), "Checked");
        QVERIFY(std::holds_alternative<ui::FindingId>(app.workspace.navigation().selection()));

        app.press({"Ctrl+3"});
        app.click("Checked run");
        app.press({"Ctrl+1"});
        QCOMPARE(shownRun(app), "Checked");
    }

    void aPageThatLacksSomethingGetsItWithOneButton() {
        const Project project("lacking");
        Desktop app;
        tracePlainly(app, project);
        selectLaunch(app);
        app.clickLink("Profile");
        runAgain(app, "with a profile");
        QCOMPARE(app.workspace.navigation().page(), Page::Profile);
        QCOMPARE(shownRun(app), "Plain");
        VERIFY_CONTAINS(app.visibleText(), "Line 3 of scale.cl");

        app.clickLink("Data");
        runAgain(app, "with the data");
        QCOMPARE(app.workspace.navigation().page(), Page::Data);
        QCOMPARE(shownRun(app), "Data");
        app.clickLink("Debug");
        QCOMPARE(app.workspace.navigation().page(), Page::Debugger);
        app.press({"F11"});
        const QString stepped = app.visibleText();
        app.press({"Ctrl+1"});
        QCOMPARE(shownRun(app), "Plain");
        app.press({"Ctrl+B"});
        QCOMPARE(app.visibleText(), stepped);
        app.clickLink("Host");
        VERIFY_CONTAINS(app.visibleText(),
                        QString("main.c:%1").arg(lineOf("tests/programs/joins_files.c", "// LAUNCH")));
    }

    void aKernelFromACachedBinaryShowsTheSourceOfAnotherRun() {
        const QString binaries = scratchPath("binaries");
        QVERIFY(QDir().mkpath(binaries));
        const QStringList command{
            "/usr/bin/python3", sourcePath("tests/programs/kernel_checks/kernel_habits.py"),
            "keyed_cache",      binaries,
            "driver",           "0"};
        QCOMPARE(run(command).status, 0);
        Desktop app;
        app.trace(command.join(' '));
        app.waitForEndOfTrace();
        selectLaunch(app);
        app.clickLink("Kernel source");
        VERIFY_CONTAINS(app.visibleText(), "put has no source");
        runAgain(app, "with a profile");
        QCOMPARE(shownRun(app), "Plain");
        VERIFY_CONTAINS(app.find<ui::CodeEditor>("Kernel source").text(), "kernel void put");
    }

    void aRunAfterAnEditStandsAlone() {
        const Project project("edited-between");
        Desktop app;
        tracePlainly(app, project);
        const QDateTime began = QDateTime::fromSecsSinceEpoch(app.workspace.model().recording.startedAt);
        QTRY_VERIFY(began.addMSecs(1100) < QDateTime::currentDateTime());
        project.write("kernels/scale.cl", QString(Project::kernel).replace("OFFSET", "1").toStdString());
        runAgain(app, "with kernel checks");
        QCOMPARE(app.workspace.sessions().groups().size(), 2U);
        VERIFY_CONTAINS(app.visibleText(), "scale.cl has changed since the other runs");
    }

    void runsAreSavedTogetherAndJoinWhenOpened() {
        const Project project("saved-together", "1");
        Desktop app;
        tracePlainly(app, project);
        runAgain(app, "with kernel checks");
        app.clickLink("out-of-bounds");
        app.answerNextDialog("Save");
        app.saveInNextDialog(project.root + "/run");
        app.press({"Ctrl+W"});
        QVERIFY(app.workspace.sessions().all().empty());

        app.window.openFiles({project.root + "/run.clscope", project.root + "/run-checked.clscope",
                              Project("stranger").session()});
        QTRY_VERIFY(!app.window.isBusy());
        QCOMPARE(app.workspace.sessions().groups().size(), 2U);
        QCOMPARE(app.workspace.sessions().groups().front().runs.size(), 2U);
    }

    void aSavedRunBringsItsOtherRunsAndNoStrangers() {
        const Project project("brings-others", "1");
        QVERIFY(QFile::copy(project.session(), project.root + "/run.clscope"));
        QVERIFY(QFile::copy(project.session({"--check-kernels"}), project.root + "/run-checked.clscope"));
        QVERIFY(QFile::copy(Project("other").session(), project.root + "/run-data.clscope"));
        Desktop app(project.root + "/run.clscope");
        QTRY_VERIFY(!app.window.isBusy());
        app.settle();
        QCOMPARE(app.workspace.sessions().all().size(), 2U);
        QCOMPARE(shownRun(app), "Plain");
        VERIFY_CONTAINS(app.visibleText(), "scale.cl:3");
        VERIFY_CONTAINS(app.visibleText(), "same program and build: run-data.clscope");
        app.window.openFiles({project.root + "/run.clscope"});
        QTRY_VERIFY(!app.window.isBusy());
        QCOMPARE(app.workspace.sessions().groups().size(), 1U);
    }

    void aFileDoesNotJoinATraceWhoseEnvironmentMayDiffer() {
        const Project project("unknown-environment");
        Desktop app;
        tracePlainly(app, project);
        runAgain(app, "with a profile");
        app.saveInNextDialog(project.root + "/run");
        app.press({"Ctrl+S"});
        QTRY_VERIFY(!app.workspace.runs().runs.back()->isUnsaved());
        app.press({"Ctrl+R"});
        app.waitForEndOfTrace();
        app.window.openFiles({project.root + "/run-profile.clscope"});
        QTRY_VERIFY(!app.window.isBusy());
        QCOMPARE(app.workspace.sessions().groups().size(), 3U);
    }

    void theHtmlReportHasTheFindingsAndNotesOfEveryRun() {
        const Project project("reported-together", "1");
        Desktop app;
        tracePlainly(app, project);
        runAgain(app, "with kernel checks");
        runAgain(app, "with a profile");
        app.clickLink("out-of-bounds");
        app.workspace.session().setNotes({{{}, "Seen <b>twice</b>"}});
        const QString report = scratchPath("together.html");
        app.pickInNextDialog(report);
        app.chooseInMenu({"File", "Export", "HTML"});
        const QString html = QString::fromStdString(readFile(report.toStdString(), 1 << 30));
        VERIFY_CONTAINS(html, "error: out-of-bounds");
        VERIFY_CONTAINS(html, "Seen &lt;b&gt;twice");
        VERIFY_CONTAINS(html, "Profile of k,");
        QVERIFY(!html.contains("Run time, instrumented"));
    }

    void oneButtonFindsTheLineThatMadeNan() {
        Desktop app;
        app.trace(QString::fromStdString(installation::examplePrograms() / "nan"));
        app.waitForEndOfTrace();
        runAgain(app, "with the data");
        app.clickLink("non-finite");
        runAgain(app, "to find the line");
        const std::vector<ui::FindingInRun> all = app.workspace.runs().findings();
        QCOMPARE(std::ranges::count(all, findings::Rule::NonFinite,
                                    [](const ui::FindingInRun& one) { return one.finding->rule; }),
                 1);
        QVERIFY(all.front().finding->kernelSite);
        QVERIFY(!app.shows("Run again to find the line"));
    }

    void theLabHasOneStop() {
        Desktop app;
        app.press({"Ctrl+L"});
        QCOMPARE(std::ranges::count_if(app.window.findChildren<QAbstractButton*>(),
                                       [](const QAbstractButton* button) {
                                           return button->isVisible() && button->text().startsWith("Stop");
                                       }),
                 1);
    }

    void wordsBeforeTheProgramSetItsEnvironment() {
        Desktop app;
        app.trace("GREETING='good day' printenv GREETING");
        app.waitForEndOfTrace();
        QTRY_VERIFY(app.workspace.session().attachments().output.text().starts_with("good day"));
        QCOMPARE(app.workspace.model().recording.command.front(), "printenv");
        VERIFY_CONTAINS(app.workspace.session().title(), "GREETING=good day");
        app.trace("sh -c 'echo now ${GREETING-none}'");
        app.waitForEndOfTrace();
        QTRY_VERIFY(app.workspace.session().attachments().output.text().starts_with("now none"));
        VERIFY_CONTAINS(record({"GREETING=a=b", "printenv", "GREETING"}).out, "a=b");
    }
};

CLSCOPE_WINDOW_TEST(RunsTest)
#include "runs_test.moc"
