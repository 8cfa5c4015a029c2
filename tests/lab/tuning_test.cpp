#include "core/lab/code_hints.h"
#include "core/lab/experiment/expression.h"
#include "core/lab/experiment/file.h"
#include "core/lab/tuning/device_turns.h"
#include "core/lab/tuning/search.h"
#include "core/lab/tuning/sweep.h"
#include "tests/lab/scratch.h"
#include "tests/support/test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>
#include <thread>

using namespace clscope;
using namespace clscope::lab;

namespace {

Experiment sweeping(Pairs defines, std::vector<std::string> constraints = {}) {
    return {.options = "-DHALF=(A/2)",
            .steps = {{.arguments = {{"n", "12"}}}},
            .sweep = {.defines = std::move(defines), .constraints = std::move(constraints)}};
}

/// A copy, since a sweep leaves its results beside the experiment.
QString copyOfFormat2(const QString& name) {
    std::filesystem::copy(test::sourcePath("tests/lab/samples/format-2").toStdString(),
                          test::scratchPath(name).toStdString());
    return test::scratchPath(name + "/experiment.toml");
}

/// With one fastest variant, a ridge along a product of two values, and a region that cannot run.
std::optional<double> madeUpTime(const Settings& settings) {
    std::vector<double> x;
    for (const auto& [name, value] : settings.defines)
        x.push_back(std::log2(std::stod(value)));
    if (x[2] + x[3] > 7)
        return std::nullopt;
    return 1e6 * (1 + 0.2 * std::abs(x[0] + x[1] - 6) + 0.1 * std::abs(x[0] - 4) + 0.15 * std::abs(x[2] - 3) +
                  0.1 * std::abs(x[3] - 1));
}

} // namespace

class TuningTest : public QObject {
    Q_OBJECT
private slots:
    void theBaselineIsFoundThoughTheSweepSpellsItsSizeOtherwise() {
        Experiment experiment{.options = "-DTILE=8",
                              .steps = {{.global = "64, 64", .local = "8, 8"}},
                              .sweep = {.defines = {{"TILE", "2, 8"}}}};
        experiment.sweep.local = {"4,4", localSizeFollowing({{"TILE", "8"}, {"N", "4"}}, "8, 8")};
        const VariantSpace space(experiment);
        QCOMPARE(space[space.find(ownSettingsOf(experiment)).value()].label(), "TILE=8 local=TILE,TILE");
        QCOMPARE(localSizeFollowing({{"A", "8"}, {"B", "8"}}, "8, 8"), "");
    }

    void expressionsCountAsInC() {
        const Scope scope({{"N", "1000"},
                           {"TS", "16u"},
                           {"HALF", "(TS/2)"},
                           {"T", "float"},
                           {"SELF", "SELF + 1"},
                           {"Nx", "3"},
                           {"order", "2"},
                           {"höhe", "5"}});
        for (const auto& [text, value] :
             std::initializer_list<std::pair<const char*, double>>{{"(N + TS - 1) / TS * TS", 1008},
                                                                   {"round_up(N, TS)", 1008},
                                                                   {"ceil_div(N, TS)", 63},
                                                                   {"N % HALF == 0 && !(TS < 4)", 1},
                                                                   {"1 << 2 + 1", 8},
                                                                   {"2 * höhe", 10},
                                                                   {"order > 1 and N < 0 or order == 2", 1},
                                                                   {"-2 * -HALF - 1 - 1", 14},
                                                                   {"TS > 8 ? min(N, 4) : 2", 4},
                                                                   {"TS * sizeof(float3)", 256},
                                                                   {"2e9 * N", 2e12}})
            QCOMPARE(scope.valueOf(text), value);
        for (const char* list : {"1000, max(TS, 2)", "1000x16", "N x TS", "NxTS"})
            QCOMPARE(scope.countsOf(list, 1), (std::vector<std::uint64_t>{1000, 16}));
        QCOMPARE(scope.countsOf("Nx", 1), std::vector<std::uint64_t>{3});
        for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"M / 2", "'M' is not a number, a scalar argument or a -D value"},
                 {"TS / N", "'TS / N' comes to 0"},
                 {"N / 0", "divides by zero"},
                 {"8 8", "is not a number or an expression"},
                 {"N = 2", "is not a number or an expression"},
                 {"SELF", "in terms of itself"},
                 {"4,", "is not a number or an expression"},
                 {"2.5", "not a whole number"}})
            VERIFY_CONTAINS(test::refusalOf([&] { scope.countsOf(text, 1); }), message);
    }

    void constraintsLeaveOutVariants() {
        const VariantSpace space(
            sweeping({{"A", "2, 4, 8, 8"}, {"B", "1,2,3"}}, {"n % A == 0", "B <= HALF"}));
        QStringList labels;
        for (std::size_t index = 0; index < space.size(); ++index) {
            labels << space[index].label().c_str();
            QCOMPARE(space.find(space[index]), index);
        }
        QCOMPARE(labels, (QStringList{"A=2 B=1", "A=4 B=1", "A=4 B=2"}));
        QVERIFY(!space.find({{{"A", "2"}, {"B", "2"}}}));
    }

    void aMisspeltNameIsNoticed() {
        Experiment experiment = sweeping({{"TILE", "1,2"}});
        experiment.code = "local float a[TILES];";
        QVERIFY(!usesDefine(experiment, "TILE"));
        QVERIFY(usesDefine(experiment, "TILES") && usesDefine(experiment, "A"));
    }

    void aMalformedSweepIsRefused() {
        const auto refusal = [](const Experiment& experiment) {
            return test::refusalOf([&] { const VariantSpace space(experiment); });
        };
        VERIFY_CONTAINS(refusal(sweeping({{"8,8", ""}})), "'8,8' is not the name of a -D option");
        VERIFY_CONTAINS(refusal(sweeping({{"A", "8,8 16,16"}})), "'8 16' is not one value of A");
        VERIFY_CONTAINS(refusal(sweeping({{"A", "8,"}})), "A needs values");
        VERIFY_CONTAINS(refusal(sweeping({{"A", "8"}}, {"A < C"})), "constraint 'A < C': 'C' is not");
        VERIFY_CONTAINS(refusal(sweeping({{"A", "8"}}, {"A < 8"})), "no combination");
        Pairs many;
        for (const char* name : {"A", "B", "C", "D", "E", "F", "G", "H"})
            many.emplace_back(name, "0,1,2,3,4,5,6,7,8,9");
        VERIFY_CONTAINS(refusal(sweeping(many)), "limit of 1,000,000 variants");
    }

    void aGuidedSearchBeatsARandomOne() {
        const std::string sizes = "1,2,4,8,16,32";
        const VariantSpace space(sweeping({{"A", sizes}, {"B", sizes}, {"C", sizes}, {"D", sizes}}));
        const auto seedsThatFindTheBest = [&](Strategy strategy) {
            int found = 0;
            for (std::uint64_t seed = 0; seed < 5; ++seed) {
                Search search(space, strategy, seed);
                std::optional<double> time;
                for (std::size_t tried = 0; tried < space.size() / 10 && time != 1e6; ++tried) {
                    const std::size_t variant = *search.next();
                    time = madeUpTime(space[variant]);
                    search.record(variant, time);
                }
                found += time == 1e6 ? 1 : 0;
            }
            return found;
        };
        QVERIFY(seedsThatFindTheBest(Strategy::Guided) >= 4);
        QVERIFY(seedsThatFindTheBest(Strategy::Random) <= 2);
    }

    void whoeverTimesIsAlone() {
        DeviceTurns turns;
        std::atomic<int> present = 0;
        std::atomic<int> disturbed = 0;
        const auto work = [&] {
            DeviceTurns::Turn turn(turns);
            for (int round = 0; round < 300; ++round) {
                const bool timing = round % 3 == 0;
                turn.change(timing ? DeviceUse::Alone : DeviceUse::Shared);
                ++present;
                std::this_thread::yield();
                disturbed += timing && present > 1 ? 1 : 0;
                --present;
            }
        };
        {
            const std::array<std::jthread, 4> threads{std::jthread(work), std::jthread(work),
                                                      std::jthread(work), std::jthread(work)};
        }
        QCOMPARE(disturbed.load(), 0);
    }

    void theSampleOfFormat2IsTunedAndItsResultsAreKept() {
        const QString file = copyOfFormat2("tuned");
        const test::Finished finished = test::runClscope({"run", file, "--sweep", "--json"});
        QVERIFY2(finished.status == 0, qPrintable(finished.out + finished.err));
        const QJsonDocument json = QJsonDocument::fromJson(finished.out.toUtf8());
        QCOMPARE(json["variants"].toArray().size(), 3);
        const QJsonValue last = json["variants"][2];
        QCOMPARE(last["label"].toString(), "TS=8 WPT=2");
        QCOMPARE(last["verdict"].toString(), "same");
        const double time = last["time"]["median_ns"].toDouble();
        QCOMPARE(last["time"]["gflop_per_s"].toDouble(), 2 * 32 * 21 * 16 / time);
        QCOMPARE(last["gain"].toDouble(), 1e9 / time);

        const Experiment experiment = loadExperiment(file.toStdString());
        const SweepResult kept = loadResults(resultsFileOf(experiment.file));
        QCOMPARE(kept.variants.at(2).time->median(), time);
        QCOMPARE(kept.fingerprint, fingerprintOf(withSettings(experiment, kept.variants[0].settings)));
        QCOMPARE(formatExperiment(parseExperiment(formatExperiment(experiment), experiment.file)),
                 formatExperiment(experiment));
    }

    void aPlainRunTakesMissingDefinitionsFromTheSweep() {
        Experiment experiment = loadExperiment(copyOfFormat2("plain").toStdString());
        experiment.options.clear();
        saveExperiment(experiment);
        const test::Finished finished = test::runClscope({"run", experiment.file.c_str()});
        VERIFY_CONTAINS(finished.err, "this is the variant TS=4 WPT=1");
        VERIFY_CONTAINS(finished.out, "C = float[32, 21]");
    }

    void theSampleOfResultsOpens() {
        const SweepResult results =
            loadResults(test::sourcePath("tests/lab/samples/results-1.json").toStdString());
        QCOMPARE(results.variants.size(), 3U);
        QCOMPARE(results.find(results.reference)->settings.label(), "TS=4 WPT=1");
        QCOMPARE(results.variants[2].time->times.size(), 10U);
    }

    void aStoppedSweepResumes() {
        Experiment experiment = loadExperiment(copyOfFormat2("stopped").toStdString());
        experiment.sweep.jobs = 1;
        Runner runner;
        const SweepResult stopped = runSweep(runner, experiment, [&](const SweepResult&) { runner.stop(); });
        QCOMPARE(stopped.failure(), "stopped");
        QCOMPARE(stopped.variants.size(), 1U);

        runner.resume();
        int tried = 0;
        const SweepResult resumed =
            runSweep(runner, experiment, [&](const SweepResult&) { ++tried; }, stopped);
        QCOMPARE(resumed.failure(), "");
        QCOMPARE(tried, 2);
        QCOMPARE(resumed.variants.at(0).time->times, stopped.variants[0].time->times);
        QCOMPARE(resumed.variants.at(2).verdict, Verdict::AsReference);

        experiment.steps[0].arguments[1].second = "16";
        experiment.sweep.maxVariants = 1;
        const SweepResult changed = runSweep(runner, experiment, [](const SweepResult&) {}, resumed);
        QCOMPARE(changed.resumed, 0U);
        QCOMPARE(changed.state, SweepResult::State::BudgetSpent);
        QCOMPARE(changed.failure(), "");
    }
};

CLSCOPE_TEST(TuningTest)
#include "tuning_test.moc"
