#include "core/base/files.h"
#include "core/model/kept_launches.h"
#include "tests/capture/traced.h"

using namespace clscope;
using namespace clscope::test;

class SanitizerTest : public QObject {
    Q_OBJECT
    static Traced sanitized(const QString& scene) {
        return Traced({programPath("guarded"), scene}, {"--sanitize"});
    }

private slots:
    void measuresOverruns() {
        const Traced run = sanitized("overruns");
        QCOMPARE(run.status, 0);
        QStringList found;
        for (const model::Violation& violation : run.model.violations)
            found << QString("launch %1, argument %2: -%3 +%4")
                         .arg(violation.command.index())
                         .arg(violation.kernelArgument)
                         .arg(violation.bytesBefore)
                         .arg(violation.bytesAfter);
        found.sort();
        QCOMPARE(found, QStringList({"launch 0, argument 0: -4 +0", "launch 1, argument 0: -0 +12288",
                                     "launch 2, argument 0: -0 +8", "launch 3, argument 0: -0 +12",
                                     "launch 4, argument 1: -0 +112"}));
    }

    void blamesOnlyTheLaunchThatDidTheDamage() {
        const Traced run = sanitized("one-of-many");
        QCOMPARE(run.model.violations.size(), 1U);
        QCOMPARE(run.model.violations[0].command.index(), 30U);
        QCOMPARE(run.model.violations[0].bytesAfter, 8U);
    }

    void guardsThousandsOfSmallBuffers() {
        const Traced run = sanitized("last-of-many-buffers");
        QCOMPARE(run.model.violations.size(), 1U);
        QCOMPARE(run.model.violations[0].bytesBefore, 4U);
        QCOMPARE(run.model.violations[0].bytesAfter, 4U);
    }

    void saysWhatItCouldNotCheck() {
        QCOMPARE(sanitized("host-memory").model.gaps.at(0).kind, session::GapKind::MemoryNotGuarded);
        const Traced queued({programPath("shapes"), "big", "40"}, {"--sanitize"});
        QCOMPARE(queued.status, 0);
        const model::Gap& gap = queued.model.gaps.at(0);
        QCOMPARE(gap.kind, session::GapKind::ReadOnlyNotCompared);
        VERIFY_CONTAINS(gap.detail, "256 MiB");
    }

    void readsAnUnmappedSourceWithoutFaulting() {
        const Traced run = sanitized("unmapped-source");
        QCOMPARE(run.status, 0);
        QCOMPARE(run.model.violations.size(), 1U);
        QCOMPARE(run.model.violations[0].kind, model::Violation::Kind::HostMemoryUnmapped);
    }

    void refusesStaleHandles() {
        const Traced run = sanitized("stale-handles");
        QVERIFY2(run.status == 0, qPrintable(run.err));
        QCOMPARE(run.model.staleUses.size(), 3U);
        QCOMPARE(run.model.staleUses[0].kernelArgument, 0);
        QVERIFY(run.model.staleUses[1].destroyed && run.model.staleUses[2].releases);
    }

    void leavesCorrectProgramsAlone() {
        const Traced run = sanitized("correct");
        QVERIFY2(run.status == 0, qPrintable(run.err));
        QCOMPARE(run.model.violations.size(), 0U);
        QCOMPARE(run.model.failedCalls.size(), 0U);
    }

    void capturesALaunchWithItsAliasesAndIncludes() {
        writeFile(scratchPath("step.h").toStdString(), "#define STEP 5\n");
        const Traced run({programPath("guarded"), "captured", "-I " + scratchPath("")},
                         {"--capture-launch", "add:2"});
        const model::CapturedLaunch launch =
            keptLaunchOf(run.model, run.model.capturedLaunches.at(0).command).value();
        QVERIFY(launch.complete);
        QCOMPARE(launch.command.index(), 1U);
        QCOMPARE(launch.includes.at(0).text, "#define STEP 5\n");
        QCOMPARE(launch.snapshots.size(), 2U);
        for (const std::size_t byte : {0, 4096}) {
            QCOMPARE(launch.snapshots[0].before.read(run.model).at(byte), char{5});
            QCOMPARE(launch.snapshots[0].after.read(run.model).at(byte), char{10});
        }
    }
};

CLSCOPE_TEST(SanitizerTest)
#include "sanitizer_test.moc"
