#include "core/model/loader.h"
#include "core/model/sites.h"
#include "core/query/bottleneck.h"
#include "core/query/call_tree.h"
#include "core/query/commands.h"
#include "core/query/host_functions.h"
#include "core/query/listing.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <numeric>
#include <random>

using namespace clscope;
using namespace clscope::query;
using namespace clscope::test;
using model::Model;

namespace {

constexpr Nanoseconds millisecond = 1'000'000;

Model traced(const QStringList& command, const QStringList& options = {},
             const QStringList& environment = {}) {
    return model::load(record(command, options, environment).session.toStdString());
}

Nanoseconds sumOf(const DeviceTime& time) {
    return std::accumulate(time.parts.begin(), time.parts.end(), Nanoseconds{0});
}

/// The node that these names lead to from the root; an empty one if there is none.
CallNode nodeAt(const CallTree& tree, std::initializer_list<std::string> names) {
    const CallNode* node = tree.data();
    for (const std::string& name : names) {
        const auto child =
            std::ranges::find(node->children, name, [&](std::uint32_t i) { return tree[i].name; });
        if (child == node->children.end())
            return {};
        node = &tree[*child];
    }
    return *node;
}

} // namespace

/// Where the time and the memory of tests/programs/phases.c go.
class CostsTest : public QObject {
    Q_OBJECT

    Model m_model;

    int lineOfCall(model::CallId call) const { return siteOf(m_model, call)->line; }
    static int lineWith(const QString& marker) { return lineOf("tests/programs/phases.c", marker); }

private slots:
    void initTestCase() { m_model = traced({programPath("phases")}); }

    void plainNamesOfFunctions() {
        const auto plain = [](const std::string& name) {
            model::Frame frame;
            frame.function = name;
            return asText(model::plainFunctionOf(frame));
        };
        QCOMPARE(plain("unsigned int solve<float, 3>"), "solve");
        QCOMPARE(plain("void app::(anonymous namespace)::Service::load<int>"), "app::Service::load");
        QCOMPARE(plain("load(int, char const*)::Reader::next"), "load(int, char const*)::Reader::next");
    }

    void thePartsOfAnyRangeAddUpToIt() {
        const Model pipeline = traced({programPath("two_queues"), "20", "faulty"});
        std::mt19937_64 random(1);
        for (const Model* model : {&std::as_const(m_model), &pipeline}) {
            const DeviceTime whole = takeOverview(*model).devices.at(0);
            QCOMPARE(sumOf(whole), model->end);
            for (int trial = 0; trial < 100; ++trial) {
                const Nanoseconds cut = (*model)[model::CallId(random() % model->calls.size())].start +
                                        static_cast<Nanoseconds>(random() % 20'000);
                const DeviceTime before = takeOverview(*model, {0, cut}).devices.at(0);
                const DeviceTime after = takeOverview(*model, {cut, model::never}).devices.at(0);
                QCOMPARE(sumOf(before), std::min(cut, model->end));
                // The estimate of tracing's part begins afresh at the cut, and comes out of the idle ones.
                const Nanoseconds slack =
                    std::abs(before[TimeUse::Tracing] + after[TimeUse::Tracing] - whole[TimeUse::Tracing]) +
                    whole[TimeUse::Tracing];
                QCOMPARE(sumOf(before) + sumOf(after), sumOf(whole));
                QCOMPARE(before.busy() + after.busy(), whole.busy());
                for (std::size_t use = 0; use < timeUseCount; ++use)
                    QVERIFY(std::abs(before.parts[use] + after.parts[use] - whole.parts[use]) <= slack);
            }
        }
    }

    void eachIdleMomentHasItsCauseAndItsLine() {
        const Overview overview = takeOverview(m_model);
        const DeviceTime& time = overview.devices.at(0);
        QVERIFY(time.timed);
        QCOMPARE(time[TimeUse::Kernels], overview.kernels.at(0).times.total);
        QCOMPARE(time[TimeUse::Build],
                 m_model.timeByFunction[static_cast<std::size_t>(api::Function::clBuildProgram)]);
        const auto thinking = std::ranges::find_if(time.sites, [&](const IdleSite& site) {
            return site.cause == TimeUse::HostCode && site.after && site.call &&
                   lineOfCall(site.after) == lineWith("clEnqueueReadBuffer") &&
                   lineOfCall(site.call) == lineWith("clEnqueueWriteBuffer");
        });
        QVERIFY(thinking != time.sites.end());
        QCOMPARE(thinking->count, 4);
        QVERIFY(thinking->time >= 80 * millisecond);
        const auto gated = std::ranges::find(time.sites, TimeUse::Dependency, &IdleSite::cause);
        QVERIFY(gated != time.sites.end() && gated->time >= 30 * millisecond);
        QCOMPARE(lineOfCall(gated->call), lineWith("launch(gate)"));
        QVERIFY(time[TimeUse::Wait] > 0 && time[TimeUse::LaunchLatency] > 0 &&
                time[TimeUse::FirstLaunch] > 0);
        VERIFY_CONTAINS(describeWholeTime(m_model, overview, 0), "The device is idle for");
    }

    void theFilterMatchesAnyFrameAndTheRestIsSetAside() {
        QCOMPARE(listLaunches(m_model, {{.text = "warm_up"}}, {}).size(), 3);
        QCOMPARE(listCalls(m_model, {{.text = "__libc_start"}}, {}).size(), 0);
        const Overview overview = takeOverview(m_model, {}, {.text = "solve"});
        const DeviceTime& time = overview.devices.at(0);
        QCOMPARE(overview.calls.count, 15);
        QCOMPARE(time[TimeUse::Build], 0);
        QCOMPARE(sumOf(time), m_model.end);
        VERIFY_CONTAINS(describeBottleneck(m_model, overview, 0), "of the time that passes the filter");
    }

    void withoutDeviceTimesNothingIsCalledIdle() {
        for (const Model& model :
             {traced({programPath("two_queues"), "1", "clean"}, {}, onRusticl()),
              traced({programPath("storm"), "launch", "5000"}, {"--device-timing", "off"})}) {
            const Overview overview = takeOverview(model);
            const DeviceTime& time = overview.devices.at(0);
            QVERIFY(!time.timed);
            QCOMPARE(sumOf(time), model.end);
            QCOMPARE(time[TimeUse::Wait], model.blockedTime);
            VERIFY_CONTAINS(describeBottleneck(model, overview, 0), "No command has device times");
        }
    }

    void aSampleOfALargeSessionIsClose() {
        QVERIFY(!sampleOverview(m_model, {}, {}));
        const Model large = traced({programPath("storm"), "args", "1500000"});
        const Overview estimate = sampleOverview(large, {}, {.text = "clSetKernelArg"}).value();
        QVERIFY(estimate.sampled);
        QVERIFY(std::abs(sumOf(estimate.devices.at(0)) - large.end) < large.end / 100);
        QVERIFY(estimate.calls.count > 1'400'000 && estimate.calls.count < 1'600'000);
    }

    void costsGoToEveryCallerInBothDirections() {
        const StackCosts found = costsByStack(m_model);
        const CallTree down = buildCallTree(m_model, found, Direction::TopDown);
        QCOMPARE(down[0].children.size(), 1);
        QCOMPARE(nodeAt(down, {"main", "solve"}).costs[Cost::BytesMoved], 5 * (256 + 128) * 1024);
        QCOMPARE(nodeAt(down, {"main"}).costs[Cost::HostWaiting], m_model.blockedTime);
        QCOMPARE(down[0].costs[Cost::Peak], m_model.requestedBytes.peak().value);
        const Costs allocate = nodeAt(down, {"main", "allocate"}).costs;
        QCOMPARE(allocate[Cost::Allocated], (4 << 20) + 3072);
        QCOMPARE(allocate[Cost::Peak], 4 << 20);
        QCOMPARE(allocate[Cost::Leaked], 3072);

        const CallTree up = buildCallTree(m_model, found, Direction::BottomUp);
        QCOMPARE(nodeAt(up, {"smooth"}).costs[Cost::DeviceTime], kernelStatistics(m_model).at(0).times.total);
        const std::uint64_t warming = nodeAt(up, {"smooth", "launch", "warm_up"}).costs[Cost::DeviceTime];
        QVERIFY(warming > 0);
        QCOMPARE(warming, nodeAt(down, {"main", "warm_up"}).costs[Cost::DeviceTime]);
    }

    void phasesAppearWithoutAnnotation() {
        const FunctionLevels levels = hostFunctions(m_model).at(0);
        QCOMPARE(levels.size(), 2);
        QStringList names;
        for (const FunctionVisit& visit : levels[0])
            names << asText(m_model[m_model[visit.first].stack].frames[visit.frame].function);
        QCOMPARE(names, QStringList({"warm_up", "allocate", "solve", "wait_for_input", "allocate"}));
        QCOMPARE(levels[1].size(), 7); // The launches of the warm-up are one visit.
    }

    void transfersGroupByBufferAndLine() {
        const std::vector<TransferGroup> groups = transferGroups(m_model);
        QCOMPARE(groups.size(), 2);
        const TransferGroup& reads = *std::ranges::find(groups, api::CommandKind::Read, &TransferGroup::kind);
        QCOMPARE(reads.bytes, 5 * 128 * 1024);
        QCOMPARE(listTransfers(m_model, {}, inGroupOf(m_model, reads.first), {}).size(), 5);

        const std::vector<TransferGroup> remade = transferGroups(traced({programPath("heat")}));
        QCOMPARE(std::ranges::find(remade, api::CommandKind::Read, &TransferGroup::kind)->objects, 12);
    }

    void localMemoryIncludesLocalArguments() { QCOMPARE(localMemoryByKernel(m_model).at("smooth"), 256); }
};

CLSCOPE_TEST(CostsTest)
#include "costs_test.moc"
