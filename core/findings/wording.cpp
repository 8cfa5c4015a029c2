#include "core/findings/wording.h"

#include "core/api/names.h"
#include "core/model/details.h"

namespace clscope::findings {

std::string_view functionOf(const Model& model, CallId call) {
    return model[call].signature().name;
}

std::string actorOf(const Model& model, CommandId command) {
    if (model[command].launch)
        return fmt::format("kernel '{}'", nameOf(model, command));
    return std::string(functionOf(model, definitionOf(model, command)));
}

std::string culpritOf(const Model& model, const model::Violation& violation) {
    std::string actor = capitalized(actorOf(model, violation.command));
    for (CommandId id = violation.command; model[id].recorded;) {
        id = CommandId(id.index() + 1);
        if (std::ranges::count(bindingsOf(model, model[id].launch), violation.object,
                               &model::Binding::object) > 0)
            return fmt::format("{}, or a later one in {},", actor,
                               nameOf(model, model[model[id].call].subject));
    }
    return actor;
}

std::string reachedObject(const Model& model, CommandId command, ObjectId object, int kernelArgument) {
    const model::LaunchId launch = model[command].launch;
    if (kernelArgument < 0 || !launch)
        return nameOf(model, object);
    return fmt::format("{} through {}", nameOf(model, object),
                       argumentOf(model, model[launch].kernelObject, kernelArgument));
}

std::string argumentOf(const Model& model, ObjectId kernel, std::size_t index) {
    return argumentName(kernelOf(model, kernel), index);
}

std::string_view nounOf(const Model& model, ObjectId object) {
    switch (model[object].kind) {
    case ObjectKind::Buffer: return model[object].parent ? "sub-buffer" : "buffer";
    case ObjectKind::Device: return model[object].parent ? "sub-device" : "device";
    case ObjectKind::Event: return isUserEvent(model, object) ? "user event" : "event";
    case ObjectKind::Svm: return "SVM allocation";
    default: return api::kindName(model[object].kind);
    }
}

std::string_view releaseFunctionOf(ObjectKind kind) {
    const std::optional<Function> release = api::traitsOf(kind).release;
    return release ? api::signature(*release).name : "";
}

std::string listed(const std::vector<std::string>& items, std::size_t limit) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i == limit && items.size() > limit + 1)
            return fmt::format("{} and {} more", text, formatCount(items.size() - limit));
        text += (i == 0 ? "" : i + 1 == items.size() ? " and " : ", ") + items[i];
    }
    return text;
}

std::string capitalized(std::string text) {
    if (!text.empty() && !text.starts_with("cl"))
        text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
    return text;
}

std::string_view lineOf(std::string_view text, int number) {
    for (; number > 1 && !text.empty(); --number)
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    return text.substr(0, text.find_first_of("\r\n"));
}

bool isUserEvent(const Model& model, ObjectId event) {
    return event && model[event].kind == ObjectKind::Event &&
           model[model[event].createdBy].function == Function::clCreateUserEvent;
}

std::vector<Related> lifeOf(const Model& model, ObjectId object) {
    std::vector<Related> life{{"created here", model[object].createdBy}};
    if (model[object].releasedBy)
        life.push_back({"released here", model[object].releasedBy});
    return life;
}

void relateCreation(const Model& model, ObjectId object, std::vector<Related>& related) {
    if (object && model[object].origin == model::Origin::Created)
        related.push_back({nameOf(model, object) + " created here", model[object].createdBy});
}

} // namespace clscope::findings
