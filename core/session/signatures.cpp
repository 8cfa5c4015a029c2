#include "core/session/signatures.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

namespace clscope::session {
namespace {

// What follows a parameter's name. A plain value has nothing.
constexpr std::string_view contentsMark = ":c", numberOutputMark = ":o", blobOutputMark = ":l",
                           statusMark = ":s";

std::string parameterText(const api::Parameter& parameter) {
    std::string text(parameter.name);
    if (api::hasContents(parameter.type))
        return text += contentsMark;
    if (api::returnsContents(parameter.type))
        return text += blobOutputMark;
    if (api::isOutput(parameter.type))
        return text += parameter.type == api::Type::OutStatus ? statusMark : numberOutputMark;
    return text;
}

/// How a parameter shows in one of a call's two records.
enum class Shape : std::uint8_t { Absent, Word, Blob };

Shape shapeIn(Kind kind, std::string_view parameter) {
    if (kind == Kind::Enter)
        return parameter.ends_with(contentsMark) ? Shape::Blob : Shape::Word;
    if (parameter.ends_with(blobOutputMark))
        return Shape::Blob;
    return parameter.ends_with(numberOutputMark) ? Shape::Word : Shape::Absent;
}

} // namespace

std::string signatureText(const api::Signature& signature) {
    std::string text(signature.name);
    for (const api::Parameter& parameter : signature.parameters())
        text += ' ' + parameterText(parameter);
    return text;
}

Translation::Translation(std::uint16_t major) {
    static constexpr std::array ofFormat1{
#include "core/session/format_1_signatures.inc"
    };
    for (std::size_t function = 0; major == 1 && function < ofFormat1.size(); ++function)
        define(static_cast<std::uint16_t>(function), ofFormat1[function]);
}

void Translation::define(std::uint16_t function, std::string_view text) {
    const std::string_view name = text.substr(0, text.find(' '));
    const auto row = std::ranges::find(api::signatures, name, &api::Signature::name);
    if (row == api::signatures.end())
        return;
    std::istringstream parameters(std::string(text.substr(name.size())));
    m_calls.resize(std::max<std::size_t>(m_calls.size(), function + 1));
    m_calls[function] = {true,
                         text == signatureText(*row),
                         static_cast<api::Function>(row - api::signatures.begin()),
                         {std::istream_iterator<std::string>(parameters), {}}};
}

void Translation::rearrange(const RecordedCall& call, Record& record) {
    Words rest = record.words;
    const auto take = [&rest](std::size_t count) {
        const Words taken = rest.first(std::min(count, rest.size()));
        rest = rest.subspan(taken.size());
        return taken;
    };
    constexpr std::size_t wordsBeforeOutputs = 3;
    const Words start = take(record.kind == Kind::Return ? wordsBeforeOutputs : 0);
    if (record.kind == Kind::Return && rest.empty())
        return;
    std::map<std::string_view, Words> stored;
    for (const std::string& parameter : call.parameters) {
        const Shape shape = shapeIn(record.kind, parameter);
        const Word length = shape == Shape::Blob && !rest.empty() ? rest.front() : 0;
        if (shape != Shape::Absent)
            stored[parameter] =
                take(1 + (length == 0 ? 0 : wordsFor(std::min(length - 1, rest.size_bytes()))));
    }

    m_words.assign(start.begin(), start.end());
    for (const api::Parameter& parameter : api::signature(call.function).parameters()) {
        const std::string text = parameterText(parameter);
        if (const auto found = stored.find(text); found != stored.end() && !found->second.empty())
            m_words.insert(m_words.end(), found->second.begin(), found->second.end());
        else if (shapeIn(record.kind, text) != Shape::Absent)
            m_words.push_back(0);
    }
    m_words.insert(m_words.end(), rest.begin(), rest.end());
    record.words = m_words;
}

} // namespace clscope::session
