#include "core/model/memory_names.h"

#include "core/api/names.h"
#include "core/base/error.h"
#include "core/base/words.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/object_names.h"

#include <fmt/core.h>

#include <set>

namespace clscope::model {
namespace {

using Candidates = std::set<ObjectId>;

bool isShownAs(const Model& model, ObjectId id, std::string_view name) {
    const Object& object = model[id];
    const auto given = model.objectNames.find(id);
    if (given != model.objectNames.end() ? given->second == name : programsNameFor(model, id) == name)
        return true;
    const std::string whole = nameOf(model, id);
    return whole == name || whole.starts_with(fmt::format("{} (", name)) ||
           lowercase(name) == lowercase(fmt::format("{} {}", api::kindName(object.kind), object.number));
}

void addPassedAs(Candidates& found, const Model& model, LaunchId launch, std::string_view name) {
    const std::vector<KernelParameter>& declared = model[model[launch].kernel].parameters;
    const std::vector<Binding> bindings = bindingsOf(model, launch);
    for (std::size_t i = 0; i < std::min(declared.size(), bindings.size()); ++i)
        if (declared[i].name == name && bindings[i].object && api::isMemory(model[bindings[i].object].kind))
            found.insert(bindings[i].object);
}

std::string listOfNames(const Model& model, const Candidates& objects) {
    constexpr std::size_t mostNames = 8;
    std::vector<std::string> names;
    for (const ObjectId id : objects | std::views::take(mostNames))
        names.push_back(nameOf(model, id));
    return joined(names) +
           (objects.size() > mostNames ? " and " + formatCount(objects.size() - mostNames) + " more" : "");
}

} // namespace

ObjectId memoryNamed(const Model& model, api::ObjectKind kind, std::string_view name, CommandId launch) {
    name = trimmed(name);
    const std::optional<std::uint64_t> number = parseCount(name);
    Candidates found, all;
    for (const ObjectId id : model.objects.ids()) {
        if (!api::isMemory(model[id].kind))
            continue;
        all.insert(id);
        if (number ? model[id].kind == kind && model[id].number == *number
                   : !name.empty() && isShownAs(model, id, name))
            found.insert(id);
    }
    if (number && found.empty())
        throw Error(fmt::format("the session has no {} {}", api::kindName(kind), *number));

    if (launch && model[launch].launch && !name.empty()) {
        Candidates given;
        for (const Binding& binding : bindingsOf(model, model[launch].launch))
            if (found.contains(binding.object))
                given.insert(binding.object);
        if (given.empty() && found.size() != 1)
            addPassedAs(given, model, model[launch].launch, name);
        if (!given.empty())
            found = given;
    }
    if (found.empty() && !name.empty())
        for (const LaunchId each : model.launches.ids())
            if (model[each].kernel)
                addPassedAs(found, model, each, name);
    if (found.empty())
        throw Error(fmt::format("no {} is called {}{}", api::kindName(kind), excerpt(name),
                                all.empty() ? "" : "; the session has " + listOfNames(model, all)));
    if (found.size() > 1)
        throw Error(fmt::format("{} are called {}: {}; give its number", formatCount(found.size()),
                                excerpt(name), listOfNames(model, found)));
    return *found.begin();
}

} // namespace clscope::model
