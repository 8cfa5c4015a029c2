#include "core/findings/keys.h"
#include "core/model/describe.h"
#include "core/model/kept_launches.h"
#include "core/model/launch_numbers.h"
#include "core/model/sites.h"
#include "core/model/skips.h"
#include "core/share/host_source.h"
#include "tests/share/sharing.h"

#include <QFileInfo>

#include <set>

using namespace clscope;
using namespace clscope::test;

namespace {

std::string ruleAndSiteOf(const model::Model& model, const findings::Finding& finding) {
    return std::string(nameOf(finding.rule)) + ' ' + (finding.call ? describeSite(model, finding.call) : "");
}

std::set<std::string> findingsOf(const model::Model& model) {
    std::set<std::string> all;
    for (const findings::Finding& finding : findings::analyze(model).findings)
        all.insert(ruleAndSiteOf(model, finding));
    return all;
}

model::TimeRange rangeOfCalls(const model::Model& model, std::size_t first, std::size_t last) {
    return {model[model::CallId(first)].start, model.endOf(model::CallId(last))};
}

/// Builds the program with a few hundred idle calls around each of its own, so that there is much to cut.
QString paddedMistake(const QString& name) {
    const QString header = scratchPath("padding.h"), program = scratchPath(QFileInfo(name).fileName());
    std::string text =
        "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl.h>\n"
        "static void pad(void) { cl_uint n; for (int i = 0; i < 300; ++i) clGetPlatformIDs(0, 0, &n); }\n";
    for (const std::string function :
         {"clCreateBuffer", "clEnqueueNDRangeKernel", "clReleaseMemObject", "clFinish"})
        text += std::string("#define ")
                    .append(function)
                    .append("(...) (pad(), ")
                    .append(function)
                    .append("(__VA_ARGS__))\n");
    writeFile(header.toStdString(), text);
    const Finished compiler =
        run({"cc", "-g", "-w", "-include", header, sourcePath("tests/programs/mistakes/" + name + ".c"), "-o",
             program, "-lOpenCL", "-lm", "-pthread"});
    return compiler.status == 0 ? program : compiler.err;
}

} // namespace

class TrimmingTest : public QObject {
    Q_OBJECT

private slots:
    void aFindingSurvivesWithItsSites_data() {
        QTest::addColumn<QStringList>("options");
        for (const char* name :
             {"buffer_released_between_kernels", "buffer_released_twice", "kernel_reads_unwritten_buffer",
              "missing_dependency_between_queues", "sub_buffer_leak_keeps_parent_alive"})
            QTest::newRow(name) << QStringList();
        QTest::newRow("overrun_surfaces_at_release") << QStringList("--sanitize");
        QTest::newRow("kernel_writes_read_only_buffer") << QStringList("--check-kernels");
    }
    void aFindingSurvivesWithItsSites() {
        QFETCH(QStringList, options);
        const QString session = record({paddedMistake(QTest::currentDataTag())}, options).session;
        const model::Model whole = loadSession(session);
        const findings::Finding finding = findings::analyze(whole).findings.at(0);
        const model::Model copy = copyOf(session, whole, finding, {.notes = {{keyOf(finding), "this"}}});
        QVERIFY(!copy.truncated && copy.callCount + 250 < whole.callCount);
        QVERIFY(std::ranges::includes(findingsOf(whole), findingsOf(copy)));

        const findings::Analysis analysis = findings::analyze(copy);
        const auto same = std::ranges::find(analysis.findings,
                                            std::get<model::FindingKey>(copy.attachments.notes.at(0).topic),
                                            findings::keyOf);
        QVERIFY(same != analysis.findings.end());
        QCOMPARE(ruleAndSiteOf(copy, *same), ruleAndSiteOf(whole, finding));
        QCOMPARE(same->related.size(), finding.related.size());
        for (std::size_t i = 0; i < finding.related.size(); ++i)
            QCOMPARE(describeSite(copy, same->related[i].call), describeSite(whole, finding.related[i].call));
        QCOMPARE(analysis.coverage.share.skippedCalls + copy.callCount, whole.callCount);
        VERIFY_CONTAINS(analysis.coverage.gaps.at(0).message, "when this copy was trimmed");
    }

    void noRangeOfAnyFormatRaisesAFinding_data() {
        QTest::addColumn<QString>("format");
        for (const char* format : {"1.0", "2.0", "2.0-insides", "2.1", "2.2", "2.3", "2.4"})
            QTest::newRow(format) << format;
    }
    void noRangeOfAnyFormatRaisesAFinding() {
        constexpr std::size_t steps = 6;
        QFETCH(QString, format);
        const QString session = sourcePath("tests/session/format-" + format + ".clscope");
        const model::Model whole = loadSession(session);
        const model::Model untrimmed = copyOf(session, whole, {});
        QCOMPARE(untrimmed.callCount, whole.callCount);
        QVERIFY(findingsOf(untrimmed) == findingsOf(whole));
        const std::uint64_t allCalls = whole.callCount + findings::analyze(whole).coverage.share.skippedCalls;
        for (std::size_t first = 0; first < steps; ++first) {
            for (std::size_t last = first + 1; last <= steps; ++last) {
                const std::size_t count = whole.calls.size() - 1;
                const model::Model copy =
                    copyOf(session, whole, rangeOfCalls(whole, count * first / steps, count * last / steps));
                QVERIFY(!copy.truncated && copy.gaps.size() <= whole.gaps.size());
                QVERIFY(std::ranges::includes(findingsOf(whole), findingsOf(copy)));
                QCOMPARE(copy.callCount + findings::analyze(copy).coverage.share.skippedCalls, allCalls);
            }
        }
    }

    void whatOnlyTheCutMakesLookWrongIsRuledOut() {
        // Without the launch that makes the NaN, the next one seems to be at fault.
        const QString session =
            record({paddedMistake("in_data/nan_born_mid_pipeline")}, {"--contents"}).session;
        const model::Model whole = loadSession(session);
        const findings::Finding finding = findings::analyze(whole).findings.at(0);
        QCOMPARE(finding.rule, findings::Rule::NonFinite);
        model::Model copy = copyOf(session, whole, model::TimeRange{whole.endOf(finding.call) + 1});
        QVERIFY(findingsOf(copy).empty());
        QVERIFY(findingsOf(copyOf(copyPath(), copy, {})).empty());
        copy.ruledOut.clear();
        QCOMPARE(findings::analyze(copy).findings.at(0).rule, findings::Rule::NonFinite);
    }

    void namesAndNotesFollowTheirObjects() {
        const QString session = record({programPath("storm"), "churn", "500"}).session;
        const model::Model whole = loadSession(session);
        const std::vector<model::ObjectId> buffers = objectsOfKind(whole, api::ObjectKind::Buffer);
        const model::ObjectId inside = buffers.at(300), outside = buffers.at(100);
        const model::ObjectId device = objectsOfKind(whole, api::ObjectKind::Device).front();
        const model::CallId creation = whole[inside].createdBy;
        const model::TimeRange range = rangeOfCalls(whole, creation.index() - 8, creation.index() + 8);
        const std::optional<share::Saved> saved = share::save(
            whole,
            {session.toStdString(),
             copyPath().toStdString(),
             range,
             {.names = {{inside, "inside"}, {outside, "outside"}, {device, "cpu"}},
              .notes = {{outside, "cut"}, {creation, "kept"}},
              .bookmarks = {{"cut", {}, whole[whole[outside].createdBy].start}, {"kept", {}, range.from + 5}},
              .source = share::gatherHostSource(whole).files}});
        QCOMPARE(saved.value_or(share::Saved()).lostNotes, 2U);

        const model::Model copy = loadSession(copyPath());
        QVERIFY(std::abs(keptTime(copy) - (range.to - range.from)) <= 1);
        QCOMPARE(copy.objectNames.size(), 2U);
        QCOMPARE(copy.objectNames.at(objectsOfKind(copy, api::ObjectKind::Device).front()), "cpu");
        const model::CallId noted = std::get<model::CallId>(copy.attachments.notes.at(0).topic);
        QCOMPARE(copy[noted].start, whole[creation].start);
        QVERIFY(copy[noted].subject != inside);
        QCOMPARE(copy.objectNames.at(copy[noted].subject), "inside");
        QCOMPARE(copy.attachments.bookmarks.at(0).name, "kept");
        QCOMPARE(copy.attachments.source.size(), 1U);
    }

    void aLaunchKeepsItsNumberAndItsMemoryAndNoOthers() {
        const QString session = record({programPath("heat")}, {"--contents"}).session;
        const model::Model whole = loadSession(session);
        const std::string kernel = whole[model::KernelId(0)].name;
        const std::vector<model::CommandId> launches = launchesNamed(whole, kernel);
        const model::CommandId launch = launches.at(launches.size() / 2);
        const std::size_t call = whole[launch].call.index();
        const model::Model copy = copyOf(session, whole, rangeOfCalls(whole, call, call));
        const model::CapturedLaunch before = keptLaunchOf(whole, launch).value_or(model::CapturedLaunch()),
                                    after = keptLaunchOf(copy, launchNamed(copy, nameOfLaunch(whole, launch)))
                                                .value_or(model::CapturedLaunch());
        QVERIFY(after.complete && after.snapshots.size() == before.snapshots.size());
        for (std::size_t i = 0; i < before.snapshots.size(); ++i) {
            QVERIFY(after.snapshots[i].before.read(copy) == before.snapshots[i].before.read(whole));
            QVERIFY(after.snapshots[i].after.read(copy) == before.snapshots[i].after.read(whole));
        }
        QVERIFY(copy.contents.bytes.size() <= 2 * before.snapshots.size());
        QVERIFY(QFileInfo(copyPath()).size() * 2 < QFileInfo(session).size());
    }
};

CLSCOPE_TEST(TrimmingTest)
#include "trimming_test.moc"
