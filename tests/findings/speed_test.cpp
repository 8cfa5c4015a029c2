#include "core/api/opencl.h"
#include "core/findings/finding.h"
#include "core/model/loader.h"
#include "core/model/sites.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

using namespace clscope;
using namespace clscope::test;

/// The notes on wasted time, each beside look-alikes that have a reason.
class SpeedTest : public QObject {
    Q_OBJECT

    static model::Model traced(const QString& mode, const QStringList& environment = {}) {
        return model::load(record({programPath("speed"), mode}, {}, environment).session.toStdString());
    }

    static QStringList rulesOf(const std::vector<findings::Finding>& found) {
        QStringList rules;
        for (const findings::Finding& finding : found)
            rules << asText(std::string(nameOf(finding.rule)));
        return rules;
    }

private slots:
    void wasteIsNotedAtItsLine_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("marker");
        QTest::addColumn<QString>("words");
        QTest::newRow("finish_each") << "needless-wait" << "/* finish_each */" << "999 waits";
        QTest::newRow("wait_each") << "needless-wait" << "/* wait_each */" << "left the device idle";
        QTest::newRow("trip_back") << "round-trip" << "/* trip */" << "straight back";
        QTest::newRow("trip_across") << "round-trip" << "/* trip */" << "straight to buffer 2";
        QTest::newRow("write_rows") << "small-transfers" << "/* write_rows */" << "4,000 writes of 100 B";
        QTest::newRow("keep_snapshots")
            << "growth" << "history[round] = make_buffer" << "16 buffers (16 MiB)";
    }
    void wasteIsNotedAtItsLine() {
        QFETCH(const QString, rule);
        QFETCH(const QString, marker);
        QFETCH(const QString, words);
        const model::Model model = traced(QTest::currentDataTag());
        const std::vector<findings::Finding> found = findings::analyze(model).findings;
        QCOMPARE(rulesOf(found), QStringList(rule));
        QCOMPARE(found[0].severity, findings::Severity::Note);
        QCOMPARE(siteOf(model, found[0].call)->line, lineOf("tests/programs/speed.c", marker));
        VERIFY_CONTAINS(found[0].message, words);
        QVERIFY(found[0].cost < model.end && (found[0].cost > 0 || rule == "growth"));
    }

    void whatHasAReasonOrCostsLittleIsLeftAlone_data() {
        QTest::addColumn<int>("unused");
        for (const char* mode :
             {"wait_to_profile", "wait_for_reads", "wait_across_queues", "wait_out_of_order", "wait_seldom",
              "trip_with_work", "touch_new_buffers", "write_pinned_and_not", "load_then_work"})
            QTest::newRow(mode) << 0;
    }
    void whatHasAReasonOrCostsLittleIsLeftAlone() {
        QCOMPARE(rulesOf(findings::analyze(traced(QTest::currentDataTag())).findings), QStringList());
    }

    void withoutDeviceTimesTheCallsGiveTheCost() {
        const std::vector<findings::Finding> found =
            findings::analyze(traced("write_rows", onRusticl())).findings;
        QVERIFY(rulesOf(found).contains("small-transfers"));
    }

    void aLaunchWithTooFewGroupsIsNoted() {
        const QStringList fourUnits{"POCL_MAX_PTHREAD_COUNT=4", "POCL_CPU_MAX_CU_COUNT=4"};
        const model::Model model = traced("stir_in_one_group", fourUnits);
        const std::vector<findings::Finding> found = findings::analyze(model).findings;
        QCOMPARE(rulesOf(found), QStringList("underfilled-device"));
        QCOMPARE(siteOf(model, found[0].call)->line, lineOf("tests/programs/speed.c", "/* stir */"));
        VERIFY_CONTAINS(found[0].message, "'stir' has 1 group for 4 compute units");
        QCOMPARE(rulesOf(findings::analyze(traced("stir_in_many_groups", fourUnits)).findings),
                 QStringList());
    }

    void aLaunchOfOverTwoSecondsIsNoted() {
        model::Model model = traced("stir_in_many_groups");
        model::Span& duration = model.commands[model::CommandId(model.commands.size() - 1)].duration;
        duration = model::Span(1'900'000'000);
        QCOMPARE(rulesOf(findings::analyze(model).findings), QStringList());
        duration = model::Span(2'100'000'000);
        const std::vector<findings::Finding> found = findings::analyze(model).findings;
        QCOMPARE(rulesOf(found), QStringList("long-launch"));
        VERIFY_CONTAINS(found[0].message, "'stir' took 2.10 s");
    }

    /// PoCL shares the host's memory, so a discrete card's times are put in the place of its own.
    void pageableMemoryIsMeasuredAgainstPinned() {
        model::Model model = traced("write_pinned_and_not");
        model.devices[0].answers.erase(CL_DEVICE_HOST_UNIFIED_MEMORY);
        const int pageable = lineOf("tests/programs/speed.c", "/* pageable */");
        for (const model::CommandId id : model.commands.ids())
            if (model[id].kind == api::CommandKind::Write)
                model.commands[id].duration =
                    model::Span(siteOf(model, model[id].call)->line == pageable ? 1'048'576 : 104'858);
        const std::vector<findings::Finding> found = findings::analyze(model).findings;
        QCOMPARE(rulesOf(found), QStringList("small-transfers"));
        QCOMPARE(siteOf(model, found[0].call)->line, pageable);
        VERIFY_CONTAINS(found[0].message, "1.0 GB/s, where this device's pinned ones ran at 10.0 GB/s");
    }
};

CLSCOPE_TEST(SpeedTest)
#include "speed_test.moc"
