#include "core/model/lifetimes.h"
#include "tests/model/script.h"
#include "tests/support/property.h"
#include "tests/support/test.h"

using namespace clscope;
using namespace clscope::test;

namespace {

/// The specification's rules for buffers, in the plainest form.
struct ReferenceBuffer {
    Word address = 0;
    Word size = 0;
    int parent = -1;
    int references = 1;
};

bool isAlive(const std::vector<ReferenceBuffer>& buffers, int index) {
    return buffers[index].references > 0 || std::ranges::any_of(buffers, [index](const auto& other) {
               return other.parent == index && other.references > 0;
           });
}

/// The lowest address that no live buffer has, as a driver would reuse it.
Word freeAddress(const std::vector<ReferenceBuffer>& buffers) {
    Word address = 16;
    for (int i = 0; i < std::ssize(buffers); ++i)
        if (buffers[i].address == address && isAlive(buffers, i)) {
            address += 16;
            i = -1;
        }
    return address;
}

} // namespace

class ReplayTest : public QObject {
    Q_OBJECT
private slots:
    void lifetimesMatchASimpleReference() {
        QVERIFY(test::holdsForAll([](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& steps) {
            Script script;
            std::vector<ReferenceBuffer> buffers;
            std::size_t mistakes = 0;
            for (const auto& [action, choice] : steps) {
                const Word fresh = freeAddress(buffers), size = 1 + choice;
                const int index = buffers.empty() ? -1 : choice % static_cast<int>(buffers.size());
                const bool reused =
                    index >= 0 &&
                    std::any_of(buffers.begin() + index + 1, buffers.end(),
                                [&](const auto& later) { return later.address == buffers[index].address; });
                if (index < 0 || reused || action % 6 == 0) {
                    script.call(Function::clCreateBuffer, {0, 0, size}, fresh);
                    buffers.push_back({fresh, size});
                } else if (action % 6 == 1 && buffers[index].parent < 0 && buffers[index].references > 0) {
                    script.call(Function::clCreateSubBuffer, {buffers[index].address, 0, 0, 17, 0, 1}, fresh);
                    buffers.push_back({fresh, 0, index});
                } else if (action % 6 == 2) {
                    script.call(Function::clRetainMemObject, {buffers[index].address});
                    mistakes += !isAlive(buffers, index);
                    buffers[index].references += isAlive(buffers, index);
                } else {
                    script.call(Function::clReleaseMemObject, {buffers[index].address});
                    mistakes += buffers[index].references == 0;
                    buffers[index].references -= buffers[index].references > 0;
                }

                std::int64_t requested = 0;
                for (int i = 0; i < std::ssize(buffers); ++i) {
                    const model::Object& object = script.model[model::ObjectId(i)];
                    RC_ASSERT(object.references == buffers[i].references);
                    RC_ASSERT((object.state() == model::State::Held) == (buffers[i].references > 0));
                    RC_ASSERT((object.state() != model::State::Destroyed) == isAlive(buffers, i));
                    requested += isAlive(buffers, i) ? static_cast<std::int64_t>(buffers[i].size) : 0;
                }
                RC_ASSERT(script.model.requestedBytes.current() == requested);
                RC_ASSERT(script.model.staleUses.size() == mistakes);
            }
        }));
    }

    void addressReusedDuringAReleaseIsANewObject() {
        Script script;
        script.call(Function::clCreateBuffer, {0, 0, 100}, 16);
        script.enter(1, Function::clCreateBuffer, {0, 0, 200});
        script.enter(0, Function::clReleaseMemObject, {16});
        script.leave(1, Function::clCreateBuffer, 16);
        script.leave(0, Function::clReleaseMemObject);
        QCOMPARE(script.model[model::ObjectId(0)].state(), model::State::Destroyed);
        QCOMPARE(script.model[model::ObjectId(1)].state(), model::State::Held);
        QCOMPARE(script.model.requestedBytes.peak().value, 200);
    }

    void historyShowsAnOverRelease() {
        Script script;
        script.call(Function::clCreateBuffer, {0, 0, 100}, 16);
        script.call(Function::clRetainMemObject, {16});
        for (int i = 0; i < 3; ++i)
            script.call(Function::clReleaseMemObject, {16});
        std::vector<int> counts;
        for (const model::ReferenceChange& change : referenceHistory(script.model, model::ObjectId(0)))
            counts.push_back(change.count);
        QCOMPARE(counts, (std::vector{1, 2, 1, 0, -1}));
    }

    void seriesExtremesMatchAScan() {
        QVERIFY(test::holdsForAll([](std::uint32_t seed, std::uint16_t one, std::uint16_t other) {
            model::Series series;
            std::vector<std::int64_t> values;
            for (Nanoseconds time = 0; time < 3000; ++time)
                series.set(time, values.emplace_back((seed = seed * 1664525 + 1013904223) >> 8));
            const auto [from, to] = std::minmax({one % 3000, other % 3000});
            const auto [low, high] = std::minmax_element(values.begin() + from, values.begin() + to + 1);
            RC_ASSERT(series.between(from, to).low == *low);
            RC_ASSERT(series.between(from, to).high == *high);
        }));
    }
};

CLSCOPE_TEST(ReplayTest)
#include "replay_test.moc"
