#include "core/base/error.h"
#include "core/base/files.h"
#include "core/model/describe.h"
#include "core/model/held_bytes.h"
#include "core/model/loader.h"
#include "core/model/program_facts.h"
#include "core/model/sites.h"
#include "core/model/statistics.h"
#include "core/session/reader.h"
#include "core/session/writer.h"
#include "tests/support/property.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <fstream>

using namespace clscope;
using session::Word;

class FileTest : public QObject {
    Q_OBJECT
    const std::filesystem::path m_sample = test::sourcePath("tests/session/format-1.0.clscope").toStdString();
    const std::filesystem::path m_latestSample =
        test::sourcePath("tests/session/format-2.0.clscope").toStdString();
    const std::filesystem::path m_scratch = test::scratchPath("changed.clscope").toStdString();

    /// None when it is refused.
    std::optional<model::Model> open(const std::string& bytes) const {
        std::ofstream(m_scratch, std::ios::binary) << bytes;
        try {
            return model::load(m_scratch);
        } catch (const Error&) {
            return {};
        }
    }

private slots:
    void recordsComeBackAsWritten() {
        using Sketch = std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint32_t, std::uint32_t,
                                  std::vector<Word>>;
        QVERIFY(test::holdsForAll([this](std::vector<Sketch> written) {
            session::Writer writer(m_scratch);
            Nanoseconds now = 0;
            for (auto& [kind, function, thread, stack, pause, words] : written) {
                kind %= 4;
                function = function % 3 * 200; // Few enough that records are stored against each other.
                writer.add({session::Kind{kind}, function, thread, stack, now += pause, words});
                if (pause % 16 == 0)
                    writer.flush();
            }
            writer.sync();

            std::vector<Sketch> read;
            now = 0;
            for (session::Reader reader(m_scratch); reader.nextChunk();)
                for (session::Record record; reader.next(record); now = record.time)
                    read.emplace_back(static_cast<std::uint8_t>(record.kind), record.function, record.thread,
                                      record.stack, record.time - now,
                                      std::vector(record.words.begin(), record.words.end()));
            RC_ASSERT(read == written);
        }));
    }

    void releasedSampleOpensWhole() {
        const model::Model model = model::load(m_sample);
        QVERIFY(!model.truncated);
        QCOMPARE(describeEnding(model), "exited with status 0");
        QCOMPARE(model.callCount, 35U);
        QCOMPARE(model.requestedBytes.peak().value, (9 << 20) + 2048 + 512);
        QCOMPARE(kernelStatistics(model).at(0).times.total, 22'612);
        QCOMPARE(describeBindings(model, model::LaunchId(0)).at(3).value, "(3, -4)");
        QCOMPARE(describeSite(model, model.failedCalls.at(0)),
                 "habits.cpp:48 in (anonymous namespace)::everyKind");
    }

    void latestSampleOpensWhole() {
        const model::Model model = model::load(m_latestSample);
        QVERIFY(!model.truncated && model.gaps.empty());
        QCOMPARE(kernelStatistics(model).at(0).times.count, 3U);
        const model::Snapshot& snapshot = model.capturedLaunches.at(0).snapshots.at(0);
        QCOMPARE(snapshot.before.read(model).at(4096), char{5});
        QCOMPARE(snapshot.after.read(model).at(4096), char{10});
    }

    /// Of in_data/nan_born_mid_pipeline.c with every option that looks inside, and a second run that was
    /// skipped.
    void sampleOfKernelsAndContentsOpensWhole() {
        const model::Model model =
            model::load(test::sourcePath("tests/session/format-2.0-insides.clscope").toStdString());
        QVERIFY(!model.truncated && model.gaps.empty());
        QCOMPARE(model.skips.at(0).calls, 7U);
        QCOMPARE(model.checkedLaunches.size(), 3U);
        QCOMPARE(model.kernelFaults.size(), 1U);
        QCOMPARE(model.countedLaunches.size(), 3U);
        const model::CommandId share = model.kernelFaults[0].command;
        const model::ObjectId shares = model.bindings[model[model[share].launch].firstBinding + 1].object;
        const model::VersionId output = outputOf(model, share, shares);
        QCOMPARE(interpretationOf(model, output).type.name(), "float");
        VERIFY_CONTAINS(describeStatistics(model[output]), "1 NaN");
        QCOMPARE(heldBytesAt(model, shares, {share, true}).bytes.size(), 1024U);
    }

    void sampleOfFactsOpensWhole() {
        const model::Model model =
            model::load(test::sourcePath("tests/session/format-2.1.clscope").toStdString());
        QVERIFY(!model.truncated && model.gaps.empty());
        const twin::Facts* facts = recordedFactsOf(model, model[model::LaunchId(0)].kernelObject);
        QVERIFY(facts && facts->kernel("weigh"));
        QCOMPARE(facts->includes.at(0).name, "body.h");
        const twin::ParameterFacts& out = facts->kernel("weigh")->parameters.at(1);
        QCOMPARE(std::tuple(out.type.members.at(1).name, out.mayRead, out.offsets.at(0)),
                 std::tuple("id", false, 2));
        QCOMPARE(facts->functions.at(0).variables.at(2).lastLine, 4U);
    }

    void sampleOfLineTimesOpensWhole() {
        const model::Model model =
            model::load(test::sourcePath("tests/session/format-2.2.clscope").toStdString());
        QVERIFY(!model.truncated && model.gaps.empty());
        const twin::Profile& saxpy = model.countedLaunches[0];
        QCOMPARE(std::tuple(saxpy.filling.computeUnits, saxpy.generated.registers), std::tuple(132U, 10U));
        QVERIFY(saxpy.work.at(1).ticks > saxpy.work.at(0).ticks && saxpy.work.at(0).integerOperations > 0);
        QVERIFY(saxpy.peaks.integerOperations > 0 && !saxpy.generated.code.empty());
    }

    void sampleOfAnotherDeviceOpensWhole() {
        const model::Model model =
            model::load(test::sourcePath("tests/session/format-2.3.clscope").toStdString());
        QVERIFY(!model.truncated && model.gaps.empty());
        QCOMPARE(model.recording.otherDevice.limit(CL_DEVICE_MAX_WORK_GROUP_SIZE), 256U);
        QCOMPARE(model.lackingExtensions.at(0).extension, "cl_khr_fp64");
        QCOMPARE(model.partAnswers.at(0).variable, (1ULL << 40) + 1);
        QCOMPARE(std::tuple(model.unwrittenReads.at(0).first, model.unwrittenReads[0].end),
                 std::tuple(1000U, 1024U));
        QCOMPARE(std::tuple(model.kernelFaults.at(0).value, model.kernelFaults[0].furthest),
                 std::tuple(128, 1U << 24));
        QVERIFY(std::ranges::any_of(model.stacks.ids(), [&](model::StackId id) {
            const model::Stack& stack = model[id];
            return stack.site >= 0 && !stack.frames[stack.site].structs.empty() &&
                   stack.frames[stack.site].structs[0].members.at(1).name == "pull";
        }));
    }

    void largeBlobsAreStoredOnceAndReadWhenAskedFor() {
        session::Writer writer(m_scratch);
        const std::string first(100'000, 'a'), second = "another";
        QCOMPARE(writer.addLargeBlob(first), 0U);
        QCOMPARE(writer.addLargeBlob(second), 1U);
        QCOMPARE(writer.addLargeBlob(first), 0U);
        writer.add({.kind = session::Kind::Tick});
        writer.sync();
        std::string bytes = readFile(m_scratch, 1 << 20);
        bytes[sizeof(session::FileHeader)] ^= 1;
        writeFile(m_scratch, bytes);

        session::Reader reader(m_scratch);
        QVERIFY(reader.nextChunk());
        std::filesystem::remove(m_scratch);
        QCOMPARE(reader.largeBlobs()->read(1), second);
        QVERIFY_THROWS_EXCEPTION(Error, reader.largeBlobs()->read(0));
        QVERIFY_THROWS_EXCEPTION(Error, reader.largeBlobs()->read(2));
    }

    void cutAtAnyByteGivesItsGoodPart() {
        const std::string whole = readFile(m_sample, 1 << 20);
        std::uint64_t calls = 0;
        for (std::size_t size = 0; size < whole.size(); ++size) {
            const auto model = open(whole.substr(0, size));
            QCOMPARE(model.has_value(), size >= sizeof(session::FileHeader));
            QVERIFY(!model ||
                    (model->truncated && model->callCount >= std::exchange(calls, model->callCount)));
        }
        QVERIFY(calls > 0);
    }

    void anyFlippedBitIsNoticed() {
        std::string bytes = readFile(m_sample, 1 << 20);
        for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
            const auto bit = static_cast<char>(1 << byte % 8);
            bytes[byte] ^= bit;
            const auto model = open(bytes);
            const bool inMinorVersion = byte == 10 || byte == 11;
            QVERIFY2(!model || model->truncated || inMinorVersion, qPrintable(QString::number(byte)));
            bytes[byte] ^= bit;
        }
    }

    void newerMajorVersionIsRefusedByName() {
        std::string bytes = readFile(m_sample, 1 << 20);
        bytes[8] = session::majorVersion + 1;
        writeFile(m_scratch, bytes);
        const test::Finished report = test::runClscope({"report", m_scratch.c_str()});
        QCOMPARE(report.status, 2);
        VERIFY_CONTAINS(report.err, QString("session format %1").arg(session::majorVersion + 1));
    }

    void unknownKindsAndCallsAreSkipped() {
        session::Writer writer(m_scratch);
        const std::array<Word, 2> words{0, 7};
        for (session::Reader reader(m_latestSample); reader.nextChunk();) {
            for (session::Record record; reader.next(record);) {
                writer.add(record);
                writer.add({session::Kind{99}, 0, 0, 0, record.time, words});
                if (record.kind == session::Kind::Return)
                    writer.add({session::Kind::Enter, 999, record.thread, 0, record.time, words});
            }
        }
        writer.sync();
        const model::Model model = model::load(m_scratch);
        QVERIFY(!model.truncated);
        QCOMPARE(model.callCount, model::load(m_latestSample).callCount);
        QCOMPARE(model.gaps.size(), 2U);
        QCOMPARE(model.gaps[0].kind, session::GapKind::LaterVersion);
    }
};

CLSCOPE_TEST(FileTest)
#include "file_test.moc"
