#include "core/api/opencl.h"
#include "core/base/words.h"
#include "core/lab/emit/body_writer.h"
#include "core/lab/emit/c_parts.h"
#include "core/lab/emit/opencl_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace clscope::lab {
namespace {

std::string scalarConstant(data::Scalar scalar) {
    std::string name = data::ElementType{scalar}.name();
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
    return name;
}

std::string sizeArray(const std::vector<std::uint64_t>& sizes) {
    return sizes.empty() ? "NULL" : fmt::format("(size_t[]){{{}}}", data::formatShape(sizes, ", "));
}

std::string regionOf(const HostBuffer& buffer) {
    std::vector<std::uint64_t> region = buffer.creation.extent;
    if (!region.empty())
        region.resize(3, 1);
    return sizeArray(region);
}

std::string bytesLiteral(std::string_view bytes) {
    return joined(quotedPieces(bytes, false), "\n        ");
}

std::string dataInC(const HostData& values) {
    const std::size_t count = values.size / bytesOf(values.type.scalar);
    const data::Formula& formula = values.formula;
    switch (values.kind) {
    case HostData::Kind::None: return "NULL";
    case HostData::Kind::Zeros: return fmt::format("zeros({})", values.size);
    case HostData::Kind::Bytes:
        return fmt::format("repeated({}, {}, {})", values.size, values.bytes.size(),
                           bytesLiteral(values.bytes));
    case HostData::Kind::File: return fmt::format("loaded({}, {})", values.size, literalOf(values.file));
    case HostData::Kind::Formula: break;
    }
    return fmt::format("{}(zeros({}), {}, {}, {}{}, {})", formula.seed ? "uniform" : "ramp", values.size,
                       scalarConstant(values.type.scalar), count,
                       formula.seed ? fmt::format("{}u, ", *formula.seed) : "", formula.start, formula.scale);
}

/// The size and the address that clSetKernelArg takes.
std::string valueInC(const HostArgument& argument) {
    const std::string& bytes = argument.value.bytes;
    std::vector<std::string> numbers;
    if (argument.type && argument.type->scalar != data::Scalar::Half) {
        const data::Scalar scalar = argument.type->scalar;
        for (std::size_t at = 0; at < bytes.size(); at += bytesOf(scalar)) {
            // Infinities, a negative zero and the ends of long's range have no plain literal.
            const data::Number number = data::load(scalar, &bytes[at]);
            if (std::abs(number) < 0x1p62L && !(number == 0 && std::signbit(number)))
                numbers.push_back(data::formatNumber(scalar, number));
        }
        if (numbers.size() * bytesOf(scalar) == bytes.size())
            return fmt::format("{}, (cl_{}[]){{{}}}", bytes.size(), data::ElementType{scalar}.name(),
                               joined(numbers));
    }
    return fmt::format("{}, {}", bytes.size(), bytesLiteral(bytes));
}

class CWriter : public BodyWriter {
public:
    using BodyWriter::BodyWriter;

private:
    void releaseBuffers() override {
        for (std::size_t index = m_program.buffers.size(); index-- > 0;)
            for (int reference = 0; reference < m_program.finalReferences[index]; ++reference)
                line("CHECK(clReleaseMemObject({}));", m_program.buffers[index].variable);
    }

    void create(const HostBuffer& buffer) override {
        const protocol::Create& creation = buffer.creation;
        const std::string flags = memoryFlagsText(buffer, "CL_MEM_");
        const bool needsHostMemory =
            buffer.fill.kind == HostData::Kind::None && (creation.flags & CL_MEM_USE_HOST_PTR) != 0;
        const std::string contents =
            needsHostMemory ? fmt::format("zeros({})", creation.bytes) : dataInC(buffer.fill);
        m_body += '\n';
        line("/* {} */", data::Array{buffer.type, buffer.shape}.describe());
        if (creation.parent > 0) {
            line("cl_mem {} = clCreateSubBuffer({}, {}, CL_BUFFER_CREATE_TYPE_REGION,\n        "
                 "&(cl_buffer_region){{{}, {}}}, &status);",
                 buffer.variable, m_program.buffers[creation.parent - 1].variable, flags, creation.offset,
                 creation.bytes);
        } else if (creation.extent.empty()) {
            line("cl_mem {} = clCreateBuffer(context, {}, {},\n        {}, &status);", buffer.variable, flags,
                 creation.bytes, contents);
        } else {
            line("cl_mem {} = clCreateImage(context, {}, &(cl_image_format){{CL_{}, CL_{}}},",
                 buffer.variable, flags, channelOrderName(creation.channelOrder),
                 channelTypeName(creation.channelType));
            line("    &(cl_image_desc){{.image_type = CL_MEM_OBJECT_IMAGE{}D, .image_width = {}, "
                 ".image_height = {}, .image_depth = {}}},",
                 creation.extent.size(), creation.extent[0], creation.extent[1],
                 creation.extent.size() > 2 ? creation.extent[2] : 1);
            line("    {}, &status);", contents);
        }
        line("CHECK(status);");
    }

    void launch(const HostStep& step) {
        using Kind = protocol::Argument::Kind;
        line("{}kernel = clCreateKernel(program, {}, &status);",
             std::exchange(m_launched, true) ? "" : "cl_kernel ", literalOf(step.kernel));
        line("CHECK(status);");
        const int firstSampler = m_samplers;
        for (std::size_t index = 0; const HostArgument& argument : step.arguments) {
            const protocol::Argument& value = argument.value;
            std::string text = fmt::format("{}, NULL", value.localBytes);
            if (value.kind == Kind::Bytes) {
                text = valueInC(argument);
            } else if (value.kind == Kind::Memory) {
                text = "sizeof(cl_mem), " +
                       (value.buffer > 0 ? '&' + m_program.buffers[value.buffer - 1].variable : "NULL");
            } else if (value.kind == Kind::Sampler) {
                line("cl_sampler sampler{} = clCreateSampler(context, {}, CL_ADDRESS_{}, CL_FILTER_{}, "
                     "&status);",
                     ++m_samplers, value.sampler[0] ? "CL_TRUE" : "CL_FALSE",
                     addressingName(value.sampler[1]), filterName(value.sampler[2]));
                line("CHECK(status);");
                text = fmt::format("sizeof(cl_sampler), &sampler{}", m_samplers);
            }
            line("CHECK(clSetKernelArg(kernel, {}, {})); /* {} */", index++, text,
                 commentText(argument.name));
        }
        line("launch(kernel, {}, {}, {}, {}, {});", literalOf(step.kernel), step.size.global.size(),
             sizeArray(step.size.offset), sizeArray(step.size.global), sizeArray(step.size.local));
        for (int sampler = firstSampler; sampler < m_samplers;)
            line("CHECK(clReleaseSampler(sampler{}));", ++sampler);
    }

    void transfer(std::string_view direction, const HostBuffer& buffer, const std::string& host) {
        if (buffer.creation.extent.empty())
            line("CHECK(clEnqueue{}Buffer(queue, {}, CL_TRUE, 0, {}, {}, 0, NULL, NULL));", direction,
                 buffer.variable, buffer.creation.bytes, host);
        else
            line(
                "CHECK(clEnqueue{}Image(queue, {}, CL_TRUE, (size_t[3]){{0}}, {}, 0, 0, {}, 0, NULL, NULL));",
                direction, buffer.variable, regionOf(buffer), host);
    }

    void map(const HostBuffer& buffer) {
        const char* access =
            (buffer.creation.flags & CL_MEM_HOST_WRITE_ONLY) != 0 ? "CL_MAP_WRITE" : "CL_MAP_READ";
        const int number = m_mapped[buffer.variable].emplace_back(++m_mappings);
        if (buffer.creation.extent.empty())
            line("void* mapping{} = clEnqueueMapBuffer(queue, {}, CL_TRUE, {}, 0, {}, 0, NULL, NULL, "
                 "&status);",
                 number, buffer.variable, access, buffer.creation.bytes);
        else
            line("void* mapping{} = clEnqueueMapImage(queue, {}, CL_TRUE, {}, (size_t[3]){{0}}, {},\n        "
                 "&(size_t){{0}}, &(size_t){{0}}, 0, NULL, NULL, &status);",
                 number, buffer.variable, access, regionOf(buffer));
        line("CHECK(status);");
    }

    void unmap(const HostBuffer& buffer) {
        std::vector<int>& mapped = m_mapped[buffer.variable];
        line("CHECK(clEnqueueUnmapMemObject(queue, {}, {}, 0, NULL, NULL));", buffer.variable,
             mapped.empty() ? "NULL" : fmt::format("mapping{}", mapped.back()));
        if (!mapped.empty())
            mapped.pop_back();
    }

    void perform(const HostStep& step) override {
        if (step.action != Action::SubBuffer)
            m_body += '\n';
        if (step.action == Action::Launch)
            return launch(step);
        const HostBuffer& buffer = m_program.buffers[step.buffer];
        if (step.lastRelease)
            conclude(buffer);
        switch (step.action) {
        case Action::Retain: return line("CHECK(clRetainMemObject({}));", buffer.variable);
        case Action::Release: return line("CHECK(clReleaseMemObject({}));", buffer.variable);
        case Action::Write: return transfer("Write", buffer, dataInC(step.written));
        case Action::Read: return transfer("Read", buffer, fmt::format("zeros({})", buffer.creation.bytes));
        case Action::Map: return map(buffer);
        case Action::Unmap: return unmap(buffer);
        default: return create(buffer);
        }
    }

    void conclude(const HostBuffer& buffer) override {
        const bool checked = buffer.expected.kind != HostData::Kind::None;
        if (!buffer.output && !checked && buffer.savedFile.empty())
            return;
        const std::string values = buffer.variable + "_values";
        const std::string type = scalarConstant(buffer.type.scalar);
        const std::uint64_t elements = data::productOf(buffer.shape);
        line("void* {} = contents({}, {}, {});", values, buffer.variable, buffer.creation.bytes,
             regionOf(buffer));
        if (!buffer.savedFile.empty())
            line("save({}, {}, {}, {}, {});", literalOf(buffer.savedFile), values, buffer.creation.bytes,
                 buffer.savedHeader.size(), bytesLiteral(buffer.savedHeader));
        if (buffer.type.width == 3)
            line("{0} = without_padding({0}, {1}, {2});", values, elements, bytesOf(buffer.type.scalar));
        const std::string name = literalOf(printable(buffer.name));
        line("show({}, {}, {}, {});", name, type, values, elements * buffer.type.width);
        if (!buffer.fields.empty())
            compareFields(buffer, values);
        else if (checked)
            line("compare({}, {}, {}, {}, {}, {},\n        {}, {});", name, type, values,
                 elements * buffer.type.width, buffer.tolerance.absolute, buffer.tolerance.relative,
                 scalarConstant(buffer.expected.type.scalar), dataInC(buffer.expected));
    }

    void compareFields(const HostBuffer& buffer, const std::string& values) {
        const std::string expected = buffer.variable + "_expected";
        const std::uint64_t structs = buffer.creation.bytes / buffer.structBytes;
        line("void* {} = {};", expected, dataInC(buffer.expected));
        for (const HostField& compared : buffer.fields) {
            const data::StructType::Field& field = compared.field;
            const auto fieldIn = [&](const std::string& array) {
                const std::string bytes = fmt::format("field_of({}, {}, {}, {}, {})", array, structs,
                                                      buffer.structBytes, field.offset, field.bytes());
                return field.type.width != 3 ? bytes
                                             : fmt::format("without_padding({}, {}, {})", bytes,
                                                           structs * field.count, bytesOf(field.type.scalar));
            };
            line("compare({0}, {1}, {2}, {3}, {4}, {5},\n        {1}, {6});",
                 literalOf(printable(buffer.name + '.' + field.name)), scalarConstant(field.type.scalar),
                 fieldIn(values), structs * field.count * field.type.width, compared.tolerance.absolute,
                 compared.tolerance.relative, fieldIn(expected));
        }
    }

    bool m_launched = false;
    int m_samplers = 0;
    int m_mappings = 0;
    std::map<std::string, std::vector<int>> m_mapped;
};

} // namespace

std::string writeC(const HostProgram& program) {
    const std::string body = CWriter(program).write();
    std::string helpers;
    for (std::size_t index = c_parts::helpers.size(); index-- > 0;)
        if (const auto& [call, text] = c_parts::helpers[index];
            body.find(call) != std::string::npos || helpers.find(call) != std::string::npos)
            helpers.insert(0, text);
    const std::string name = commentText(program.fileName);
    return std::string(cOpening) + fmt::format(
                                       R"( It exits with 1 if a call fails or a result is wrong.
 *
 *     cc -O2 {0} -lOpenCL -o {1} && ./{1} [PART OF A DEVICE'S NAME]
 */
{2}
static const char* options = {3};
static const char* source[] = {{
    {4}}};
{5}{6}
int main(int argc, char** argv) {{
    choose_device(argc > 1 ? argv[1] : {7}, argc > 1);
    build();
{8}    CHECK(clFinish(queue));
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseCommandQueue(queue));
    CHECK(clReleaseContext(context));
    return failures > 0;
}}
)",
                                       name, name.ends_with(".c") ? name.substr(0, name.size() - 2) : "host",
                                       c_parts::includes, literalOf(program.options),
                                       joined(quotedPieces(program.source, true), ",\n    "), c_parts::setUp,
                                       helpers, literalOf(program.deviceName), body);
}

} // namespace clscope::lab
