#include "core/model/describe.h"
#include "core/model/loader.h"
#include "core/twin/source_files.h"
#include "tests/debug/asking.h"
#include "tests/support/project.h"

using namespace clscope;
using namespace clscope::test;

/// A program that was read from files goes by their names and lines, also where the files are gone.
class KernelFilesTest : public QObject {
    Q_OBJECT

    static std::string nameOfProgram(const QString& session) {
        const model::Model model = model::load(session.toStdString());
        for (const model::ObjectId id : model.objects.ids())
            if (model[id].kind == api::ObjectKind::Program)
                return nameOf(model, id);
        return {};
    }

private slots:
    void aPlainRecordingKeepsTheNames() {
        const Project project("plain");
        const QString session = project.session();
        project.remove();
        QCOMPARE(nameOfProgram(session), "program 1 (common.cl, scale.cl)");
    }

    void aBuildErrorHasTheFilesLine() {
        const Project project("broken", "missing");
        const QString session = project.session();
        project.remove();
        const QString report = runClscope({"report", session}).out;
        VERIFY_CONTAINS(report, "at line 3 of scale.cl");
        VERIFY_CONTAINS(report, "    3 |     a[get_global_id(0) + missing]");
    }

    void aFaultAndAProfileHaveTheFilesLine() {
        const Project project("overrun", "1");
        const QString checked = project.session({"--check-kernels"});
        VERIFY_CONTAINS(runClscope({"report", checked}).out, "kernels/scale.cl:3: error: ");
        const Project correct("profiled");
        const model::Model model = model::load(correct.session({"--profile-kernels"}).toStdString());
        QVERIFY(std::ranges::any_of(model.countedLaunches.at(0).lines, [](const twin::LineCounts& counts) {
            return counts.line.file.ends_with("/common.cl") && counts.line.number == 2;
        }));
    }

    void theDebuggerNeedsNoFiles() {
        const Project project("debugged");
        const QString session = project.session({"--contents"});
        project.remove();
        VERIFY_FIELDS(answerTo({"explain", session, "--buffer", "1", "--element", "5"}),
                      {{"file", project.root.toStdString() + "/kernels/scale.cl"}, {"line", 3}});
    }

    void theLongerOfTwoFilesThatFitCounts() {
        const std::string helper = "int f() { return 1; }\n", whole = helper + "kernel void k() {}\n";
        const std::vector<twin::SourceFile> files =
            twin::filesIn("\n" + whole + "// suffix", {scratchFile("helper.cl", helper).toStdString(),
                                                       scratchFile("whole.cl", whole).toStdString()});
        QCOMPARE(files.size(), 1);
        QVERIFY(files[0].path.ends_with("whole.cl"));
        QCOMPARE(textOf(files[0], "\n" + whole + "// suffix"), whole);
    }
};

CLSCOPE_TEST(KernelFilesTest)
#include "kernel_files_test.moc"
