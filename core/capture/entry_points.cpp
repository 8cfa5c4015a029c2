#include "core/capture/entry_points.h"

#include "core/api/call_table.h"

#include <mutex>

namespace clscope::capture {
namespace {

constexpr std::size_t slotsPerFunction = 5;
constexpr std::size_t untracedSlots = 96;
constexpr std::size_t mostUntracedArguments = 20;

template <std::size_t>
using AnyWord = Word;

template <std::size_t... index>
Word callWithWords(Word address, const Word* arguments) {
    return fromWord<Word (*)(AnyWord<index>...)>(address)(arguments[index]...);
}

/// For a target that lacks the parameter at `missing`. It ignores the spare word at the end.
template <std::size_t missing, std::size_t... index>
Word callWithout(Word address, const Word* arguments) {
    return fromWord<Word (*)(AnyWord<index>...)>(address)(arguments[index + (index >= missing)]...);
}

/// The upper half of a register that holds 32 bits is undefined.
constexpr Word cleaned(Word word, const api::Parameter& parameter) {
    if (parameter.bytes != 4 || parameter.type >= api::Type::Handle)
        return word;
    return parameter.type == api::Type::Signed ? static_cast<Word>(static_cast<cl_int>(word))
                                               : static_cast<cl_uint>(word);
}

struct Slot {
    Target target;
    bool lacksParameter = false;
};
std::array<std::array<Slot, slotsPerFunction>, api::functionCount> slots;
std::mutex slotsMutex;

template <std::size_t function, typename Indices = std::make_index_sequence<api::table::rows[function].count>>
struct Entries;

template <std::size_t function, std::size_t... index>
struct Entries<function, std::index_sequence<index...>> {
    static constexpr const api::Signature& row = api::table::rows[function];
    static constexpr std::size_t revised =
        std::ranges::find_if(row.parameters(), &api::Parameter::since) - row.parameters().begin();

    template <std::size_t slot>
    static Word entry(AnyWord<index>... values) {
        return enter(slots[function][slot], {values...});
    }

    static Word enter(const Slot& slot, std::array<Word, row.count + 1> words) {
        if constexpr (revised < row.count) {
            if (slot.lacksParameter) {
                std::shift_right(words.begin() + revised, words.end(), 1);
                words[revised] = 0;
            }
        }
        ((words[index] = cleaned(words[index], row.declared[index])), ...);
        Invocation call(static_cast<Function>(function), words.data(), slot.target);
        call.entryFrame = __builtin_dwarf_cfa();
        return call.run();
    }

    static constexpr auto entries = []<std::size_t... slot>(std::index_sequence<slot...>) {
        return std::array{entry<slot>...};
    }(std::make_index_sequence<slotsPerFunction>());

    static Word at(std::size_t slot) { return toWord(entries[slot]); }
    static Slot slotFor(Word target, cl_version revision) {
        if constexpr (revised < row.count)
            if (revision < row.declared[revised].since)
                return {{target, callWithout<revised, index...>}, true};
        return {{target, callWithWords<index...>}};
    }
};

struct Row {
    Word (*entryAt)(std::size_t slot);
    Slot (*slotFor)(Word target, cl_version revision);
};
constexpr auto rows = []<std::size_t... function>(std::index_sequence<function...>) {
    return std::array{Row{Entries<function>::at, Entries<function>::slotFor}...};
}(std::make_index_sequence<api::functionCount>());

struct Untraced {
    std::array<char, 96> name{};
    Word target = 0;
};
std::array<Untraced, untracedSlots> untraced;

template <std::size_t... index>
[[gnu::noinline]] Word enterUntraced(const Untraced& extension, std::array<Word, sizeof...(index)> words) {
    Word name = toWord(extension.name.data()), returned = 0;
    auto callExtension = [&] { returned = callWithWords<index...>(extension.target, words.data()); };
    Invocation(Function::untracedExtension, &name, targetFor(callExtension)).run();
    return returned;
}

/// It passes on more words than any function takes. The spare ones are whatever its caller's stack holds.
template <std::size_t slot, std::size_t... index>
[[gnu::no_sanitize("thread")]] Word untracedEntry(AnyWord<index>... values) {
    return enterUntraced<index...>(untraced[slot], {values...});
}

template <std::size_t slot, std::size_t... index>
constexpr auto untracedEntryWith(std::index_sequence<index...>) {
    return untracedEntry<slot, index...>;
}

} // namespace

const Target& Invocation::firstTargetOf(Function function) {
    static constexpr Target missing{
        0, [](Word, const Word*) { return static_cast<Word>(CL_INVALID_OPERATION); }};
    const Target& target = slots[static_cast<std::size_t>(function)][0].target;
    return target.address != 0 ? target : missing;
}

Word entryPointFor(Function function, Word target, cl_version revision) {
    const Row& row = rows[static_cast<std::size_t>(function)];
    const std::lock_guard lock(slotsMutex);
    for (std::size_t index = 0; Slot & slot : slots[static_cast<std::size_t>(function)]) {
        if (slot.target.address == 0)
            slot = row.slotFor(target, revision);
        if (slot.target.address == target)
            return row.entryAt(index);
        ++index;
    }
    return 0;
}

Word entryPointForUntraced(std::string_view name, Word target) {
    static constexpr auto entries = []<std::size_t... slot>(std::index_sequence<slot...>) {
        return std::array{untracedEntryWith<slot>(std::make_index_sequence<mostUntracedArguments>())...};
    }(std::make_index_sequence<untracedSlots>());
    const std::lock_guard lock(slotsMutex);
    for (std::size_t index = 0; index < untraced.size(); ++index) {
        if (untraced[index].target == 0) {
            name.copy(untraced[index].name.data(), untraced[index].name.size() - 1);
            untraced[index].target = target;
        }
        if (untraced[index].target == target)
            return toWord(entries[index]);
    }
    return 0;
}

} // namespace clscope::capture
