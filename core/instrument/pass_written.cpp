#include "core/instrument/embedded.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"
#include "core/instrument/words.h"

// Written memory has a map, and not a poison value, which would change what the program reads and would
// sooner or later occur in real data. A buffer that starts unwritten gets a byte for each four, which every
// group marks. A read to the host fetches its part of the map too, and a map that turns out to be full is
// dropped.

namespace clscope::instrument {
namespace {

class WrittenPass : public Pass {
public:
    using Pass::Pass;

    bool wants(const Access& access) override {
        return (access.writes || checksReads()) && mayReachArgument(draft, access);
    }

    bool wants(Hook hook, const Stmt* node) override {
        return hook == Hook::Builtin && builtinOf(node) == Builtin::Copy &&
               spaceOf(cast<CallExpr>(node)->getArg(0)->getType()->getPointeeType()) == twin::Space::Global;
    }

    void onMemory(MemoryEvent& event) override {
        constexpr std::size_t mostReadWords = 16;
        const std::vector<std::uint32_t> words = wordsReachedBy(draft, event);
        const auto call = [&](const char* function, std::uint32_t offset) {
            return fmt::format("{}(_cs, {}, {} + {}, {})", function, event.bounds, event.address, offset,
                               event.allowed);
        };
        // A read is fine if any part of it is written, so one of a large struct is let through.
        if (event.access.reads && checksReads() && words.size() <= mostReadWords) {
            Code isUnwritten = "true";
            for (const std::uint32_t offset : words)
                isUnwritten += " & " + call("_cs_isUnwritten", offset);
            event.isUnwritten = draft.newName();
            event.before +=
                fmt::format("bool {0} = {1}; _cs_keepFirst(&_cs->unwritten, {0}, "
                            "_CS_FAULT({2}, _CS_UNWRITTEN, {3}.whole), {4} - {3}.start); ",
                            event.isUnwritten, isUnwritten, event.site.place, event.bounds, event.address);
        }
        for (const std::uint32_t offset : words)
            if (event.access.writes)
                event.before += call("_cs_markWritten", offset) + "; ";
    }

    void onBuiltin(BuiltinEvent& event) override {
        event.before += fmt::format(
            "_cs_markCopy({0}.map, {1} - {0}.start, sizeof(*{2}), {0}.traits & _CS_MAPPED ? {3} : 0, "
            "{4}, _cs_inGroup(), _cs_groupItems()); ",
            event.bounds[0], addressOf(event.arguments[0], twin::Space::Global), event.arguments[0],
            event.arguments[2], event.call->getNumArgs() == 5 ? event.arguments[3] : "1");
    }

    Support support() override {
        return {.fields = "_cs_Kept unwritten; ",
                .functions = clscope_pass_written,
                .atEnd = checksReads() ? "_cs_report(_cs, unwritten); " : ""};
    }

private:
    bool checksReads() const { return draft.request.purpose == twin::Purpose::Inspect; }
};

} // namespace

std::unique_ptr<Pass> writtenPass(Draft& draft) {
    return std::make_unique<WrittenPass>(draft);
}

} // namespace clscope::instrument
