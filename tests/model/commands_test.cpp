#include "core/api/opencl.h"
#include "core/model/accesses.h"
#include "core/model/details.h"
#include "core/model/lifetimes.h"
#include "tests/model/script.h"
#include "tests/support/test.h"

using namespace clscope;
using namespace clscope::test;
using model::CommandId;
using model::ObjectId;
using model::State;

namespace {

constexpr Word queue = 0x100, buffer = 0x200, commandBuffer = 0x300;
constexpr ObjectId bufferId(1);

/// A queue and a buffer of 1,000 bytes.
struct Queued : Script {
    Word token = 0;

    explicit Queued(Word flags = 0) {
        call(Function::clCreateCommandQueue, {0, 0, flags}, queue);
        call(Function::clCreateBuffer, {0, 0, 1000}, buffer);
    }
    void read(Word offset, Word size, bool blocking = false) {
        enter(0, Function::clEnqueueReadBuffer,
              {queue, buffer, blocking, offset, size, 0x7000, 0, 0, 0, ++token});
        leaveWith(0, Function::clEnqueueReadBuffer, {0, 0, true, 0});
    }
    void end(Word ofToken, Word status, Word queued = 0, Word wait = 0, Word duration = 0) {
        replay.commands().end(std::array<Word, 6>{ofToken, status, queued, 0, wait, duration});
    }
    const model::Command& command(int row) const { return model[CommandId(row)]; }
};

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT
private slots:
    void aCommandKeepsItsBufferUntilItIsSeenToBeOver() {
        Queued script;
        script.read(0, 1000);
        script.call(Function::clReleaseMemObject, {buffer});
        QCOMPARE(script.model[bufferId].state(), State::Lingering);
        QCOMPARE(holdersAt(script.model, bufferId, script.model.end).commands, std::vector{CommandId(0)});
        script.call(Function::clFinish, {queue});
        QVERIFY(script.command(0).finished);
        QCOMPARE(script.model[bufferId].state(), State::Destroyed);
    }

    void aBlockingCommandEndsEarlierOnesOnlyInOrder() {
        for (const Word flags : {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
            Queued script(flags);
            script.read(0, 10);
            script.read(10, 10, true);
            QCOMPARE(bool(script.command(0).finished), flags == 0);
            QVERIFY(script.command(1).finished);
        }
    }

    void deviceTimesLandBetweenTheEnqueueAndTheWait() {
        Queued script;
        script.read(0, 10);
        script.model.end += 5000;
        script.end(1, CL_COMPLETE, 9'000'000'000, 300, 2000);
        const model::Command& command = script.command(0);
        QVERIFY(command.measured());
        QCOMPARE(command.duration.ns(), 2000);
        QCOMPARE(command.queued(), script.model[command.call].start);
        QCOMPARE(command.start, command.queued() + 300);
    }

    void aFailedCommandHasItsStatusAndNoTimes() {
        Queued script;
        script.read(0, 10);
        script.end(1, static_cast<Word>(CL_OUT_OF_RESOURCES));
        QCOMPARE(script.model.failedCommands, std::vector{CommandId(0)});
        QCOMPARE(script.command(0).status, CL_OUT_OF_RESOURCES);
        QVERIFY(!script.command(0).measured());
    }

    void aRectangleCoversItsRowsOnly() {
        Queued script;
        script.call(Function::clEnqueueReadBufferRect, {queue, buffer, 0, 25,  4, 2, 0, 25,     0, 0, 0, 25,
                                                        8,     3,      1, 100, 0, 0, 0, 0x7000, 0, 0, 0, 1});
        const std::vector<model::MemoryAccess> accesses = accessesOf(script.model, CommandId(0));
        QCOMPARE(accesses.size(), 1U);
        QCOMPARE(accesses[0].access, api::Access::Read);
        QCOMPARE(accesses[0].region, (model::Region{204, 8, 3, 1, 100, 300}));
        QCOMPARE(transferBytes(script.model, CommandId(0)), 24U);
    }

    void aCommandBufferGivesItsCommandsAtEachEnqueueAndKeepsTheirObjects() {
        Queued script;
        script.call(Function::clCreateCommandBufferKHR, {1, 9, queue}, commandBuffer);
        script.call(Function::clCommandFillBufferKHR, {commandBuffer, 0, 0, buffer, 5, 7, 4, 40, 80});
        const model::CallId recording(script.model.calls.size() - 1);
        script.call(Function::clReleaseMemObject, {buffer});
        for (const Word token : {1, 2})
            script.call(Function::clEnqueueCommandBufferKHR, {0, 0, commandBuffer, 0, 0, 0, token});
        QCOMPARE(script.model.commands.size(), 4U);
        for (const CommandId fill : {CommandId(0), CommandId(2)}) {
            QVERIFY(script.model[fill].accepted && script.model[fill].queue == ObjectId(0));
            QCOMPARE(definitionOf(script.model, fill), recording);
            QCOMPARE(accessesOf(script.model, fill).at(0).region, (model::Region{40, 80}));
        }
        script.call(Function::clReleaseCommandBufferKHR, {commandBuffer});
        QCOMPARE(script.model[bufferId].state(), State::Lingering);
        script.call(Function::clFinish, {queue});
        QCOMPARE(script.model[bufferId].state(), State::Destroyed);
        QVERIFY(script.model.staleUses.empty());
    }
};

CLSCOPE_TEST(CommandsTest)
#include "commands_test.moc"
