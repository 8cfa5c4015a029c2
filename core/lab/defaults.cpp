#include "core/lab/defaults.h"

#include "core/base/words.h"

#include <algorithm>

namespace clscope::lab {
namespace {

/// A list of sizes that may be half typed, as a shape.
data::Shape looseShape(const std::string& text, bool reversed) {
    data::Shape shape;
    for (const std::string& piece : split(text, ",x"))
        shape.push_back(parseCount(piece).value_or(1));
    if (reversed)
        std::ranges::reverse(shape);
    return shape;
}

data::Shape firstShapeFor(const std::string& code, const KernelSignature& kernel) {
    const auto takes = [&](Parameter::Kind kind) {
        return std::ranges::count(kernel.parameters, kind, &Parameter::kind) > 0;
    };
    if (takes(Parameter::Kind::Image3D) || code.find("get_global_id(2)") != std::string::npos)
        return {32, 32, 32};
    if (takes(Parameter::Kind::Image2D) || code.find("get_global_id(1)") != std::string::npos)
        return {256, 256};
    return {1024};
}

/// What a parameter with such a name usually is, for work of that shape.
std::optional<std::string> sizeNamed(const std::string& name, const data::Shape& shape) {
    const auto among = [word = lowercase(name)](std::string_view words) {
        return std::ranges::count(split(words), word) > 0;
    };
    if (shape.empty())
        return std::nullopt;
    if (among("w,width,cols,columns,nx") || (among("n") && shape.size() > 1))
        return std::to_string(shape.back());
    if (among("h,height,rows,ny") && shape.size() > 1)
        return std::to_string(shape[shape.size() - 2]);
    return among("n,count,size,len,length,num,total") ? std::optional(std::to_string(data::productOf(shape)))
                                                      : std::nullopt;
}

std::string firstArgument(Experiment& experiment, const Parameter& parameter, const data::Shape& shape) {
    if (parameter.takesBuffer()) {
        const char* input = parameter.isImage() ? "random" : "ramp";
        if (!experiment.buffer(parameter.name))
            experiment.buffers.push_back({.name = parameter.name,
                                          .shape = data::formatShape(shape),
                                          .fill = parameter.writable ? "" : input});
        return parameter.name;
    }
    if (parameter.kind == Parameter::Kind::Local)
        return "local:4096";
    if (parameter.kind == Parameter::Kind::Sampler)
        return "nearest,clamp_to_edge";
    if (!parameter.type)
        return "bytes:" + std::string(2 * parameter.bytes, '0');
    return isFloating(parameter.type->scalar) ? "1" : sizeNamed(parameter.name, shape).value_or("1");
}

bool passes(const Step& step, const std::string& buffer) {
    return std::ranges::count(step.arguments, buffer, &Pairs::value_type::second) > 0;
}

/// Whether the buffer is still as it was guessed, and nothing uses it any more.
bool isUnwanted(const Experiment& experiment, const BufferSpec& spec) {
    const bool asGuessed = spec == BufferSpec{.name = spec.name, .shape = spec.shape, .fill = spec.fill} &&
                           (spec.fill.empty() || spec.fill == "ramp" || spec.fill == "random");
    return asGuessed && std::ranges::count(experiment.buffers, spec.name, &BufferSpec::parent) == 0 &&
           std::ranges::none_of(experiment.steps, [&](const Step& step) {
               return step.buffer == spec.name || passes(step, spec.name);
           });
}

void fitStep(Experiment& experiment, Step& step, const KernelSignature& kernel, Pairs& shelved) {
    step.kernel = kernel.name;
    if (step.global.empty()) {
        const data::Shape shape = firstShapeFor(experiment.code, kernel);
        step.global = data::formatShape({shape.rbegin(), shape.rend()}, ",");
    }
    Pairs fitted;
    for (const Parameter& parameter : kernel.parameters) {
        const std::string* given = valueOf(step.arguments, parameter.name);
        given = given ? given : valueOf(step.arguments, std::to_string(fitted.size()));
        given = given || parameter.takesBuffer() ? given : valueOf(shelved, parameter.name);
        fitted.emplace_back(parameter.name,
                            given ? *given
                                  : firstArgument(experiment, parameter, looseShape(step.global, true)));
    }
    for (const auto& [name, value] : std::exchange(step.arguments, fitted)) {
        if (valueOf(fitted, name))
            continue;
        if (const BufferSpec* spec = experiment.buffer(value); spec && isUnwanted(experiment, *spec))
            experiment.buffers.erase(experiment.buffers.begin() + (spec - experiment.buffers.data()));
        else if (!spec)
            assign(shelved, name, value);
    }
}

} // namespace

void fitToProgram(Experiment& experiment, const Program& program, Pairs& shelved) {
    if (program.kernels.empty())
        return;
    if (experiment.steps.empty())
        experiment.steps.emplace_back();
    for (Step& step : experiment.steps) {
        const KernelSignature* kernel = program.find(step.kernel);
        if (step.action != Action::Launch || (!kernel && !step.kernel.empty() && experiment.steps.size() > 1))
            continue;
        // Another kernel in the only step's place starts afresh if it works in another number of dimensions.
        const data::Shape shape = firstShapeFor(experiment.code, program.kernels[0]);
        if (!kernel && !step.global.empty() && shape.size() != split(step.global).size()) {
            step.global = step.local = step.offset = "";
            fitStep(experiment, step, {}, shelved);
            step.global.clear();
        }
        fitStep(experiment, step, kernel ? *kernel : program.kernels[0], shelved);
    }
}

void followShape(Experiment& experiment, const std::string& buffer, const data::Shape& shape) {
    for (Step& step : experiment.steps) {
        const data::Shape before = looseShape(step.global, true);
        if (!passes(step, buffer) || (before.size() > 1 && before.size() != shape.size()))
            continue;
        const data::Shape after = before.size() > 1 ? shape : data::Shape{data::productOf(shape)};
        step.global = data::formatShape({after.rbegin(), after.rend()}, ",");
        for (auto& [name, value] : step.arguments) {
            BufferSpec* spec = experiment.buffer(value);
            if (spec && !spec->fill.starts_with('@') && spec->parent.empty() &&
                data::productOf(looseShape(spec->shape, false)) == data::productOf(before))
                spec->shape = data::formatShape(shape);
            else if (!spec && sizeNamed(name, before) == value)
                value = sizeNamed(name, after).value_or(value);
        }
    }
}

} // namespace clscope::lab
