#include "core/base/files.h"
#include "core/findings/finding.h"
#include "core/model/describe.h"
#include "core/model/kept_launches.h"
#include "core/model/launch_numbers.h"
#include "core/model/versions.h"
#include "tests/contents/looking.h"

#include <QJsonDocument>
#include <QJsonObject>

using namespace clscope;
using namespace clscope::test;
using findings::Finding;
using findings::Rule;

class ContentsTest : public QObject {
    Q_OBJECT

    static Traced withContents(const QStringList& scene, const QStringList& options = {},
                               const QStringList& environment = {}) {
        return Traced(QStringList{programPath("data_flow")} + scene,
                      options + QStringList{"--contents", "--timeout", "300"}, environment);
    }

    static QJsonValue firstDifference(const Traced& before, const Traced& after,
                                      const QStringList& options = {}) {
        return QJsonDocument::fromJson(
            runClscope(QStringList{"diff", before.session, after.session, "--json"} + options)
                .out.toUtf8())["first_difference"];
    }

private slots:
    void everyWriteLeavesAVersion_data() {
        QTest::addColumn<QStringList>("options");
        QTest::newRow("alone") << QStringList();
        QTest::newRow("with guards and twins") << QStringList{"--check-kernels"};
    }
    void everyWriteLeavesAVersion() {
        QFETCH(QStringList, options);
        const Traced run = withContents({"every-way-to-write"}, options);
        QCOMPARE(run.status, 0);
        QStringList history;
        for (const model::VersionId id : historyOf(run.model, run.ofSize(4096)))
            history << asText(describeStatistics(run.model[id]));
        QCOMPARE(history.mid(0, 4),
                 QStringList({"min 0, max 1023, mean 511.5, 1 zero", "min 1, max 1024, mean 512.5",
                              "min 7, max 7, mean 7", "min -5, max 1024, mean 512.504"}));
        QCOMPARE(dumped(run, {"--buffer", "1", "--before-launch", "add"}, "a.dtype, a[:3]"), "int32 [0 1 2]");
        QCOMPARE(dumped(run, {"--buffer", "1"}, "a[:3], a[256]"), "[-5  2  7] 357");
        QCOMPARE(dumped(run, {"--buffer", "2"}, "a.view('i4')[:3]"), "[-5  2  7]");
        QCOMPARE(dumped(run, {"--image", "1"}, "a.shape, a[7, 15]"), "(8, 16, 4) [255   0   0 255]");
        QCOMPARE(dumped(run, {"--svm", "1"}, "a.sum()"), "224");
        VERIFY_CONTAINS(dumped(run, {"--buffer", "1", "--after-launch", "add:9"}, ""), "only 4 launches");
        VERIFY_CONTAINS(dumped(run, {"--buffer", "9"}, ""), "has no buffer 9");
    }

    void structsHaveNamedFieldsAndTheirPaddingDoesNotCount() {
        const Traced run = withContents({"structs"});
        QCOMPARE(describeBindings(run.model, model::LaunchId(0)).at(2).value, "{dt = 0.5, rounds = 3}");
        QCOMPARE(dumped(run, {"--buffer", "1"}, "a['mass'][7], a['id'][7], a['place'][7][:3]"),
                 "4.5 -1 [1. 2. 3.]");
        QCOMPARE(dumped(run, {"--buffer", "2"}, "a.dtype"), "float32");
        QVERIFY(findingsOf(run, Rule::NonFinite).empty());
    }

    void queuesAndUserEventsDoNotBlurTheVersions() {
        const Traced run = withContents({"gated-queues"});
        QCOMPARE(run.status, 0);
        const auto history = historyOf(run.model, run.ofSize(4096));
        QCOMPARE(history.size(), 21U);
        for (std::size_t i = 0; i < history.size(); ++i) {
            QVERIFY(run.model[history[i]].isKnown);
            QCOMPARE(run.model[history[i]].statistics.mean, static_cast<double>(i));
        }
    }

    void whatCannotBeOrderedIsAGapAndNoHang() {
        const Traced run = withContents({"halves-in-the-other-order"});
        QCOMPARE(run.status, 0);
        QCOMPARE(run.model.gaps.at(0).kind, session::GapKind::ContentsNotMeasured);
    }

    void pastTheBudgetWhatMattersIsKept() {
        const Traced run = withContents({"grow", "4"}, {"--contents-budget", "4M"});
        const std::vector<Finding> found = findingsOf(run, Rule::NonFinite);
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].severity, findings::Severity::Warning);
        VERIFY_CONTAINS(found[0].related.at(0).role, "the first Inf");
        const model::CommandId wrong = run.model.commandOf(found[0].call);
        const QString number = QString::number(launchNumberOf(run.model, wrong));
        VERIFY_CONTAINS(found[0].message, "Launch " + number + " of kernel 'advance' put NaN");

        QVERIFY(keptLaunchOf(run.model, launchNamed(run.model, "advance")));
        QVERIFY(!keptLaunchOf(run.model, launchNamed(run.model, "advance:40")));
        VERIFY_CONTAINS(dumped(run, {"--buffer", "1", "--after-launch", "advance:40"}, ""),
                        "only statistics were kept");
        QCOMPARE(dumped(run, {"--buffer", "1"}, "numpy.isnan(a).all()"), "True");
        QCOMPARE(findings::analyze(run.model).coverage.gaps.at(0).kind, "contents-not-kept");
        QVERIFY(QFileInfo(run.session).size() < 4 << 20);

        const QString folder = scratchPath("wrong launch");
        QCOMPARE(runClscope({"extract", run.session, "--launch", "advance:" + number, "-o", folder}).status,
                 0);
        const Finished again = runClscope({"run", folder + "/experiment.toml"});
        QVERIFY2(again.status == 0 && again.out.contains("NaN"), qPrintable(again.out + again.err));
    }

    void diffNamesTheFirstLaunchThatDiffers() {
        const Traced steady = withContents({"grow", "1.01"});
        QVERIFY(firstDifference(steady, withContents({"grow", "1.01"})).isNull());
        for (const QStringList& options : {QStringList(), QStringList{"--contents-budget", "0"}}) {
            const QJsonValue first = firstDifference(steady, withContents({"grow", "1.02"}, options));
            QCOMPARE(first["launch"].toInt(), 51);
            QCOMPARE(first["argument"].toString(), "out");
            QCOMPARE(first["inputs_equal"].toBool(true), false);
            VERIFY_CONTAINS(first["message"].toString(), "factor (1.01 and 1.02)");
        }
    }

    void anotherDriverAgreesWithinTheTolerance() {
        const Traced there = withContents({"structs"}, {}, onRusticl());
        QCOMPARE(there.status, 0);
        VERIFY_CONTAINS(runClscope({"diff", withContents({"structs"}).session, there.session}).out,
                        "The data agrees, within the tolerance, after each of 1 launch.");
    }

    void markersAreNotesAndUnwrittenBytesNothing() {
        const std::vector<Finding> found = findingsOf(withContents({"markers"}), Rule::NonFinite);
        QCOMPARE(found.size(), 3U);
        QCOMPARE(found[0].severity, findings::Severity::Note);
        QVERIFY(findingsOf(withContents({"unwritten"}), Rule::NonFinite).empty());
        VERIFY_CONTAINS(findingsOf(withContents({"over-unwritten"}), Rule::NonFinite).at(0).message,
                        "at [600]");
    }

    void nanFromTheHostIsBlamedOnTheUpload() {
        const Traced run = withContents({"uploaded-nan"});
        const std::vector<Finding> found = findingsOf(run, Rule::NonFinite);
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].severity, findings::Severity::Warning);
        QCOMPARE(run.lineOf(found[0].call),
                 lineOf("tests/programs/capture/data_flow.cpp", "UPLOADS NAN") + 1);
        VERIFY_CONTAINS(found[0].message, "1 of its 1,024 values, the first at [700]");
    }

    /// PoCL does not keep it, and the next sampler would take its memory.
    void aSamplerOutlivesALaunchThatIsHeldUp() {
        const char* script = R"(import numpy as np, pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
kernel = cl.Program(context, """kernel void k(read_only image2d_t in, sampler_t s, global float* out) {
    out[0] = read_imagef(in, s, (float2)(9, 0)).x; }""").build().k
image = cl.image_from_array(context, np.full((2, 2, 4), 5, "f4"), 4)
out, gate = cl.Buffer(context, 0, 4), cl.UserEvent(context)
sampler = lambda mode: cl.Sampler(context, False, mode, cl.filter_mode.NEAREST)
kernel(queue, (1,), None, image, sampler(cl.addressing_mode.CLAMP_TO_EDGE), out, wait_for=[gate])
others = [sampler(cl.addressing_mode.CLAMP) for _ in range(64)]
gate.set_status(cl.command_execution_status.COMPLETE)
value = np.zeros(1, "f4")
cl.enqueue_copy(queue, value, out)
print(value[0]))";
        QCOMPARE(test::record({"/usr/bin/python3", "-c", script}, {"--contents"}).out, "5.0\n");
    }

    void aMappingForWritingIsAnUpload() {
        const std::vector<Finding> found =
            findingsOf(withContents({"same-bytes-through-maps"}), Rule::RepeatedUpload);
        QCOMPARE(found.size(), 1U);
        VERIFY_CONTAINS(found[0].message, "9 times to buffer 1 (table, 8 MiB): 72 MiB");
    }

    void bitsOfAnotherTypeAreRecognised() {
        QStringList guesses;
        for (const Finding& finding : findingsOf(withContents({"wrong-types"}), Rule::SuspiciousData))
            guesses << asText(finding.message).section("look like ", 1).chopped(1);
        QCOMPARE(guesses, QStringList({"32-bit integers", "doubles", "doubles", "floats", "64-bit integers",
                                       "floats"}));
        const std::vector<Finding> alarms = findingsOf(withContents({"right-types"}), Rule::SuspiciousData);
        QVERIFY2(alarms.empty(), alarms.empty() ? "" : alarms[0].message.c_str());
    }
};

CLSCOPE_TEST(ContentsTest)
#include "contents_test.moc"
