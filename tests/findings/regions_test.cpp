#include "core/findings/regions.h"
#include "tests/support/test.h"

#include <bitset>
#include <random>

using namespace clscope;

namespace {

using Bytes = std::bitset<512>;

model::Region randomRegion(std::mt19937& random) {
    model::Region region{.offset = random() % 100,
                         .width = 1 + random() % 8,
                         .rows = 1 + random() % 4,
                         .slices = 1 + random() % 3};
    region.rowPitch = region.width + random() % 8;
    region.slicePitch = region.rowPitch * (region.rows + random() % 3);
    return region;
}

Bytes bytesOf(const model::Region& region) {
    Bytes bytes;
    for (std::uint64_t i = 0; i < region.bytes(); ++i)
        bytes.set(region.offset + i % region.width + i / region.width % region.rows * region.rowPitch +
                  i / region.width / region.rows * region.slicePitch);
    return bytes;
}

} // namespace

class RegionsTest : public QObject {
    Q_OBJECT

private slots:
    void coveringNeedsEveryByte() {
        const model::Region rows{.offset = 8, .width = 4, .rows = 3, .rowPitch = 16, .slicePitch = 48};
        QVERIFY(findings::covers(rows, rows));
        QVERIFY(findings::covers({8, 36}, rows));
        QVERIFY(!findings::covers({8, 35}, rows));
        QVERIFY(!findings::covers({9, 100}, rows));
        QVERIFY(!findings::covers(rows, {8, 36}));
    }

    void agreeWithSetsOfSingleBytes() {
        std::mt19937 random(1);
        for (int round = 0; round < 2000; ++round) {
            const model::Region probe = randomRegion(random);
            findings::ByteSet set;
            Bytes expected;
            for (int i = 0; i < 4; ++i) {
                const model::Region region = randomRegion(random);
                QCOMPARE(findings::overlap(region, probe), (bytesOf(region) & bytesOf(probe)).any());
                QVERIFY(!findings::covers(region, probe) || (bytesOf(probe) & ~bytesOf(region)).none());
                set.insert(region);
                expected |= bytesOf(region);
                QCOMPARE(set.countOf(probe), (expected & bytesOf(probe)).count());
            }
        }
    }
};

CLSCOPE_TEST(RegionsTest)
#include "regions_test.moc"
