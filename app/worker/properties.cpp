#include "app/worker/properties.h"

#include "app/worker/detection.h"
#include "core/api/names.h"
#include "core/base/units.h"

#include <algorithm>
#include <span>
#include <sstream>

namespace clscope::devices {
namespace {

enum class Unit : std::uint8_t {
    Text,
    Words, ///< Separated by any number of spaces or semicolons.
    Count,
    Bytes,
    Bits,
    Megahertz,
    Duration,
    Pixels,
    Hexadecimal,
    YesNo,
    Extents,
    Choice, ///< One of Row::names, from zero.
    Flags   ///< Row::names, from the lowest bit.
};

struct Row {
    const char* label;
    cl_uint query;
    Unit unit;
    std::span<const char* const> names = {};
};

constexpr const char* typeNames[] = {"default", "CPU", "GPU", "accelerator", "custom"};
constexpr const char* floatNames[] = {
    "denormals",         "infinity and NaN",   "round to nearest", "round to zero",
    "round to infinity", "fused multiply-add", "done in software", "correctly rounded divide and sqrt"};
constexpr const char* cacheNames[] = {"none", "read-only", "read and write"};
constexpr const char* localNames[] = {"none", "dedicated", "part of global memory"};
constexpr const char* queueNames[] = {"out-of-order execution", "profiling"};
constexpr const char* executionNames[] = {"OpenCL kernels", "native kernels"};
constexpr const char* svmNames[] = {"coarse-grain buffers", "fine-grain buffers", "fine-grain system",
                                    "atomics"};
constexpr const char* atomicNames[] = {"relaxed",          "acquire and release", "sequentially consistent",
                                       "work-item scope",  "work-group scope",    "device scope",
                                       "all-devices scope"};

using enum Unit;

constexpr Row platformRows[] = {{"Vendor", CL_PLATFORM_VENDOR, Text},
                                {"Version", CL_PLATFORM_VERSION, Text},
                                {"Profile", CL_PLATFORM_PROFILE, Text},
                                {"Extensions", CL_PLATFORM_EXTENSIONS, Words}};

constexpr Row identityRows[] = {
    {"Type", CL_DEVICE_TYPE, Flags, typeNames},      {"Vendor", CL_DEVICE_VENDOR, Text},
    {"Vendor ID", CL_DEVICE_VENDOR_ID, Hexadecimal}, {"OpenCL version", CL_DEVICE_VERSION, Text},
    {"Driver version", CL_DRIVER_VERSION, Text},     {"Profile", CL_DEVICE_PROFILE, Text},
    {"Available", CL_DEVICE_AVAILABLE, YesNo}};

constexpr Row computeRows[] = {
    {"Compute units", CL_DEVICE_MAX_COMPUTE_UNITS, Count},
    {"Clock", CL_DEVICE_MAX_CLOCK_FREQUENCY, Megahertz},
    {"Largest work-group", CL_DEVICE_MAX_WORK_GROUP_SIZE, Count},
    {"Largest local size by dimension", CL_DEVICE_MAX_WORK_ITEM_SIZES, Extents},
    {"Preferred work-group multiple", CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, Count},
    {"Non-uniform work-groups", CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, YesNo},
    {"Sub-groups in a work-group", CL_DEVICE_MAX_NUM_SUB_GROUPS, Count},
    {"Sub-devices", CL_DEVICE_PARTITION_MAX_SUB_DEVICES, Count},
    {"Runs", CL_DEVICE_EXECUTION_CAPABILITIES, Flags, executionNames},
    {"Queues offer", CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, Flags, queueNames},
    {"Queues on the device", CL_DEVICE_MAX_ON_DEVICE_QUEUES, Count},
    {"Timer resolution", CL_DEVICE_PROFILING_TIMER_RESOLUTION, Duration}};

constexpr Row memoryRows[] = {{"Global memory", CL_DEVICE_GLOBAL_MEM_SIZE, Bytes},
                              {"Largest buffer", CL_DEVICE_MAX_MEM_ALLOC_SIZE, Bytes},
                              {"Shared with the host", CL_DEVICE_HOST_UNIFIED_MEMORY, YesNo},
                              {"Cache", CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, Bytes},
                              {"Cache type", CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, Choice, cacheNames},
                              {"Cache line", CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, Bytes},
                              {"Local memory", CL_DEVICE_LOCAL_MEM_SIZE, Bytes},
                              {"Local memory type", CL_DEVICE_LOCAL_MEM_TYPE, Choice, localNames},
                              {"Largest constant buffer", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, Bytes},
                              {"Sub-buffer alignment", CL_DEVICE_MEM_BASE_ADDR_ALIGN, Bits},
                              {"Address width", CL_DEVICE_ADDRESS_BITS, Bits},
                              {"Little-endian", CL_DEVICE_ENDIAN_LITTLE, YesNo},
                              {"Error correction", CL_DEVICE_ERROR_CORRECTION_SUPPORT, YesNo},
                              {"Shared virtual memory", CL_DEVICE_SVM_CAPABILITIES, Flags, svmNames},
                              {"Atomics", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, Flags, atomicNames},
                              {"Pipes", CL_DEVICE_PIPE_SUPPORT, YesNo}};

constexpr Row imageRows[] = {{"Supported", CL_DEVICE_IMAGE_SUPPORT, YesNo},
                             {"Largest 2D width", CL_DEVICE_IMAGE2D_MAX_WIDTH, Pixels},
                             {"Largest 2D height", CL_DEVICE_IMAGE2D_MAX_HEIGHT, Pixels},
                             {"Largest 3D width", CL_DEVICE_IMAGE3D_MAX_WIDTH, Pixels},
                             {"Largest 3D height", CL_DEVICE_IMAGE3D_MAX_HEIGHT, Pixels},
                             {"Largest 3D depth", CL_DEVICE_IMAGE3D_MAX_DEPTH, Pixels},
                             {"Largest image over a buffer", CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, Pixels},
                             {"Layers of an array", CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, Count},
                             {"Images a kernel can read", CL_DEVICE_MAX_READ_IMAGE_ARGS, Count},
                             {"Images a kernel can write", CL_DEVICE_MAX_WRITE_IMAGE_ARGS, Count},
                             {"Samplers a kernel can use", CL_DEVICE_MAX_SAMPLERS, Count}};

constexpr Row numberRows[] = {
    {"half", CL_DEVICE_HALF_FP_CONFIG, Flags, floatNames},
    {"float", CL_DEVICE_SINGLE_FP_CONFIG, Flags, floatNames},
    {"double", CL_DEVICE_DOUBLE_FP_CONFIG, Flags, floatNames},
    {"Preferred char vector width", CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, Count},
    {"Preferred short vector width", CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, Count},
    {"Preferred int vector width", CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, Count},
    {"Preferred long vector width", CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, Count},
    {"Preferred half vector width", CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, Count},
    {"Preferred float vector width", CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, Count},
    {"Preferred double vector width", CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, Count}};

constexpr Row programRows[] = {{"Compiler", CL_DEVICE_COMPILER_AVAILABLE, YesNo},
                               {"Linker", CL_DEVICE_LINKER_AVAILABLE, YesNo},
                               {"OpenCL C version", CL_DEVICE_OPENCL_C_VERSION, Text},
                               {"Intermediate languages", CL_DEVICE_IL_VERSION, Words},
                               {"Generic address space", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, YesNo},
                               {"A kernel's arguments", CL_DEVICE_MAX_PARAMETER_SIZE, Bytes},
                               {"Constant arguments", CL_DEVICE_MAX_CONSTANT_ARGS, Count},
                               {"Largest global variable", CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, Bytes},
                               {"printf buffer", CL_DEVICE_PRINTF_BUFFER_SIZE, Bytes},
                               {"Built-in kernels", CL_DEVICE_BUILT_IN_KERNELS, Words},
                               {"Extensions", CL_DEVICE_EXTENSIONS, Words}};

void appendItem(std::string& list, const char* separator, const std::string& item) {
    list.append(list.empty() ? "" : separator).append(item);
}

std::string wordList(std::string text) {
    std::ranges::replace(text, ';', ' ');
    std::istringstream words(text);
    std::string list;
    for (std::string word; words >> word;)
        appendItem(list, " ", word);
    return list.empty() ? "none" : list;
}

std::string numberText(const Row& row, std::uint64_t number) {
    std::string text;
    switch (row.unit) {
    case Bytes: return formatBytes(number);
    case Bits: return formatCount(number) + " bits";
    case Megahertz: return formatCount(number) + " MHz";
    case Duration: return formatDuration(static_cast<Nanoseconds>(number));
    case Pixels: return counted(number, "pixel");
    case Hexadecimal: return (std::ostringstream() << "0x" << std::hex << number).str();
    case Choice: return number < row.names.size() ? row.names[number] : formatCount(number);
    case Flags:
        for (std::size_t bit = 0; bit < row.names.size(); ++bit)
            if (number >> bit & 1)
                appendItem(text, ", ", row.names[bit]);
        return text.empty() ? "not supported" : text;
    default: return formatCount(number);
    }
}

Property describeAnswer(const char* group, const Row& row, const std::string& bytes) {
    Property property{group, row.label, api::constantName(row.query)};
    if (row.unit == Text || row.unit == Words) {
        const std::string text = bytes.substr(0, bytes.find('\0'));
        property.text = row.unit == Words ? wordList(text) : text;
        property.value = text;
    } else if (row.unit == Extents) {
        std::vector<std::size_t> sizes(bytes.size() / sizeof(std::size_t));
        bytes.copy(reinterpret_cast<char*>(sizes.data()), sizes.size() * sizeof(std::size_t));
        for (const std::size_t size : sizes)
            appendItem(property.text, " × ", formatCount(size));
        property.value = std::vector<std::uint64_t>(sizes.begin(), sizes.end());
    } else {
        std::uint64_t number = 0;
        bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
        if (row.query == CL_DEVICE_TYPE && number != CL_DEVICE_TYPE_DEFAULT)
            number &= ~std::uint64_t{CL_DEVICE_TYPE_DEFAULT};
        property.text = row.unit == YesNo ? (number ? "yes" : "no") : numberText(row, number);
        if (row.unit == YesNo)
            property.value = number != 0;
        else
            property.value = number;
    }
    return property;
}

template <typename Function, typename Handle>
void addGroup(std::vector<Property>& properties, Function query, Handle handle, const char* group,
              std::span<const Row> rows) {
    for (const Row& row : rows)
        if (const std::optional<std::string> bytes = answer(query, handle, row.query))
            properties.push_back(describeAnswer(group, row, *bytes));
}

} // namespace

std::vector<Property> propertiesOf(cl_platform_id platform) {
    std::vector<Property> properties;
    addGroup(properties, clGetPlatformInfo, platform, "Platform", platformRows);
    return properties;
}

std::vector<Property> propertiesOf(cl_device_id device) {
    std::vector<Property> properties;
    addGroup(properties, clGetDeviceInfo, device, "Identity", identityRows);
    addGroup(properties, clGetDeviceInfo, device, "Compute", computeRows);
    addGroup(properties, clGetDeviceInfo, device, "Memory", memoryRows);
    addGroup(properties, clGetDeviceInfo, device, "Images", imageRows);
    addGroup(properties, clGetDeviceInfo, device, "Numbers", numberRows);
    addGroup(properties, clGetDeviceInfo, device, "Programs", programRows);
    return properties;
}

} // namespace clscope::devices
