#include "core/lab/emit/host_program.h"

#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/data/struct_comparison.h"
#include "core/lab/arguments.h"
#include "core/lab/buffer_plan.h"
#include "core/lab/errors.h"
#include "core/lab/experiment/build_options.h"
#include "core/lab/source.h"

#include <fmt/core.h>

#include <algorithm>

namespace clscope::lab {
namespace {

constexpr std::size_t maxEmbeddedBytes = 16 << 10;

std::string identifierFor(std::string name) {
    std::ranges::replace_if(name, [](unsigned char letter) { return !std::isalnum(letter); }, '_');
    return name;
}

class HostProgramBuilder {
public:
    HostProgramBuilder(const Experiment& experiment, const Program& program, HostProgram& host)
        : m_experiment(experiment), m_program(program), m_host(host) {}

    void addBuffer(BufferPlan plan, bool madeByStep) {
        const BufferSpec& spec = plan.spec;
        const std::size_t parent = spec.parent.empty() ? 0 : indexOf(spec.parent) + 1;
        if (parent > 0 && spec.type.empty() && !plan.parameter)
            plan.spec.type = m_host.buffers[parent - 1].type.name();
        const data::Array contents = initialContents(plan, data::maxArrayBytes, m_host.notes);
        HostBuffer buffer{spec.name,      identifierFor(spec.name) + "_buffer", contents.type,
                          contents.shape, creationOf(plan, contents),           madeByStep};
        while (std::ranges::count(m_host.buffers, buffer.variable, &HostBuffer::variable) > 0)
            buffer.variable += '_';
        if (std::isdigit(buffer.variable[0]))
            buffer.variable.insert(0, "b");
        buffer.creation.parent = parent;
        buffer.fill = dataFor(spec.fill, contents, spec.name);
        if (!spec.expect.empty())
            addExpectation(plan, buffer);
        if (!spec.save.empty())
            addSaving(spec.save, buffer);
        m_host.buffers.push_back(std::move(buffer));
        m_host.finalReferences.push_back(1);
        m_plans.push_back(std::move(plan));
    }

    void addStep(const Step& step) {
        HostStep& added = m_host.steps.emplace_back(step.action);
        if (step.action == Action::Launch)
            return describeLaunch(step, added);
        added.buffer = indexOf(step.buffer);
        const HostBuffer& buffer = m_host.buffers[added.buffer];
        int& references = m_host.finalReferences[added.buffer];
        references += (step.action == Action::Retain) - (step.action == Action::Release);
        added.lastRelease = step.action == Action::Release && references == 0;
        if (step.action == Action::Write) {
            const BufferPlan& plan = m_plans[added.buffer];
            added.written = dataFor(step.fill.empty() ? plan.spec.fill : step.fill,
                                    valuesToWrite(plan, step.fill, buffer.type, buffer.shape, m_host.notes),
                                    fmt::format("{}.step{}", buffer.name, m_host.steps.size()));
        } else if (step.action == Action::SubBuffer) {
            added.buffer = m_host.buffers.size();
            addBuffer({subBufferOf(step, buffer.type), m_experiment.folder}, true);
        }
    }

private:
    std::size_t indexOf(const std::string& name) const {
        const auto found = std::ranges::find(m_host.buffers, name, &HostBuffer::name);
        if (found == m_host.buffers.end())
            throw Error("there is no buffer " + excerpt(name));
        return found - m_host.buffers.begin();
    }

    /// In the shortest form that gives the same bytes.
    HostData dataFor(const std::string& generator, const data::Array& values, const std::string& name) {
        using enum HostData::Kind;
        const std::string& bytes = values.bytes;
        HostData described{None, values.type, bytes.size()};
        if (bytes.empty())
            return described;
        const std::optional<data::Formula> formula = data::formulaOf(generator, values.type.scalar);
        const std::size_t period = values.type.bytes();
        if (bytes.find_first_not_of('\0') == std::string::npos) {
            described.kind = Zeros;
        } else if (formula && values.type.scalar != data::Scalar::Half && values.type.width != 3 &&
                   data::generate(generator, values.type, values.shape).bytes == bytes) {
            described.kind = Formula;
            described.formula = *formula;
        } else if (const bool constant = bytes.starts_with(std::string_view(bytes).substr(period));
                   constant || bytes.size() <= maxEmbeddedBytes) {
            described.kind = Bytes;
            described.bytes = constant ? bytes.substr(0, period) : bytes;
        } else {
            described.kind = File;
            described.file =
                fmt::format("{}.{}.{}.raw", std::filesystem::path(m_host.fileName).stem().string(),
                            m_host.dataFiles.size() + 1, identifierFor(name));
            m_host.dataFiles.emplace_back(described.file, bytes);
        }
        return described;
    }

    void addExpectation(const BufferPlan& plan, HostBuffer& buffer) {
        data::Array expected = valuesFor(plan, plan.spec.expect, buffer.type, buffer.shape, m_host.notes);
        if (expected.values() != data::productOf(buffer.shape) * buffer.type.width)
            throw Error(fmt::format("it expects {}, which does not fit it", expected.describe()));
        const auto toleranceOf = [&](data::Scalar scalar, const data::Array& wanted) {
            if (plan.spec.automaticTolerance)
                return suggestedTolerance(scalar, wanted);
            return data::Tolerance{plan.spec.tolerance.absolute,
                                   isFloating(scalar) ? plan.spec.tolerance.relative : 0};
        };
        buffer.tolerance = toleranceOf(buffer.type.scalar, expected);
        if (const data::StructType layout = plan.parameter ? plan.parameter->layout : data::StructType();
            !layout.fields.empty() && expected.type == buffer.type && buffer.type.width != 3 &&
            expected.bytes.size() % layout.bytes == 0) {
            buffer.structBytes = layout.bytes;
            for (const data::StructType::Field& field : comparedFieldsOf(layout))
                buffer.fields.push_back(
                    {field, toleranceOf(field.type.scalar, fieldOf(expected, layout, field))});
        }
        const data::ElementType packed{expected.type.scalar};
        buffer.expected =
            dataFor(plan.spec.expect, convert(std::move(expected), packed), buffer.name + ".expected");
    }

    /// A table or a picture becomes a .npy file, which takes no library to write.
    static void addSaving(const std::filesystem::path& file, HostBuffer& buffer) {
        buffer.savedFile = file.filename();
        if (data::formatOf(file) == data::Format::Raw)
            return;
        buffer.savedFile = file.filename().replace_extension(".npy");
        buffer.savedHeader = data::encodeNpy(
            {buffer.type.width == 3 ? data::ElementType{buffer.type.scalar, 4} : buffer.type, buffer.shape});
    }

    void describeLaunch(const Step& step, HostStep& launch) {
        const KernelSignature& kernel = kernelOf(m_program, step);
        checkArgumentNames(step, kernel);
        const Scope scope = scopeOf(m_experiment, step, m_program);
        // The program may be meant for another device, which will refuse what it cannot take.
        launch.kernel = kernel.name;
        launch.size = workSizeOf(step, scope, m_experiment.options, kernel, unlimitedDevice());
        for (std::size_t index = 0; const Parameter& parameter : kernel.parameters) {
            const std::string& text = *argumentFor(step, kernel, index++);
            protocol::Argument value{protocol::Argument::Kind::Memory};
            concerning(fmt::format("parameter '{}'", parameter.name), [&] {
                if (!parameter.takesBuffer()) {
                    value = plainArgument(parameter, text,
                                          {scope, launch.size.local, m_experiment.folder, m_host.notes});
                } else if (!isNullPointer(parameter, text)) {
                    value.buffer = indexOf(text) + 1;
                    m_host.buffers[value.buffer - 1].output |= parameter.isWritable();
                }
            });
            launch.arguments.push_back({parameter.name, value, parameter.element});
        }
    }

    const Experiment& m_experiment;
    const Program& m_program;
    HostProgram& m_host;
    std::vector<BufferPlan> m_plans;
};

} // namespace

HostProgram describeHostProgram(Experiment experiment, const Program& program, const std::string& deviceName,
                                const std::filesystem::path& file) {
    declareInlineBuffers(experiment, program);
    const std::optional<std::string> code = builtCodeWithIncludes(experiment, program);
    if (!code)
        throw Error("the files that the source includes can't be found out, because " +
                    program.source.problem);
    HostProgram host{file.filename(), *code,
                     mapIncludeFolders(experiment.options, [](const std::string&) { return ""; }),
                     deviceName};
    HostProgramBuilder builder(experiment, program, host);
    for (const BufferPlan& plan : planBuffers(experiment, program))
        concerning(fmt::format("buffer '{}'", plan.spec.name), [&] { builder.addBuffer(plan, false); });
    for (const Step& step : experiment.steps)
        if (step.expectFinding.empty())
            concerning(step.title(), [&] { builder.addStep(step); });
    return host;
}

std::vector<std::string> quotedPieces(std::string_view bytes, bool byLine) {
    constexpr std::size_t longest = 76;
    std::vector<std::string> pieces{"\""};
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const auto letter = static_cast<unsigned char>(bytes[at]);
        std::string& piece = pieces.back();
        const bool trigraph = letter == '?' && piece.ends_with('?');
        if (letter == '\n')
            piece += "\\n";
        else if (letter == '"' || letter == '\\')
            piece += {'\\', bytes[at]};
        else if (letter < ' ' || letter > '~' || trigraph)
            piece += fmt::format("\\{:03o}", letter);
        else
            piece += bytes[at];
        if (at + 1 < bytes.size() && (byLine ? letter == '\n' : piece.size() >= longest))
            pieces.emplace_back("\"");
    }
    for (std::string& piece : pieces)
        piece += '"';
    return pieces;
}

std::string literalOf(std::string_view text) {
    return joined(quotedPieces(text, true), " ");
}

std::string commentText(std::string_view text) {
    std::string safe(text);
    std::ranges::replace_if(
        safe,
        [](unsigned char letter) {
            return !std::isalnum(letter) && std::string_view(" ._-").find(letter) == std::string_view::npos;
        },
        '_');
    return safe;
}

} // namespace clscope::lab
