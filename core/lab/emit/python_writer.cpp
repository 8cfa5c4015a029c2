#include "core/api/opencl.h"
#include "core/base/words.h"
#include "core/lab/emit/body_writer.h"
#include "core/lab/emit/opencl_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clscope::lab {
namespace {

constexpr std::string_view pythonHelpers = R"python(

def choose_device(wanted: str, strict: bool) -> cl.Device:
    """The first device whose name holds `wanted`. Failing that, unless `strict`: the first GPU, or any device."""
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    chosen = [device for device in devices if wanted in device.name]
    if not strict:
        chosen += [device for device in devices if device.type & cl.device_type.GPU] + devices
    if not chosen:
        sys.exit(f"there is no OpenCL device '{wanted}'")
    print(f"device {chosen[0].name}, driver {chosen[0].driver_version}")
    return chosen[0]


def as_type(values: np.ndarray, dtype: type) -> np.ndarray:
    """Whole numbers are rounded down, and wrap around."""
    if np.issubdtype(dtype, np.integer):
        values = np.floor(values).clip(-2.0**62, 2.0**62).astype(np.int64)
    return values.astype(dtype)


def ramp(dtype: type, count: int, start: float, step: float) -> np.ndarray:
    return as_type(start + step * np.arange(count, dtype=np.float64), dtype)


def uniform(dtype: type, count: int, seed: int, low: float, extent: float) -> np.ndarray:
    """The numbers are SplitMix64's, cut to 24 bits."""
    word = np.uint64
    bits = word(seed) + np.arange(1, count + 1, dtype=word) * word(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> word(30)) * word(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> word(27)) * word(0x94D049BB133111EB)
    return as_type(low + extent * (((bits ^ bits >> word(31)) >> word(40)) * 2.0**-24), dtype)


def launch(queue: cl.CommandQueue, kernel: cl.Kernel, arguments: list, *sizes: Optional[tuple]) -> None:
    """`sizes` are the global size, the local size and the offset."""
    kernel.set_args(*arguments)
    event = cl.enqueue_nd_range_kernel(queue, kernel, *sizes)
    event.wait()
    print(f"launch {kernel.function_name}: {(event.profile.end - event.profile.start) * 1e-6:.3f} ms, one cold launch")


def contents(queue: cl.CommandQueue, memory: cl.MemoryObject, dtype: type, count: int, **region: tuple) -> np.ndarray:
    """Goes through a copy, which works whatever the memory's flags."""
    values = np.empty(count, dtype)
    copy = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, values.nbytes)
    if region:
        cl.enqueue_copy(queue, copy, memory, offset=0, **region)
    else:
        cl.enqueue_copy(queue, copy, memory)
    cl.enqueue_copy(queue, values, copy)
    return values


def compare(name: str, values: np.ndarray, absolute: float, relative: float, expected: np.ndarray) -> bool:
    right = np.isclose(values.astype(np.longdouble), expected.astype(np.longdouble), relative, absolute, equal_nan=True)
    wrong = np.flatnonzero(~right)
    if wrong.size == 0:
        print(f"{name} is as expected")
        return True
    print(f"{name}[{wrong[0]}] is {values[wrong[0]]}, expected {expected[wrong[0]]}")
    print(f"{name} is NOT as expected: {wrong.size} of {values.size} values differ")
    return False
)python";

std::string dtypeOf(data::Scalar scalar) {
    const std::string name = data::ElementType{scalar}.name();
    const char* whole = name.starts_with('u') ? "uint" : "int";
    return fmt::format("np.{}{}", isFloating(scalar) ? "float" : whole, 8 * bytesOf(scalar));
}

std::string tupleOf(const std::vector<std::uint64_t>& sizes) {
    return sizes.empty()
               ? "None"
               : fmt::format("({}{})", data::formatShape(sizes, ", "), sizes.size() == 1 ? "," : "");
}

std::string pythonBytes(std::string_view bytes) {
    return 'b' + joined(quotedPieces(bytes, false), "\n        b");
}

std::string pythonText(std::string_view text) {
    const bool ascii = std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
    return ascii ? literalOf(text) : fmt::format("({}).decode(errors=\"replace\")", pythonBytes(text));
}

std::string dataInPython(const HostData& values) {
    const std::string dtype = dtypeOf(values.type.scalar);
    const std::size_t count = values.size / bytesOf(values.type.scalar);
    const data::Formula& formula = values.formula;
    switch (values.kind) {
    case HostData::Kind::None: return "None";
    case HostData::Kind::Zeros: return fmt::format("np.zeros({}, {})", count, dtype);
    case HostData::Kind::Bytes:
        return fmt::format("np.resize(np.frombuffer({}, {}), {})", pythonBytes(values.bytes), dtype, count);
    case HostData::Kind::File:
        return fmt::format("np.fromfile(Path(__file__).parent / {}, {})", pythonText(values.file), dtype);
    case HostData::Kind::Formula: break;
    }
    return fmt::format("{}({}, {}, {}{}, {})", formula.seed ? "uniform" : "ramp", dtype, count,
                       formula.seed ? fmt::format("{}, ", *formula.seed) : "", formula.start, formula.scale);
}

std::string valueInPython(const HostArgument& argument) {
    const std::string& bytes = argument.value.bytes;
    if (!argument.type)
        return fmt::format("np.frombuffer({}, np.uint8)", pythonBytes(bytes));
    const data::Scalar scalar = argument.type->scalar;
    std::vector<std::string> numbers;
    for (std::size_t at = 0; at < bytes.size(); at += bytesOf(scalar)) {
        const data::Number number = data::load(scalar, &bytes[at]);
        const std::string text = data::formatNumber(scalar, number);
        numbers.push_back(std::isfinite(number) && text != "-0" ? text : fmt::format("float(\"{}\")", text));
    }
    return numbers.size() == 1 ? fmt::format("{}({})", dtypeOf(scalar), numbers[0])
                               : fmt::format("np.array([{}], {})", joined(numbers), dtypeOf(scalar));
}

/// What pyopencl's copies need to know about an image; nothing for a buffer.
std::string regionKeywords(const HostBuffer& buffer) {
    const std::vector<std::uint64_t>& extent = buffer.creation.extent;
    return extent.empty() ? ""
                          : fmt::format(", origin={}, region={}",
                                        tupleOf(std::vector<std::uint64_t>(extent.size())), tupleOf(extent));
}

class PythonWriter : public BodyWriter {
public:
    using BodyWriter::BodyWriter;

private:
    void create(const HostBuffer& buffer) override {
        const protocol::Create& creation = buffer.creation;
        const std::string flags = memoryFlagsText(buffer, "cl.mem_flags.");
        const bool needsHostMemory =
            buffer.fill.kind == HostData::Kind::None && (creation.flags & CL_MEM_USE_HOST_PTR) != 0;
        const std::string contents = dataInPython(
            needsHostMemory ? HostData{HostData::Kind::Zeros, buffer.type, creation.bytes} : buffer.fill);
        line("# {}", data::Array{buffer.type, buffer.shape}.describe());
        if (creation.parent > 0)
            line("{} = {}.get_sub_region({}, {}, {})", buffer.variable,
                 m_program.buffers[creation.parent - 1].variable, creation.offset, creation.bytes, flags);
        else if (creation.extent.empty())
            line("{} = cl.Buffer(context, {}, {},\n        {})", buffer.variable, flags, creation.bytes,
                 contents);
        else
            line("{} = cl.Image(context, {}, cl.ImageFormat(cl.channel_order.{}, cl.channel_type.{}),\n      "
                 "  {}, hostbuf={})",
                 buffer.variable, flags, channelOrderName(creation.channelOrder),
                 channelTypeName(creation.channelType), tupleOf(creation.extent), contents);
    }

    std::string argumentText(const HostArgument& argument) const {
        const protocol::Argument& value = argument.value;
        switch (value.kind) {
        case protocol::Argument::Kind::Bytes: return valueInPython(argument);
        case protocol::Argument::Kind::Memory:
            return value.buffer > 0 ? m_program.buffers[value.buffer - 1].variable : "None";
        case protocol::Argument::Kind::Local: return fmt::format("cl.LocalMemory({})", value.localBytes);
        case protocol::Argument::Kind::Sampler: break;
        }
        return fmt::format("cl.Sampler(context, {}, cl.addressing_mode.{}, cl.filter_mode.{})",
                           value.sampler[0] ? "True" : "False", addressingName(value.sampler[1]),
                           filterName(value.sampler[2]));
    }

    void launch(const HostStep& step) {
        line("launch(queue, cl.Kernel(program, {}), [", pythonText(step.kernel));
        for (const HostArgument& argument : step.arguments)
            line("    {},  # {}", argumentText(argument), commentText(argument.name));
        line("], {}, {}, {})", tupleOf(step.size.global), tupleOf(step.size.local),
             tupleOf(step.size.offset));
    }

    void map(const HostBuffer& buffer) {
        const char* access = (buffer.creation.flags & CL_MEM_HOST_WRITE_ONLY) != 0 ? "WRITE" : "READ";
        const std::vector<std::uint64_t>& extent = buffer.creation.extent;
        const std::string place =
            extent.empty() ? "0"
                           : tupleOf(std::vector<std::uint64_t>(extent.size())) + ", " + tupleOf(extent);
        line("held.setdefault((\"map\", id({0})), []).append(\n        cl.enqueue_map_{1}(queue, {0}, "
             "cl.map_flags.{2}, {3}, ({4},), np.uint8)[0])",
             buffer.variable, extent.empty() ? "buffer" : "image", access, place, buffer.creation.bytes);
    }

    void perform(const HostStep& step) override {
        m_body += '\n';
        if (step.action == Action::Launch)
            return launch(step);
        const HostBuffer& buffer = m_program.buffers[step.buffer];
        const bool holds =
            step.action == Action::Retain || step.action == Action::Map || step.action == Action::Unmap;
        if (holds && !std::exchange(m_holds, true))
            line("held = {{}}  # Further references and mappings, which pyopencl keeps as objects.");
        switch (step.action) {
        case Action::Retain:
            return line("held.setdefault(id({0}), []).append(cl.MemoryObject.from_int_ptr({0}.int_ptr))",
                        buffer.variable);
        case Action::Release:
            if (!step.lastRelease)
                return line("held[id({})].pop().release()", buffer.variable);
            conclude(buffer);
            return line("{}.release()", buffer.variable);
        case Action::Write:
            return line("cl.enqueue_copy(queue, {}, {}{})", buffer.variable, dataInPython(step.written),
                        regionKeywords(buffer));
        case Action::Read:
            return line("cl.enqueue_copy(queue, np.empty({}, np.uint8), {}{})", buffer.creation.bytes,
                        buffer.variable, regionKeywords(buffer));
        case Action::Map: return map(buffer);
        case Action::Unmap: return line("held[\"map\", id({})].pop().base.release(queue)", buffer.variable);
        default: return create(buffer);
        }
    }

    void conclude(const HostBuffer& buffer) override {
        const bool checked = buffer.expected.kind != HostData::Kind::None;
        if (!buffer.output && !checked && buffer.savedFile.empty())
            return;
        line("values = contents(queue, {}, {}, {}{})", buffer.variable, dtypeOf(buffer.type.scalar),
             buffer.creation.bytes / bytesOf(buffer.type.scalar), regionKeywords(buffer));
        if (!buffer.savedFile.empty() && buffer.savedHeader.empty())
            line("values.tofile({})", pythonText(buffer.savedFile));
        if (buffer.type.width == 3)
            line("values = values.reshape(-1, 4)[:, :3].ravel()  # A vector of three is stored as one of "
                 "four.");
        if (!buffer.savedHeader.empty())
            line("np.save({}, values.reshape({}))", pythonText(buffer.savedFile),
                 tupleOf(data::Array{buffer.type, buffer.shape}.valueShape()));
        const std::string name = pythonText(printable(buffer.name));
        line("print({}, \"=\", values)", name);
        if (!buffer.fields.empty())
            compareFields(buffer);
        else if (checked)
            line("passed &= compare({}, values, {}, {},\n        {})", name, buffer.tolerance.absolute,
                 buffer.tolerance.relative, dataInPython(buffer.expected));
    }

    void compareFields(const HostBuffer& buffer) {
        line("values = values.view(np.uint8).reshape(-1, {})  # A row for each struct.", buffer.structBytes);
        line("expected = {}.view(np.uint8).reshape(values.shape)", dataInPython(buffer.expected));
        for (const auto& [field, tolerance] : buffer.fields) {
            const std::string part = fmt::format(
                "[:, {}:{}].ravel().view({}){}", field.offset, field.offset + field.bytes(),
                dtypeOf(field.type.scalar), field.type.width == 3 ? ".reshape(-1, 4)[:, :3].ravel()" : "");
            line("passed &= compare({0}, values{1}, {2}, {3},\n        expected{1})",
                 pythonText(printable(buffer.name + '.' + field.name)), part, tolerance.absolute,
                 tolerance.relative);
        }
    }

    bool m_holds = false;
};

} // namespace

std::string writePython(const HostProgram& program) {
    return std::string(pythonOpening) +
           fmt::format(R"python( It exits with 1 if a call fails or a result is wrong.

    python3 {0} [PART OF A DEVICE'S NAME]

It needs numpy and pyopencl.
"""
import sys
{1}from typing import Optional

import numpy as np
import pyopencl as cl

OPTIONS = {2}
SOURCE = (
    b{3}
).decode(errors="replace")
{4}

def main() -> int:
    device = choose_device(sys.argv[1], True) if sys.argv[1:] else choose_device({5}, False)
    context = cl.Context([device])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    program = cl.Program(context, SOURCE).build([OPTIONS])
    passed = True

{6}    queue.finish()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
)python",
                       commentText(program.fileName),
                       program.dataFiles.empty() ? "" : "from pathlib import Path\n",
                       pythonText(program.options), joined(quotedPieces(program.source, true), "\n    b"),
                       pythonHelpers, pythonText(program.deviceName), PythonWriter(program).write());
}

} // namespace clscope::lab
