// Sessions with valid checksums and invalid contents. An input is either a chunk's raw streams, or a list of
// edits to the records of a sample session, which reaches far deeper into the model.
#include "core/base/error.h"
#include "core/compare/data_trace.h"
#include "core/findings/finding.h"
#include "core/model/accesses.h"
#include "core/model/describe.h"
#include "core/model/held_bytes.h"
#include "core/model/lifetimes.h"
#include "core/model/loader.h"
#include "core/model/marks.h"
#include "core/model/sites.h"
#include "core/model/statistics.h"
#include "core/query/call_tree.h"
#include "core/query/command_data.h"
#include "core/query/host_functions.h"
#include "core/query/overview.h"
#include "core/query/tracing_cost.h"
#include "core/report/attachments.h"
#include "core/report/report.h"
#include "core/session/reader.h"
#include "core/share/cutting.h"

#include <fuzzer/FuzzedDataProvider.h>
#include <sys/mman.h>

namespace {

using namespace clscope;
using session::Word;

struct OwnedRecord {
    session::Record record;
    std::vector<Word> words;
};

std::vector<OwnedRecord> readSample(const char* path) {
    std::vector<OwnedRecord> records;
    for (session::Reader reader(path); reader.nextChunk();)
        for (session::Record record; reader.next(record);)
            records.push_back({record, {record.words.begin(), record.words.end()}});
    return records;
}

void edit(std::vector<OwnedRecord>& records, FuzzedDataProvider& input) {
    const auto pick = [&input](auto& items) -> auto& {
        return items[input.ConsumeIntegralInRange<std::size_t>(0, items.size() - 1)];
    };
    OwnedRecord& target = pick(records);
    OwnedRecord other = pick(records);
    target.words.resize(std::max<std::size_t>(target.words.size(), 1));
    other.words.resize(std::max<std::size_t>(other.words.size(), 1));
    switch (input.ConsumeIntegralInRange(0, 7)) {
    case 0: pick(target.words) = input.ConsumeIntegral<Word>(); break;
    case 1: pick(target.words) = input.ConsumeIntegral<std::uint8_t>(); break;
    case 2: pick(target.words) = pick(other.words); break;
    case 3: target.words.resize(input.ConsumeIntegralInRange(0, 24)); break;
    case 4: target.record.kind = session::Kind{input.ConsumeIntegralInRange<std::uint8_t>(0, 35)}; break;
    case 5: // A call becomes another, if its return follows.
        target.record.function = input.ConsumeIntegral<std::uint8_t>();
        if (&target != &records.back())
            (&target + 1)->record.function = target.record.function;
        break;
    case 6: std::swap(target, pick(records)); break;
    default: records.insert(records.begin() + (&target - records.data()), other);
    }
}

session::Streams streamsFrom(FuzzedDataProvider& input) {
    session::Streams streams;
    if (input.ConsumeBool()) {
        for (session::Stream& stream : streams) {
            const std::string bytes = input.ConsumeRandomLengthString();
            stream = {{bytes.begin(), bytes.end()}, bytes.size()};
        }
        return streams;
    }
    static const std::array samples{
        readSample(TESTS "/fuzz/sample.clscope"), readSample(TESTS "/session/format-2.0-insides.clscope"),
        readSample(TESTS "/session/format-2.2.clscope"), readSample(TESTS "/session/format-2.3.clscope"),
        readSample(TESTS "/session/format-2.4.clscope")};
    std::vector<OwnedRecord> records = input.PickValueInArray(samples);
    while (input.remaining_bytes() > 0)
        edit(records, input);
    session::ChunkEncoder encoder;
    Nanoseconds time = 0;
    for (auto& [record, words] : records) {
        record.words = words;
        record.time = time = std::max(time, record.time);
        encoder.add(record);
    }
    encoder.swapOut(streams);
    return streams;
}

void askAboutContents(const model::Model& model) {
    for (const model::VersionId version : model.contents.versions.ids()) {
        describeStatistics(model[version]);
        interpretationOf(model, version).placeOf(5);
        try {
            heldBytesAt(model, model[version].object, momentOf(model[version]));
        } catch (const Error&) {
            continue; // It may refuse, but not crash.
        }
    }
    for (const model::CommandId command : model.commands.ids())
        query::dataOf(model, command);
    if (const auto trace = compare::dataTraceOf(model))
        compareData(*trace, *trace).describe();
}

void askEverything(const model::Model& model) {
    askAboutContents(model);
    for (const model::CallId call : model.calls.ids()) {
        describeArguments(model, call);
        describeSite(model, call);
    }
    for (const model::CommandId command : model.commands.ids()) {
        accessesOf(model, command);
        describeBindings(model, model[command].launch);
    }
    for (const model::ObjectId object : model.objects.ids()) {
        referenceHistory(model, object);
        holdersAt(model, object, releasedAt(model, object));
    }
    buildCallTree(model, query::costsByStack(model), query::Direction::TopDown);
    query::hostFunctions(model);
    describeEnding(model);
    query::describeTracingCost(model);
    const query::Scope whole(model);
    const report::Digest digest = report::digestOf(model, whole);
    report::asText(model, digest, whole);
    report::asJson(model, digest, whole);
    for (const session::Part part : session::allParts) {
        report::listingOf(model, model.attachments, part);
        recordOf(model, model.attachments, part);
    }
}

void trimToTheMiddle(const std::string& path, const model::Model& model) {
    static const std::string copy = "/proc/self/fd/" + std::to_string(memfd_create("copy", 0));
    try {
        session::Writer writer(copy);
        share::writeRanges(path, std::array{model::TimeRange{model.end / 2, model.end / 4 * 3}}, writer,
                           [](double) {});
    } catch (const Error&) {
        return; // It may refuse, but not crash.
    }
    model::load(copy);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("session", 0));
    FuzzedDataProvider input(data, size);
    const std::vector<char> chunk = compressChunk(streamsFrom(input));
    std::ofstream(path) << session::magic << std::string_view("\2\0\0\0", 4)
                        << std::string_view(chunk.data(), chunk.size());
    const model::Model model = model::load(path);
    askEverything(model);
    trimToTheMiddle(path, model);
    return 0;
}
