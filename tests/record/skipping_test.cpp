#include "core/findings/finding.h"
#include "core/model/describe.h"
#include "core/model/launch_numbers.h"
#include "core/model/skips.h"
#include "core/record/skipped_part.h"
#include "core/session/reader.h"
#include "tests/capture/traced.h"

#include <QFileInfo>
#include <QProcess>

#include <csignal>

using namespace clscope;
using namespace clscope::test;

namespace {

/// The session as it would be, had the records in [first, end) come during a pause.
model::Model withPause(const QString& session, std::size_t first, std::size_t end) {
    const std::string thinned = scratchPath("thinned.clscope").toStdString();
    session::Reader reader(session.toStdString());
    session::Writer writer(thinned);
    std::optional<record::SkippedPart> part;
    std::vector<std::uint32_t> processes;
    for (std::size_t position = 0; reader.nextChunk();) {
        for (session::Record record; reader.next(record); ++position) {
            if (position == first)
                part.emplace(writer, session::Paused, record.time, processes);
            if (part && (position == end || record.kind == session::Kind::Ending)) {
                part->end(record.time);
                part.reset();
            }
            if (record.kind == session::Kind::Thread)
                processes.push_back(static_cast<std::uint32_t>(record.words[0]));
            if (part)
                part->add(record);
            else
                writer.add(record);
        }
    }
    writer.sync();
    return model::load(thinned);
}

std::size_t recordsIn(const QString& session) {
    std::size_t count = 0;
    for (session::Reader reader(session.toStdString()); reader.nextChunk();)
        for (session::Record record; reader.next(record);)
            ++count;
    return count;
}

/// The position of the record that begins the last launch, or the last run of a command buffer.
std::size_t lastLaunchIn(const QString& session) {
    std::size_t position = 0, last = 0;
    for (session::Reader reader(session.toStdString()); reader.nextChunk();)
        for (session::Record record; reader.next(record); ++position)
            if (const api::CommandKind kind = api::signatures[record.function].effect.command;
                record.kind == session::Kind::Enter &&
                (kind == api::CommandKind::Kernel || kind == api::CommandKind::CommandBuffer))
                last = position;
    return last;
}

/// What is alive at the end, with when it was made and its references.
QStringList survivorsOf(const model::Model& model) {
    QStringList alive;
    for (const model::ObjectId id : model.objects.ids())
        if (const model::Object& object = model[id];
            object.origin != model::Origin::Root && object.state() != model::State::Destroyed)
            alive << QString("kind %1 made at %2 has %3")
                         .arg(static_cast<int>(object.kind))
                         .arg(model[object.createdBy].start)
                         .arg(object.references);
    return alive;
}

/// Each launch with a number, after the time of its call.
QStringList numberedLaunchesOf(const model::Model& model) {
    QStringList launches;
    const std::vector<std::uint64_t> numbers = launchNumbers(model);
    for (const model::CommandId id : model.commands.ids())
        if (numbers[id.index()] != 0)
            launches << QString("%1 %2:%3")
                            .arg(model[model[id].call].start)
                            .arg(asText(nameOf(model, id)))
                            .arg(numbers[id.index()]);
    return launches;
}

/// Notes on speed are left out, since what is worth one depends on the time that is looked at.
QStringList mistakesOf(const model::Model& model) {
    QStringList mistakes;
    for (const findings::Finding& finding : findings::analyze(model).findings)
        if (finding.cost == 0 && finding.rule != findings::Rule::ObjectChurn)
            mistakes << QString("%1 %2 x%3")
                            .arg(asText(std::string(nameOf(finding.rule))),
                                 asText(describeSite(model, finding.call)))
                            .arg(finding.count);
    return mistakes;
}

QStringList service(const QString& scene, int length) {
    return {programPath("service"), scene, QString::number(length)};
}

/// A recording of a service that runs until it is told to end, which the test follows as the app would.
class LiveService {
public:
    static constexpr int leaks = 5;

    explicit LiveService(const QStringList& options) {
        QFile::remove(m_session);
        m_recorder.start(clscopePath(), QStringList{"record", "-q", "-o", m_session} + options +
                                            QStringList{"--"} + service("until-told", leaks));
        m_recorder.setReadChannel(QProcess::StandardError);
        m_recorder.waitForReadyRead(120'000);
        m_loader.emplace(m_session.toStdString());
    }

    const model::Model& model() {
        while (m_loader->step()) {
        }
        return m_loader->model();
    }
    void signal(int number) const { kill(static_cast<pid_t>(m_recorder.processId()), number); }
    int end() {
        m_recorder.closeWriteChannel();
        m_recorder.waitForFinished();
        return m_recorder.exitCode();
    }

private:
    QString m_session = scratchPath("live.clscope");
    QProcess m_recorder;
    std::optional<model::Loader> m_loader;
};

void verifyOnlyLeaks(const model::Model& model, int each) {
    const QStringList mistakes = mistakesOf(model);
    QVERIFY2(mistakes.size() == 2, qPrintable(mistakes.join('\n')));
    for (const QString& mistake : mistakes)
        QVERIFY2(mistake.startsWith("leak service.cpp") || mistake.startsWith("leak client.h"),
                 qPrintable(mistake));
    QCOMPARE(mistakes.filter(QString(" x%1").arg(each)).size(), 2);
}

} // namespace

class SkippingTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 60'000;

private slots:
    void aPauseAnywhereLeavesLifetimesAndFindingsAlone_data() {
        QTest::addColumn<QStringList>("command");
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<int>("pauses");
        QTest::newRow("every kind of object") << service("rounds", 60) << QStringList() << 150;
        QTest::newRow("no device times")
            << service("rounds", 60) << QStringList{"--device-timing", "off"} << 50;
        for (const char* option : {"--sanitize", "--check-kernels", "--contents", "--profile-kernels"})
            QTest::newRow(option) << service("rounds", 20) << QStringList{option} << 40;
        QTest::newRow("piles that come and go") << service("sawtooth", 6) << QStringList() << 12;
    }

    void aPauseAnywhereLeavesLifetimesAndFindingsAlone() {
        QFETCH(QStringList, command);
        QFETCH(QStringList, options);
        QFETCH(int, pauses);
        const Traced whole(command, options);
        QCOMPARE(whole.status, 0);
        const QStringList alive = survivorsOf(whole.model), mistakes = mistakesOf(whole.model);
        const std::size_t records = recordsIn(whole.session);
        for (std::size_t round = 0; round < static_cast<std::size_t>(pauses); ++round) {
            const std::size_t first = round % 3 == 0 ? 1 : 1 + round * 7919 % (records - 2);
            const std::size_t end =
                round % 3 == 1 ? records : first + 1 + round * 104'729 % (records - first);
            const model::Model thinned = withPause(whole.session, first, end);
            QCOMPARE(thinned.damage, "");
            QCOMPARE(thinned.callCount + thinned.skips.at(0).calls, whole.model.callCount);
            QCOMPARE(survivorsOf(thinned), alive);
            QCOMPARE(mistakesOf(thinned).join(", "), mistakes.join(", "));
        }
    }

    void aClimbIsGrowthOnlyIfItOutlastsTheSkippedCalls() {
        // The skipped part is given no time, as if the program had stalled in the part that was kept.
        const auto grows = [](int teeth, double keptShare) {
            const Traced whole(service("sawtooth", teeth));
            const std::size_t records = recordsIn(whole.session);
            model::Model model = withPause(
                whole.session, static_cast<std::size_t>(keptShare * static_cast<double>(records)), records);
            model.skips.at(0).to = model.skips.at(0).from;
            return mistakesOf(model).join(", ").startsWith("growth");
        };
        QVERIFY(grows(1, 0.9));
        QVERIFY(!grows(6, 0.15));
    }

    void launchesKeepTheirNumbersAfterAnyPause_data() {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("kernels that come and go") << service("rounds", 12);
        QTest::newRow("command buffers") << QStringList{programPath("command_buffers"), "fixed", "runs"};
    }
    void launchesKeepTheirNumbersAfterAnyPause() {
        QFETCH(QStringList, command);
        const Traced whole(command);
        const QStringList launches = numberedLaunchesOf(whole.model);
        QVERIFY(launches.size() > 3);
        const std::size_t records = recordsIn(whole.session);
        for (std::size_t round = 0; round < 150; ++round) {
            const std::size_t first = 1 + round * 7919 % (records - 2);
            const model::Model thinned =
                withPause(whole.session, first, first + 1 + round * 104'729 % (records - first));
            for (const QString& launch : numberedLaunchesOf(thinned))
                QVERIFY2(launches.contains(launch), qPrintable(launch));
        }
        for (std::size_t first = 1, end = lastLaunchIn(whole.session); first < end; ++first)
            QCOMPARE(numberedLaunchesOf(withPause(whole.session, first, end)).constLast(),
                     launches.constLast());
    }

    void whatIsKeptOfASkipDoesNotGrowWithIt() {
        const Traced whole({programPath("storm"), "churn", "20000"});
        const model::Model thinned = withPause(whole.session, 1, recordsIn(whole.session));
        QVERIFY(thinned.callCount < 200);
    }

    void startAfterAndDurationKeepThatTime() {
        LiveService live({"--start-after", "0.2", "--duration", "4"});
        QTRY_VERIFY_WITH_TIMEOUT(live.model().skips.size() == 2, patience);
        QCOMPARE(live.end(), 0);
        const model::Model& model = live.model();
        QCOMPARE(keptParts(model), std::vector<model::TimeRange>({{200'000'000, 4'200'000'000}}));
        for (const model::CommandId id : model.commands.ids()) {
            const model::CallId call = model[id].call;
            QCOMPARE(model[id].measured(), !skipsBetween(model, call, call));
        }
        verifyOnlyLeaks(model, LiveService::leaks);
        const findings::Coverage coverage = findings::analyze(model).coverage;
        QVERIFY(!coverage.complete());
        QCOMPARE(coverage.gaps.back().kind, "calls-skipped");
        VERIFY_CONTAINS(coverage.gaps.back().message, "after --duration, from 4.20 s to");
    }

    void signalsPauseAndResume() {
        LiveService live({});
        for (int round = 0; round < 2; ++round) {
            live.signal(SIGUSR1);
            QTRY_VERIFY_WITH_TIMEOUT(live.model().isSkipping(), patience);
            const std::size_t calls = live.model().calls.size();
            QTest::qWait(500);
            QCOMPARE(live.model().calls.size(), calls);
            live.signal(SIGUSR2);
            QTRY_VERIFY_WITH_TIMEOUT(!live.model().isSkipping() && live.model().calls.size() > calls + 1000,
                                     patience);
        }
        QCOMPARE(live.end(), 0);
        QCOMPARE(live.model().skips.size(), 2);
        QVERIFY(live.model().skips[0].calls > 0);
        verifyOnlyLeaks(live.model(), LiveService::leaks);
    }

    void aCapKeepsTheLatestPartAndAFollowerSeesAll() {
        constexpr int rounds = 16'000;
        const QString session = scratchPath("capped.clscope");
        QProcess recorder;
        recorder.start(clscopePath(), QStringList{"record", "-q", "-o", session, "--max-size", "1M", "--"} +
                                          service("rounds", rounds));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(session), patience);
        model::Loader follower(session.toStdString());
        for (bool ended = false; !ended;) {
            ended = recorder.waitForFinished(20);
            while (follower.step()) {
            }
        }
        QCOMPARE(recorder.exitCode(), 0);
        QVERIFY(QFileInfo(session).size() <= 1 << 20);
        QCOMPARE(QFileInfo(session).permissions() & (QFile::ReadGroup | QFile::ReadOther), 0);
        const model::Model capped = model::load(session.toStdString());
        QCOMPARE(capped.skips.size(), 1);
        QCOMPARE(capped.skips[0].causes, session::OverSize);
        QVERIFY(capped.ending && capped.callCount > 30'000);
        verifyOnlyLeaks(capped, rounds / 10);

        QVERIFY(follower.model().ending && follower.model().skips.empty());
        QCOMPARE(capped.callCount + capped.skips[0].calls, follower.model().callCount);
        QCOMPARE(survivorsOf(capped), survivorsOf(follower.model()));
    }

    void badLimitsAreRefusedBeforeTheProgramRuns() {
        for (const auto& [option, value, cause] :
             {std::tuple("--max-size", "0", "at least 1 MiB"), std::tuple("--max-size", "much", "much"),
              std::tuple("--duration", "0", "seconds above 0"),
              std::tuple("--start-after", "-1", "seconds")}) {
            const Recorded refused = test::record({"echo", "ran"}, {option, value});
            QCOMPARE(refused.status, 2);
            QCOMPARE(refused.out, "");
            VERIFY_CONTAINS(refused.err, cause);
        }
    }
};

CLSCOPE_TEST(SkippingTest)
#include "skipping_test.moc"
