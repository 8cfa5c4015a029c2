#include "core/findings/finding.h"
#include "tests/capture/traced.h"
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace clscope;
using namespace clscope::test;
using findings::Finding;
using findings::Severity;

/// A finding points at the user's own line, and is one that the user can act on.
class SitesTest : public QObject {
    Q_OBJECT
    const QString m_script = "tests/programs/capture/library_user.py";

private slots:
    void whatALibraryKeepsIsOneNote() {
        const Traced run(libraryUser("nothing"));
        const std::vector<Finding> found = findings::analyze(run.model).findings;
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].severity, Severity::Note);
        VERIFY_CONTAINS(found[0].message, "liblocked_library kept 2 objects");
        QCOMPARE(run.lineOf(found[0].call), lineOf(m_script, "STARTS"));
    }

    void whatPilesUpInALibraryIsAWarningAtTheScriptsLine() {
        const Traced run(libraryUser("generated"));
        const Finding leak = findings::analyze(run.model).findings.at(0);
        QCOMPARE(leak.severity, Severity::Warning);
        QCOMPARE(leak.count, 100U);
        QCOMPARE(run.lineOf(leak.call), lineOf(m_script, "GENERATES"));
        QCOMPARE(libraryOf(run.model, leak.call), "liblocked_library");
    }

    void codeThatIsFreedDoesNotLendItsNameToTheNext() {
        const Traced run(libraryUser("generated"));
        int number = 0;
        for (const model::CallId id : run.model.calls.ids()) {
            if (run.model[id].function != api::Function::clCreateBuffer)
                continue;
            const std::vector<model::Frame>& frames = run.model[run.model[id].stack].frames;
            const auto frame = std::ranges::find(frames, session::Language::Python, &model::Frame::language);
            QCOMPARE(frame->function, "größe" + std::to_string(number++));
        }
        QCOMPARE(number, 100);
    }

    void inlinedCodeWithSplitDebugInformation() {
        const Traced run({programPath("inlined")});
        QCOMPARE(run.lineOf(run.first(api::Function::clEnqueueWriteBuffer)),
                 lineOf("tests/programs/capture/inlined.cpp", "FAILS"));
    }

    void twoKernelsOnOneLineAreTwoFindings() {
        const Traced run({programPath("helpers"), "two-overruns"}, {"--sanitize"});
        const std::vector<Finding> found = findings::analyze(run.model).findings;
        QCOMPARE(found.size(), 2U);
        VERIFY_CONTAINS(found[0].message, "'first'");
        VERIFY_CONTAINS(found[1].message, "'second'");
    }

    void leaksThroughOneHelperAreToldApartByTheirCallers() {
        const Traced run({programPath("helpers"), "two-leaks"});
        const std::vector<Finding> found = findings::analyze(run.model).findings;
        QCOMPARE(found.size(), 2U);
        QCOMPARE(run.lineOf(found[0].call), lineOf("tests/programs/capture/helpers.cpp", "FIRST LEAK"));
        QCOMPARE(run.lineOf(found[1].call), lineOf("tests/programs/capture/helpers.cpp", "SECOND LEAK"));
    }

    void aWrapperYieldsToItsCaller_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QStringList>("command");
        QTest::addColumn<QStringList>("vias");
        const QString script = "tests/programs/capture/wrappers.py";
        QTest::newRow("C++") << "tests/programs/capture/wrappers.cpp" << QStringList{programPath("wrappers")}
                             << QStringList{"goOverAll()", "goOverAll()", ""};
        QTest::newRow("Python") << script << QStringList{"/usr/bin/python3", sourcePath(script)}
                                << QStringList{"go()", "go()", "PyOpenCL"};
    }

    void aWrapperYieldsToItsCaller() {
        QFETCH(QString, file);
        QFETCH(QStringList, command);
        QFETCH(QStringList, vias);
        const Traced run(command);
        for (int index = 0; const QString kernel : {"first", "second", "third"}) {
            const model::CallId launch = run.model[model::CommandId(index)].call;
            QCOMPARE(run.lineOf(launch), lineOf(file, "SITE " + kernel));
            QCOMPARE(viaOf(run.model, launch), vias[index++].toStdString());
        }
    }

    void aFindingInAWrapperHasBothLines() {
        const QString file = "tests/programs/capture/wrappers.cpp";
        const Traced run({programPath("wrappers")});
        QCOMPARE(run.lineOf(run.model[run.ofSize(64)].createdBy), lineOf(file, "CREATES"));
        QCOMPARE(run.lineOf(run.first(api::Function::clWaitForEvents)), lineOf(file, "WAITS"));
        const QString report = runClscope({"report", run.session}).out;
        VERIFY_CONTAINS(report, QString("wrappers.cpp:%1: error").arg(lineOf(file, "FAILS")));
        VERIFY_CONTAINS(report, QString("via fetch() (wrappers.cpp:%1)").arg(lineOf(file, "INSIDE")));
        const QJsonValue site = QJsonDocument::fromJson(
            runClscope({"report", run.session, "--json"}).out.toUtf8())["findings"][0]["site"];
        QCOMPARE(site["line"].toInt(), lineOf(file, "INSIDE"));
        QCOMPARE(site["wrapper_called_at"]["line"].toInt(), lineOf(file, "FAILS"));
    }

    void anUncaughtExceptionLeavesNoLeaks() {
        const Traced run({programPath("helpers"), "leak-and-throw"});
        const findings::Analysis analysis = findings::analyze(run.model);
        QCOMPARE(analysis.findings.size(), 1U);
        QCOMPARE(analysis.findings[0].rule, findings::Rule::Crash);
        QCOMPARE(analysis.coverage.gaps.at(0).kind, "unfinished-process");
    }
};

CLSCOPE_TEST(SitesTest)
#include "sites_test.moc"
