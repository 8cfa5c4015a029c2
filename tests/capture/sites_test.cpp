#include "core/findings/finding.h"
#include "tests/capture/traced.h"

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
        QCOMPARE(found[0].caller.value().line, lineOf("tests/programs/capture/helpers.cpp", "FIRST LEAK"));
        QCOMPARE(found[1].caller.value().line, lineOf("tests/programs/capture/helpers.cpp", "SECOND LEAK"));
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
