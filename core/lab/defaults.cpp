#include "core/lab/defaults.h"

#include "core/base/words.h"
#include "core/lab/buffer_plan.h"
#include "core/lab/errors.h"
#include "core/lab/work_size.h"

#include <fmt/core.h>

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

constexpr std::uint64_t firstSide = 256;

bool isPlainSizes(const std::string& text) {
    return text.find_first_not_of("0123456789,x ") == std::string::npos;
}

data::Shape firstShapeFor(std::size_t dimensions) {
    if (dimensions == 3)
        return {32, 32, 32};
    return dimensions == 2 ? data::Shape{firstSide, firstSide} : data::Shape{1024};
}

bool mentions(const std::string& expression, const std::string& name) {
    return std::ranges::count(split(expression, " ,+-*/%()<>"), name) > 0;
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

/// Whether the buffer is still as it was guessed, and nothing uses it any more.
bool isUnwanted(const Experiment& experiment, const BufferSpec& spec) {
    const BufferSpec guessed{.name = spec.name,
                             .shape = spec.shape,
                             .fill = spec.fill,
                             .automaticTolerance = spec.automaticTolerance};
    return spec == guessed && (spec.fill.empty() || spec.fill == "ramp" || spec.fill.starts_with("random")) &&
           std::ranges::count(experiment.buffers, spec.name, &BufferSpec::parent) == 0 &&
           std::ranges::none_of(experiment.steps, [&](const Step& step) {
               return step.buffer == spec.name || step.passes(spec.name);
           });
}

class StepFitter {
public:
    StepFitter(Experiment& experiment, Step& step, const Program& program, const KernelSignature& kernel,
               FitMemory& memory, const StatedSizes& stated)
        : m_experiment(experiment), m_step(step), m_kernel(kernel), m_memory(memory), m_stated(stated),
          m_dimensions(dimensionsOf(program, kernel)), m_product(matrixProductOf(program, kernel)) {}

    /// Lets go of the arguments and sizes that were another kernel's.
    void startAfresh() {
        m_step.global = m_step.local = m_step.offset = m_step.flops = "";
        replaceArguments({});
        m_memory = {};
    }

    /// Whether the step's sizes could have been meant for this kernel.
    bool suits() const {
        const bool hasSizes = std::ranges::all_of(m_kernel.parameters, [this](const Parameter& parameter) {
            return valueOf(m_step.arguments, parameter.name);
        });
        return m_dimensions == splitExpressions(m_step.global).size() &&
               (hasSizes || (!m_product && isPlainSizes(m_step.global)));
    }

    void fit() {
        m_step.kernel = m_kernel.name;
        if (m_step.global.empty()) {
            const data::Shape shape = firstShapeFor(m_dimensions);
            m_step.global =
                m_product ? m_product->global : data::formatShape({shape.rbegin(), shape.rend()}, ",");
            m_step.flops = m_product ? m_product->flops : "";
        }
        Pairs fitted;
        for (const Parameter& parameter : m_kernel.parameters) {
            const std::string* given = valueOf(m_step.arguments, parameter.name);
            if (!given)
                given = valueOf(m_step.arguments, std::to_string(fitted.size()));
            if (!given && !parameter.takesBuffer())
                given = valueOf(m_memory.shelvedArguments, parameter.name);
            fitted.emplace_back(parameter.name, given ? *given : firstArgument(parameter));
        }
        replaceArguments(fitted);
        if (m_stated != m_memory.stated)
            takeStatedSizes();
    }

private:
    void replaceArguments(const Pairs& fitted) {
        for (const auto& [name, value] : std::exchange(m_step.arguments, fitted)) {
            const BufferSpec* spec = m_experiment.buffer(value);
            if (!valueOf(fitted, name) && !spec)
                assign(m_memory.shelvedArguments, name, value);
            else if (spec && isUnwanted(m_experiment, *spec))
                m_experiment.buffers.erase(m_experiment.buffers.begin() +
                                           (spec - m_experiment.buffers.data()));
        }
    }

    bool tileDividesWork(const Scope& scope) const {
        try {
            return !workSizeOf({.global = m_step.global, .local = m_stated.tile}, scope, "", m_kernel,
                               {.maxGroupSize = 1024, .maxLocalSize = {1024, 1024, 64}})
                        .local.empty();
        } catch (const Error&) {
            return false;
        }
    }

    /// Unless they name something that the experiment does not have, or not yet.
    void takeStatedSizes() {
        try {
            const Scope scope = scopeOf(m_experiment, m_step, {});
            const bool hasGlobal = !sizesOf(m_stated.global, scope, 1).empty();
            if (!sizesOf(m_stated.local, scope, 1).empty())
                m_step.local = m_stated.local;
            if (hasGlobal)
                m_step.global = m_stated.global;
            if (m_step.local.empty() && tileDividesWork(scope))
                m_step.local = m_stated.tile;
            m_memory.stated = m_stated;
        } catch (const Error&) {
            return;
        }
    }

    BufferSpec firstBuffer(const Parameter& parameter, const data::Shape& shape) const {
        BufferSpec spec{
            .name = parameter.name, .shape = data::formatShape(shape), .automaticTolerance = true};
        if (m_product)
            spec.shape = *valueOf(m_product->shapes, parameter.name);
        const bool isInput =
            m_product ? parameter.name != m_product->shapes.back().first : !parameter.writable;
        if (isInput && (m_product || parameter.isImage()))
            spec.fill = fmt::format("random({})", m_experiment.buffers.size() + 1);
        else if (isInput)
            spec.fill = "ramp";
        if (!parameter.type &&
            !parameter.isImage()) // Structs of arbitrary bytes would hold NaN and wild indices.
            spec.fill.clear();
        return spec;
    }

    std::string firstArgument(const Parameter& parameter) {
        const data::Shape shape =
            isPlainSizes(m_step.global) ? looseShape(m_step.global, true) : firstShapeFor(m_dimensions);
        if (parameter.takesBuffer()) {
            if (!m_experiment.buffer(parameter.name))
                m_experiment.buffers.push_back(firstBuffer(parameter, shape));
            return parameter.name;
        }
        if (parameter.kind == Parameter::Kind::Local)
            return "local:4096";
        if (parameter.kind == Parameter::Kind::Sampler)
            return "nearest,clamp_to_edge";
        if (!parameter.type)
            return parameter.layout.fields.empty() ? "bytes:" + std::string(2 * parameter.bytes, '0') : "{}";
        if (isFloating(parameter.type->scalar))
            return "1";
        if (m_product && mentions(m_product->flops, parameter.name))
            return std::to_string(firstSide);
        return sizeNamed(parameter.name, shape)
            .value_or(mentions(m_stated.global, parameter.name) ? std::to_string(shape.back()) : "1");
    }

    Experiment& m_experiment;
    Step& m_step;
    const KernelSignature& m_kernel;
    FitMemory& m_memory;
    const StatedSizes& m_stated;
    std::size_t m_dimensions;
    std::optional<MatrixProduct> m_product;
};

/// False if the names are not all of arguments, one for each extent.
bool bindNames(Experiment& experiment, const std::string& buffer, const std::vector<std::string>& names,
               const data::Shape& shape) {
    bool bound = false;
    for (Step& step : experiment.steps) {
        const auto isArgument = [&](const std::string& name) {
            return isIdentifier(name) && valueOf(step.arguments, name);
        };
        if (!step.passes(buffer) || names.size() != shape.size() || !std::ranges::all_of(names, isArgument))
            continue;
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            assign(step.arguments, names[axis], std::to_string(shape[axis]));
        bound = true;
    }
    return bound;
}

void followShape(Experiment& experiment, const std::string& buffer, const data::Shape& shape) {
    for (Step& step : experiment.steps) {
        const data::Shape before = looseShape(step.global, true);
        if (!step.passes(buffer) || !isPlainSizes(step.global) ||
            (before.size() > 1 && before.size() != shape.size()))
            continue;
        const data::Shape after = before.size() > 1 ? shape : data::Shape{data::productOf(shape)};
        step.global = data::formatShape({after.rbegin(), after.rend()}, ",");
        for (auto& [name, value] : step.arguments) {
            BufferSpec* spec = experiment.buffer(value);
            if (spec && !spec->fill.starts_with('@') && spec->parent.empty() && isPlainSizes(spec->shape) &&
                data::productOf(looseShape(spec->shape, false)) == data::productOf(before))
                spec->shape = data::formatShape(shape);
            else if (!spec && sizeNamed(name, before) == value)
                value = sizeNamed(name, after).value_or(value);
        }
    }
}

BufferSpec& withFill(Experiment& experiment, const std::string& buffer, const std::string& fill) {
    if (!experiment.buffer(buffer))
        experiment.buffers.push_back({.name = buffer, .automaticTolerance = true});
    BufferSpec& spec = *experiment.buffer(buffer);
    spec.fill = fill;
    spec.type.clear();
    return spec;
}

} // namespace

void fitToProgram(Experiment& experiment, const Program& program, FitMemory& memory) {
    if (program.kernels.empty())
        return;
    if (experiment.steps.empty())
        experiment.steps.emplace_back();
    // With several kernels or steps, there is no telling which of them a comment is about.
    const bool single = program.kernels.size() == 1 && experiment.steps.size() == 1;
    const StatedSizes stated = single ? sizesStatedIn(program, experiment.options) : memory.stated;
    if (std::exchange(memory.hasOwnSizes, false))
        memory.stated = stated;
    for (Step& step : experiment.steps) {
        const KernelSignature* kernel = program.find(step.kernel);
        if (step.action != Action::Launch || (!kernel && !step.kernel.empty() && experiment.steps.size() > 1))
            continue;
        StepFitter fitter(experiment, step, program, kernel ? *kernel : program.kernels[0], memory, stated);
        if (!kernel && !step.global.empty() && !fitter.suits())
            fitter.startAfresh();
        fitter.fit();
    }
}

void fillFromFile(Experiment& experiment, const std::string& buffer, const std::string& fill,
                  const data::Shape& shape) {
    BufferSpec& spec = withFill(experiment, buffer, fill);
    if (bindNames(experiment, buffer, splitExpressions(spec.shape), shape))
        return;
    spec.shape.clear();
    followShape(experiment, buffer, shape);
}

data::Shape shapeOfFill(Experiment experiment, const Program& program, const std::string& buffer,
                        const std::string& fill) {
    withFill(experiment, buffer, fill);
    for (BufferSpec& spec : experiment.buffers)
        spec.shape.clear();
    const std::vector<BufferPlan> plans = planBuffers(experiment, program);
    data::Notes notes;
    return initialContents(
               *std::ranges::find(plans, buffer, [](const BufferPlan& plan) { return plan.spec.name; }),
               data::maxArrayBytes, notes)
        .shape;
}

} // namespace clscope::lab
