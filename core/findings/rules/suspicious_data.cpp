#include "core/findings/inspection.h"
#include "core/model/versions.h"

#include <cmath>
#include <set>

namespace clscope::findings {
namespace {

using api::Scalar;

/// A sample's distinct words that are not zero, in the ways that they can be read.
class Bits {
public:
    explicit Bits(const session::Sample& sample) : m_pairs(sample.begin(), sample.end()) {
        m_pairs.erase(0);
        for (const std::uint64_t pair : m_pairs)
            m_words.insert({lowOf(pair), highOf(pair)});
        m_words.erase(0);
    }

    /// What the bytes seem to be, if that is not the parameter's type.
    std::string_view otherThan(api::ElementType type) const {
        switch (type.scalar) {
        case Scalar::Float:
            return areLongs()               ? "64-bit integers"
                   : areInts()              ? "32-bit integers"
                   : areDoubles(type.width) ? "doubles"
                                            : "";
        case Scalar::Double:
            return areLongs()        ? "64-bit integers"
                   : areInts()       ? "32-bit integers"
                   : areFloatPairs() ? "floats"
                                     : "";
        case Scalar::Int:
            return areDoubles(type.width)          ? "doubles"
                   : areFloats()                   ? "floats"
                   : type.width == 1 && areLongs() ? "64-bit integers"
                                                   : "";
        case Scalar::Long: return allPairs(isOrdinaryDouble) && areDoubles(1) ? "doubles" : "";
        default: return "";
        }
    }

private:
    static constexpr std::size_t fewest = 6;

    static std::uint32_t lowOf(std::uint64_t pair) { return static_cast<std::uint32_t>(pair); }
    static std::uint32_t highOf(std::uint64_t pair) { return static_cast<std::uint32_t>(pair >> 32); }
    static bool isOrdinary(double value) { return std::abs(value) > 1e-7 && std::abs(value) < 1e9; }
    static bool isOrdinaryFloat(std::uint32_t word) { return isOrdinary(std::bit_cast<float>(word)); }
    static bool isOrdinaryDouble(std::uint64_t pair) { return isOrdinary(std::bit_cast<double>(pair)); }
    /// Whether the word is an int so near zero that, read as a float, it would be a denormal or NaN.
    static bool isSmallInt(std::uint32_t word) { return word + (1U << 23) < 1U << 24; }

    template <typename Test>
    bool allPairs(Test test) const {
        return m_pairs.size() >= fewest && std::ranges::all_of(m_pairs, test);
    }

    bool areInts() const { return m_words.size() >= fewest && std::ranges::all_of(m_words, isSmallInt); }
    bool areFloats() const {
        return m_words.size() >= fewest && std::ranges::all_of(m_words, isOrdinaryFloat);
    }
    bool areLongs() const {
        return allPairs(
            [](std::uint64_t pair) { return isSmallInt(lowOf(pair)) && pair + (1U << 23) < 1U << 24; });
    }
    /// The lower half of a double is zero or noise, and seldom an ordinary float.
    bool areFloatPairs() const {
        return m_pairs.size() >= 2 * fewest && allPairs([](std::uint64_t pair) {
                   return isOrdinaryFloat(lowOf(pair)) && isOrdinaryFloat(highOf(pair));
               });
    }
    /// A vector may well have a component that is always zero.
    bool areDoubles(int width) const {
        const auto noisy = std::ranges::count_if(m_pairs, [](std::uint64_t pair) {
            return lowOf(pair) != 0 && !isOrdinaryFloat(lowOf(pair)) && !isSmallInt(lowOf(pair));
        });
        const bool round = width == 1 && allPairs([](std::uint64_t pair) { return lowOf(pair) == 0; });
        return allPairs(isOrdinaryDouble) && (round || 3 * static_cast<std::size_t>(noisy) >= m_pairs.size());
    }

    std::set<std::uint64_t> m_pairs;
    std::set<std::uint32_t> m_words;
};

} // namespace

void findSuspiciousData(Inspection& inspection) {
    const Model& model = inspection.model;
    for (const auto& [id, sample] : model.contents.samples) {
        const model::Version& version = model[id];
        const CommandId writer = lastWriterOf(model, id);
        const bool isUploaded = writer ? model[writer].kind == api::CommandKind::Write ||
                                             model[writer].kind == api::CommandKind::Unmap
                                       : hasInitialData(model, version.object);
        if (!isUploaded || mayBeFromSkip(model, id, writer) || version.argument < 0 ||
            model[version.object].kind == ObjectKind::Image)
            continue;
        const std::optional<model::ValueType> type =
            parameterTypeOf(model, model[model[version.command].launch].kernelObject, version.argument);
        const std::string_view other = type && !type->isStruct() ? Bits(sample).otherThan(type->element) : "";
        Finding* finding = other.empty() ? nullptr
                                         : inspection.add(Rule::SuspiciousData, Severity::Note,
                                                          version.command, version.argument);
        if (!finding)
            continue;
        finding->message = fmt::format(
            "{} takes {} as {}, but the bytes that were uploaded look like {}.",
            capitalized(actorOf(model, version.command)),
            reachedObject(model, version.command, version.object, version.argument), type->name(), other);
        finding->advice =
            fmt::format("Convert the host's array to {} before the upload. NumPy, for one, makes int64 of "
                        "whole numbers and float64 of others. This rests on a sample of the bits.",
                        api::ElementType{type->element.scalar}.name());
        finding->object = version.object;
        finding->related.push_back(
            {"uploaded here", writer ? model[writer].call : model[version.object].createdBy});
    }
}

} // namespace clscope::findings
