#include "tests/support/project.h"
#include "tests/window/desktop.h"
#include "ui/source/code_editor.h"

#include <QComboBox>

using namespace clscope;
using namespace clscope::test;

/// How the inspector and the Source pane name and show files.
class SourceTest : public QObject {
    Q_OBJECT

    /// What the window says with the launch in the inspector and its line in the Source pane.
    static QString textAtLaunch(const QString& session) {
        Desktop app(session);
        app.workspace.navigation().select(app.workspace.model()[model::CommandId(0)].call);
        app.settle();
        app.clickLink(QString("main.c:%1").arg(lineOf("tests/programs/joins_files.c", "// LAUNCH")));
        return app.visibleText();
    }

    static void setAge(const QString& file, std::chrono::hours age) {
        std::filesystem::last_write_time(file.toStdString(), std::chrono::file_clock::now() - age);
    }

    static ui::CodeEditor& showProgram(Desktop& app, int line) {
        const model::Model& model = app.workspace.model();
        emit app.workspace.programRequested(model[model[model::LaunchId(0)].kernelObject].parent, line);
        app.settle();
        return static_cast<ui::CodeEditor&>(app.find<QsciScintilla>("Source"));
    }

    static QList<int> dimmedIn(const ui::CodeEditor& code) {
        QList<int> lines;
        for (int line = 1; line < code.lines(); ++line)
            if (code.isDimmed(line))
                lines << line;
        return lines;
    }

private slots:
    void anEditIsToldByTheTextAndNotByTheTime() {
        const Project project("edited");
        const QString session = project.session();
        const std::string text = readFile(project.host.toStdString(), 1 << 20);
        project.write("src/main.c", QString::fromStdString(text).replace("\n", "\r\n").toStdString());
        setAge(project.host, std::chrono::hours(-1));
        QVERIFY(!textAtLaunch(session).contains("may be the wrong one"));

        project.write("src/main.c", "// One more line.\n" + text);
        setAge(project.host, std::chrono::hours(1));
        QCOMPARE(textAtLaunch(session).count("main.c has changed since this run"), 2);
    }

    void anEditBetweenBuildAndRunIsTold() {
        const Project project("not-rebuilt");
        setAge(project.program, std::chrono::hours(1));
        QCOMPARE(textAtLaunch(project.session()).count("main.c was saved after the program was built"), 2);
    }

    void aProgramIsShownAsItsFiles() {
        const Project project("joined");
        Desktop app(project.session());
        project.remove();
        const ui::CodeEditor& code = showProgram(app, 2 + 3 + 3);
        VERIFY_CONTAINS(app.visibleText(), "scale.cl:3");
        QCOMPARE(code.text(), QString(Project::kernel).replace("OFFSET", "0"));
        QVERIFY(code.markersAtLine(2) != 0);

        auto& files = app.find<QComboBox>("File");
        QTest::keyClick(&files, Qt::Key_Home);
        QCOMPARE(code.text(), Project::common);
        QTest::keyClick(&files, Qt::Key_End);
        app.settle();
        QVERIFY(code.text().startsWith("#define FAST"));
        QCOMPARE(dimmedIn(code), QList{2 + 3 + 5});
    }

    void onlyBranchesThatAreKnownToBeDeadAreDimmed() {
        const Project project("branches");
        {
            Desktop plain(project.session());
            QCOMPARE(dimmedIn(showProgram(plain, 0)), QList{5});
        }
        // Here the device was asked for its macros.
        Desktop app(project.session({"--contents"}));
        QCOMPARE(dimmedIn(showProgram(app, 0)), (QList{5, 8}));
    }
};

CLSCOPE_WINDOW_TEST(SourceTest)
#include "source_test.moc"
