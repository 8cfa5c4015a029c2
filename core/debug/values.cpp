#include "core/debug/values.h"

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/base/words.h"
#include "core/data/array.h"
#include "core/data/scalars.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <ranges>

namespace clscope::debug {
namespace {

constexpr std::size_t mostElements = 4096, longestText = 120;

/// A struct's description does not give the sizes of its fields.
Layout layoutOfField(const twin::Field& field) {
    const std::optional<data::ElementType> type = api::builtInType(field.type);
    const std::uint64_t bytes = type                      ? type->bytes()
                                : field.type == "bool"    ? 1
                                : field.type == "pointer" ? 8
                                                          : 4;
    return {{field.type, bytes}, field.count == 1 ? data::Shape() : data::Shape{field.count}};
}

Layout elementOf(Layout array) {
    array.extents.erase(array.extents.begin());
    return array;
}

std::string componentName(const data::ElementType& vector, std::uint64_t first, std::uint64_t count) {
    std::string name = vector.width > 4 ? ".s" : ".";
    for (std::uint64_t i = first; i < first + count; ++i)
        name += (vector.width > 4 ? "0123456789abcdef" : "xyzw")[i];
    return name;
}

Layout layoutOfBuiltIn(data::ElementType type) {
    return {{type.name(), type.bytes()}};
}

/// A struct that is a member of another is described only by its own members, as "box.low" and "box.high".
std::optional<Part> innerStructOf(const twin::Type& type, std::uint64_t offset, std::uint64_t bytes) {
    Part part{.layout = {{"struct", bytes}}, .offset = static_cast<std::int64_t>(offset)};
    std::string prefix;
    for (const twin::Field& field : type.members) {
        if (field.offset - offset >= bytes)
            continue;
        prefix = part.layout.type.members.empty()
                     ? field.name
                     : std::string(prefix.begin(), std::ranges::mismatch(prefix, field.name).in1);
        part.layout.type.members.push_back(field);
    }
    const std::size_t dot = prefix.rfind('.');
    if (dot == std::string::npos)
        return std::nullopt;
    part.suffix = '.' + prefix.substr(0, dot);
    for (twin::Field& field : part.layout.type.members)
        field = {field.name.substr(dot + 1), field.type, field.offset - offset, field.count};
    return part;
}

/// The next smaller part, if there is one that holds the bytes.
std::optional<Part> innerPartOf(const Layout& whole, std::int64_t offset, std::uint64_t bytes) {
    if (offset == 0 && bytes >= whole.bytes() && whole.bytes() > 0)
        return std::nullopt;
    if (!whole.extents.empty()) {
        const Layout element = elementOf(whole);
        const auto each = static_cast<std::int64_t>(std::max<std::uint64_t>(element.bytes(), 1));
        const std::int64_t index = offset / each - (offset % each < 0 ? 1 : 0);
        return Part{fmt::format("[{}]", index), element, index * each};
    }
    const auto inside = static_cast<std::uint64_t>(offset);
    for (const twin::Field& field : whole.type.members)
        if (const Layout own = layoutOfField(field);
            inside >= field.offset && inside + bytes <= field.offset + own.bytes())
            return Part{'.' + field.name, own, static_cast<std::int64_t>(field.offset)};
    const std::optional<data::ElementType> vector = api::builtInType(whole.type.name);
    if (!vector)
        return innerStructOf(whole.type, inside, bytes);
    const std::uint64_t each = bytesOf(vector->scalar), first = inside / each,
                        count = (inside % each + bytes + each - 1) / each;
    if (count == 0 || count > 4 || first + count > static_cast<std::uint64_t>(vector->width) ||
        count == static_cast<std::uint64_t>(vector->width))
        return std::nullopt;
    return Part{componentName(*vector, first, count),
                layoutOfBuiltIn({vector->scalar, static_cast<int>(count)}),
                static_cast<std::int64_t>(first * each)};
}

std::string textOfParts(const Value& whole, std::string_view brackets, bool isCut) {
    std::string text;
    for (const Value& part : whole.parts) {
        if (text.size() > longestText)
            return fmt::format("{}{}, …{}", brackets[0], text, brackets[1]);
        text += (text.empty() ? "" : ", ") +
                (whole.form == Value::Form::Struct ? part.name.substr(1) + " = " : "") + part.text;
    }
    return fmt::format("{}{}{}{}", brackets[0], text, isCut ? ", …" : "", brackets[1]);
}

void setScalar(Value& value, const twin::Type& type, std::string_view bytes) {
    value.form = Value::Form::Number;
    if (const std::optional<data::ElementType> known = api::builtInType(type.name)) {
        value.number = data::load(known->scalar, &bytes.front());
        value.isFloating = isFloating(known->scalar);
        value.text = data::formatNumber(known->scalar, value.number);
        return;
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data(), std::min(bytes.size(), sizeof bits));
    if (type.name == "pointer" || bytes.size() > sizeof bits) {
        value.form = Value::Form::Text;
        value.text = bits == 0 ? "null" : fmt::format("{:#x}", bits);
        return;
    }
    value.number = static_cast<std::int32_t>(bits); // An enum.
    value.text = type.name != "bool" ? std::to_string(static_cast<std::int32_t>(bits))
                 : bits != 0         ? "true"
                                     : "false";
}

std::string nameOfPixel(const Trace& trace, std::size_t record) {
    const std::array<double, 4> at = trace.coordinatesOf(record);
    const data::Scalar scalar = trace.pointOf(record).isSampled ? data::Scalar::Float : data::Scalar::Int;
    std::vector<std::string> numbers(at[2] != 0 ? 3 : 2);
    for (std::size_t axis = 0; axis < numbers.size(); ++axis)
        numbers[axis] = data::formatNumber(scalar, at[axis]);
    const std::string& image = trace.twin().objects[trace[record].object].name;
    return fmt::format("{}({})", image.empty() ? "image" : image, joined(numbers));
}

/// Of a union's members, the one that has the access's own type is found first.
void preferMembers(Layout& layout, const std::string& type) {
    std::ranges::stable_partition(layout.type.members,
                                  [&](const twin::Field& field) { return field.type == type; });
}

/// `used` is the type that the part is read or written as, where that is known.
std::string nameOfAccess(const Trace& trace, std::size_t index, const Bytes& part,
                         const std::string& used = {}) {
    const Record& record = trace[index];
    const Point& point = trace.pointOf(index);
    if (point.isPixel)
        return nameOfPixel(trace, index);
    const bool isVariable = record.variable != noIndex;
    const std::string& name = isVariable ? trace.tables().variables[record.variable].name
                                         : trace.twin().objects[record.object].name;
    if (name.empty())
        return record.object == twin::nullObject ? "*null" : "memory";
    Layout layout = isVariable ? layoutOf(trace.tables().variables[record.variable])
                               : layoutOfObject(trace, record.object);
    preferMembers(layout, used);
    const bool isWhole = point.isConverted || point.kind == Point::Kind::Copy;
    const std::int64_t offset = record.offset + static_cast<std::int64_t>(isWhole ? 0 : part.offset);
    Part named = partOf(layout, offset, isWhole ? point.bytes : part.count);
    // A number may fill a whole array, struct or union.
    while (api::builtInType(used) && !(named.layout.extents.empty() && named.layout.type.members.empty())) {
        const twin::Field* field =
            named.layout.extents.empty() ? &named.layout.type.members.front() : nullptr;
        named = field ? Part{named.suffix + '.' + field->name, layoutOfField(*field),
                             named.offset + static_cast<std::int64_t>(field->offset)}
                      : Part{named.suffix + "[0]", elementOf(named.layout), named.offset};
    }
    const std::optional<data::ElementType> own = api::builtInType(used),
                                           declared = api::builtInType(named.layout.type.name);
    if (isWhole || !own || !declared || (*own == *declared && named.offset == offset))
        return name + named.suffix;
    if (const std::size_t open = named.suffix.rfind('['); own->scalar == declared->scalar &&
                                                          declared->width == 1 && named.offset == offset &&
                                                          named.suffix.ends_with(']'))
        return fmt::format("{}{}..{}]", name, named.suffix.substr(0, named.suffix.size() - 1),
                           std::stoll(named.suffix.substr(open + 1)) + own->width - 1);
    const auto each = static_cast<std::int64_t>(own->bytes());
    const std::string start = (layout.extents.empty() ? "&" : "") + name;
    return offset % each == 0 ? fmt::format("(({}*){})[{}]", used, start, offset / each)
                              : fmt::format("*({}*)((char*){} + {})", used, start, offset);
}

/// Leaves out the components that a swizzle with gaps passes over.
Value withReachedLanes(Value vector, const Point& point) {
    std::erase_if(vector.parts, [&](const Value& part) { return !point.reaches(part.bytes.offset); });
    const bool isWide = vector.parts.front().name.starts_with(".s");
    vector.name += isWide ? ".s" : ".";
    for (const Value& part : vector.parts)
        vector.name += part.name.back();
    vector.text = textOfParts(vector, "()", false);
    return vector;
}

} // namespace

std::uint64_t Layout::bytes() const {
    std::uint64_t all = type.bytes;
    for (const std::uint64_t extent : extents)
        all *= extent;
    return all;
}

std::string Layout::name() const {
    return extents.empty() ? type.name : fmt::format("{}[{}]", type.name, fmt::join(extents, "]["));
}

Part partOf(Layout whole, std::int64_t offset, std::uint64_t bytes) {
    Part part{.layout = std::move(whole)};
    while (std::optional<Part> inner = innerPartOf(part.layout, offset - part.offset, bytes))
        part = {part.suffix + inner->suffix, std::move(inner->layout), part.offset + inner->offset};
    return part;
}

Part partNamed(const Layout& whole, std::string_view suffix) {
    const std::string wanted = (suffix.starts_with('.') ? "" : ".") + std::string(suffix);
    const Value all = valueOf("", whole, std::string(whole.bytes(), '\0'));
    std::vector<std::string> names;
    std::optional<Bytes> found;
    const auto visit = [&](const auto& self, const Value& value, const std::string& path) -> void {
        for (const Value& part : value.parts) {
            const bool isComponent = value.form == Value::Form::List && part.name.starts_with('.');
            if (path + part.name == wanted ||
                (isComponent && fmt::format("{}.s{:x}", path, &part - value.parts.data()) == wanted))
                found = part.bytes;
            if (path.empty())
                names.push_back(part.name.substr(1));
            self(self, part, path + part.name);
        }
    };
    visit(visit, all, "");
    if (!found)
        throw Error(fmt::format("{} has no field {}{}", whole.name(), excerpt(suffix),
                                names.empty() ? "" : "; it has " + cutAfter(joined(names), longestText)));
    return partOf(whole, static_cast<std::int64_t>(found->offset), found->count);
}

Value valueOf(std::string name, const Layout& layout, std::string_view bytes, std::string_view isSet,
              std::uint64_t offset) {
    Value value{.name = std::move(name), .type = layout.name(), .bytes = {offset, layout.bytes()}};
    if (offset >= bytes.size() ||
        (!isSet.empty() &&
         isSet.substr(offset, layout.bytes()).find_first_not_of('\0') == std::string_view::npos))
        return value;
    const std::optional<data::ElementType> vector = api::builtInType(layout.type.name);
    if (!layout.extents.empty()) {
        const Layout element = elementOf(layout);
        const std::uint64_t count = std::min<std::uint64_t>(layout.extents.front(), mostElements);
        for (std::uint64_t i = 0; i < count; ++i)
            value.parts.push_back(
                valueOf(fmt::format("[{}]", i), element, bytes, isSet, offset + i * element.bytes()));
        value.form = Value::Form::List;
        value.text = textOfParts(value, "[]", count < layout.extents.front());
    } else if (vector && vector->width > 1) {
        const Layout component = layoutOfBuiltIn({vector->scalar});
        for (int i = 0; i < vector->width; ++i)
            value.parts.push_back(valueOf(componentName(*vector, i, 1), component, bytes, isSet,
                                          offset + i * component.bytes()));
        value.form = Value::Form::List;
        value.text = textOfParts(value, "()", false);
    } else if (!layout.type.members.empty()) {
        for (const twin::Field& field : layout.type.members)
            value.parts.push_back(
                valueOf('.' + field.name, layoutOfField(field), bytes, isSet, offset + field.offset));
        value.form = Value::Form::Struct;
        value.text = textOfParts(value, "{}", false);
    } else if (value.bytes.end() <= bytes.size() &&
               (isSet.empty() || isSet.substr(offset, layout.bytes()).find('\0') == std::string_view::npos)) {
        setScalar(value, layout.type, bytes.substr(offset, layout.bytes()));
    }
    return value;
}

Layout layoutOf(const twin::TracedVariable& variable) {
    return variable.isFollowed ? Layout{{"pointer", variable.bytes}}
                               : Layout{variable.type, variable.extents};
}

Layout layoutOfObject(const Trace& trace, std::uint32_t object) {
    if (const twin::TracedVariable* variable = trace.variableOfObject(object))
        return layoutOf(*variable);
    const twin::Object& described = trace.twin().objects[object];
    return {described.element, described.isArray ? data::Shape{0} : data::Shape()};
}

Value pointerValue(const Trace& trace, std::string name, std::string_view bytes) {
    const auto head = data::loadAs<std::uint64_t>(bytes);
    const std::uint64_t object = twin::Event::object.in(head);
    const std::int64_t offset = offsetIn(head);
    Value value{std::move(name), "pointer", Value::Form::Text};
    value.bytes = {0, bytes.size()};
    if (object <= twin::nullObject || object >= trace.twin().objects.size()) {
        value.text = object == twin::nullObject && offset == 0 ? "null" : "an address in no known object";
        return value;
    }
    const twin::Object& target = trace.twin().objects[object];
    const auto each = static_cast<std::int64_t>(std::max<std::uint64_t>(target.element.bytes, 1));
    if (target.kind == twin::Object::Kind::Literal)
        value.text = "a string";
    else if (offset == 0)
        value.text = (target.isArray ? "" : "&") + target.name;
    else if (target.isArray && offset % each == 0)
        value.text = fmt::format("{} {} {}", target.name, offset < 0 ? '-' : '+', std::abs(offset / each));
    else
        value.text = '&' + target.name + partOf(layoutOfObject(trace, object), offset, 1).suffix;
    return value;
}

Value unsetValueOf(const Trace& trace, std::uint32_t variable, Bytes bytes) {
    const twin::TracedVariable& described = trace.tables().variables[variable];
    return {described.name +
            partOf(layoutOf(described), static_cast<std::int64_t>(bytes.offset), bytes.count).suffix};
}

Value valueOf(const Trace& trace, std::size_t record, std::optional<Bytes> part) {
    const Point& point = trace.pointOf(record);
    const Bytes wanted = part.value_or(trace.reachOf(record));
    const std::string name = point.kind == Point::Kind::Decision ? "condition"
                             : point.kind == Point::Kind::Result
                                 ? trace.tables().functions[point.function] + "()"
                                 : nameOfAccess(trace, record, wanted);
    const std::string_view bytes = trace.valueOf(record);
    if (point.kind == Point::Kind::Copy) {
        const AsyncCopy copy(trace, record);
        const std::string& source = trace.twin().objects[copy.source].name;
        return {
            name, "", Value::Form::Text,
            fmt::format("{} from {}{} on", counted(copy.count, "element"), source,
                        partOf(layoutOfObject(trace, copy.source), copy.sourceOffset, point.bytes).suffix)};
    }
    if (bytes.empty())
        return {.name = name,
                .form = Value::Form::Text,
                .text = trace[record].isFault ? "out of bounds" : "not recorded"};
    const twin::TracedVariable* named =
        point.variable != noIndex ? &trace.tables().variables[point.variable] : nullptr;
    if (named && named->isFollowed)
        return pointerValue(trace, name, bytes);
    const Layout whole = named ? layoutOf(*named) : Layout{trace.tables().types.at(point.type)};
    if (!std::ranges::all_of(std::views::iota(wanted.offset, wanted.end()), [&](std::uint64_t at) {
            return point.lanes == Point::allLanes || point.reaches(at);
        }))
        if (Value vector =
                valueOf(nameOfAccess(trace, record, {0, point.bytes}, whole.type.name), whole, bytes);
            !vector.parts.empty())
            return withReachedLanes(std::move(vector), point);
    const Part shown = partOf(whole, static_cast<std::int64_t>(wanted.offset), wanted.count);
    const bool isAccess = point.kind == Point::Kind::Read || point.kind == Point::Kind::Write;
    return valueOf(isAccess && !named && shown.layout.extents.empty()
                       ? nameOfAccess(trace, record,
                                      {static_cast<std::uint64_t>(shown.offset), shown.layout.bytes()},
                                      shown.layout.type.name)
                       : name,
                   shown.layout, bytes, {}, shown.offset);
}

} // namespace clscope::debug
