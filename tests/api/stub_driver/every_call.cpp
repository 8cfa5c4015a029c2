// Makes every call of the call table once, and prints each with the values that went in and came out.
//
// No real driver has all of these functions, so this program is its own loader and its own driver: it puts
// the layer between its calls and a stub that accepts anything.
#include "core/api/opencl.h"
#include "core/api/signature.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace {

using namespace clscope::api;
using Word = std::uint64_t;
using Words = std::array<Word, 16>;
using Entry = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                       Word, Word);

constexpr Word listLength = 2, answer = 3, stored = 5, userData = 0x77, mapped = 0x5000'0000;

Word handleOf(ObjectKind kind) {
    const bool isMemoryObject = kind == ObjectKind::Image || kind == ObjectKind::Pipe;
    return 0x1000 * (1 + static_cast<Word>(isMemoryObject ? ObjectKind::Buffer : kind));
}

std::string hexOf(std::string_view bytes) {
    std::string text;
    for (const unsigned char byte : bytes)
        text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    return text;
}

std::string bytesOf(const std::vector<Word>& words) {
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word)};
}

bool isCallback(const Parameter& parameter) {
    return parameter.meaning == Meaning::Callback;
}

// The driver's side.

/// Calls the program's callback as a driver would, and prints the call that the layer should record.
void callBack(const Signature& row, Word function, Word data) {
    const auto call = [function](auto... words) {
        reinterpret_cast<void (*)(decltype(Word(words))...)>(function)(Word(words)...);
    };
    const auto on = [&](const char* upcall, const char* parameter, ObjectKind kind) {
        std::printf("%s %s=%lu\n", upcall, parameter, handleOf(kind));
        return handleOf(kind);
    };
    if (row.name == "clSetEventCallback") {
        std::printf("eventCallback event=%lu event_command_status=0\n", handleOf(ObjectKind::Event));
        call(handleOf(ObjectKind::Event), 0, data);
    } else if (row.name == "clCreateContext") {
        std::printf("contextErrorCallback context=0 errinfo=%s\n", hexOf("oops").c_str());
        call("oops", 0, 0, data);
    } else if (row.name == "clEnqueueSVMFree") {
        call(on("svmFreeCallback", "command_queue", ObjectKind::Queue), 0, 0, data);
    } else if (row.name == "clBuildProgram") {
        call(on("buildCallback", "program", ObjectKind::Program), data);
    } else if (row.name == "clSetProgramReleaseCallback") {
        call(on("programReleaseCallback", "program", ObjectKind::Program), data);
    } else if (row.name == "clSetContextDestructorCallback") {
        call(on("contextDestructorCallback", "context", ObjectKind::Context), data);
    } else if (row.name == "clSetMemObjectDestructorCallback") {
        call(on("memoryDestructorCallback", "memobj", ObjectKind::Buffer), data);
    }
}

Word stubNamed(std::string_view name);

/// Stores the outputs. False when a query leaves no room for its answer, as some of the layer's own do.
bool storeOutputs(const Signature& row, const Words& words) {
    for (std::size_t i = 0; i < row.count; ++i) {
        auto* place = reinterpret_cast<Word*>(words[i]);
        const Parameter& parameter = row.declared[i];
        if (!isOutput(parameter.type) || !place)
            continue;
        switch (parameter.type) {
        case Type::OutEvent: *place = handleOf(ObjectKind::Event); break;
        case Type::OutHandles: std::fill_n(place, listLength, handleOf(parameter.kind)); break;
        case Type::OutSizes: std::fill_n(place, listLength, stored); break;
        case Type::OutStatus: *reinterpret_cast<cl_int*>(place) = CL_SUCCESS; break;
        case Type::OutData:
            if (words[parameter.countIndex] < sizeof answer)
                return false;
            *place = answer;
            break;
        default: {
            const Word value = i > 0 && row.declared[i - 1].type == Type::OutData ? sizeof answer : stored;
            std::memcpy(place, &value, parameter.bytes);
        }
        }
    }
    return true;
}

Word reportExtension(const Words& words) {
    const cl_name_version extension{CL_MAKE_VERSION(1, 0, 0), "cl_khr_command_buffer"};
    if (words[3] != 0)
        std::memcpy(reinterpret_cast<void*>(words[3]), &extension, sizeof extension);
    if (words[4] != 0)
        *reinterpret_cast<Word*>(words[4]) = sizeof extension;
    return CL_SUCCESS;
}

Words received; // By the driver, in the latest call of `awaited`.
const Signature* awaited = nullptr;

Word respond(const Signature& row, const Words& words) {
    if (&row == awaited)
        received = words;
    if (row.name == "clGetDeviceInfo" && words[1] == CL_DEVICE_EXTENSIONS_WITH_VERSION)
        return reportExtension(words);
    if (!storeOutputs(row, words))
        return static_cast<Word>(CL_INVALID_VALUE);
    for (std::size_t i = 0; i < row.count; ++i)
        if (isCallback(row.declared[i]) && words[i] != 0)
            callBack(row, words[i], words[i + 1]);
    if (row.name.starts_with("clGetExtensionFunctionAddress"))
        return stubNamed(reinterpret_cast<const char*>(words[row.count - 1]));
    if (row.effect.role == Role::Create && !row.has(Meaning::Found))
        return handleOf(row.effect.kind);
    return row.effect.returnsPointer ? mapped : CL_SUCCESS;
}

template <std::size_t row, typename... Arguments>
Word stub(Arguments... words) {
    return respond(signatures[row], {words...});
}

Word stubNamed(std::string_view name) {
    static const auto stubs = []<std::size_t... row>(std::index_sequence<row...>) {
        return std::array{static_cast<Entry>(stub<row>)...};
    }(std::make_index_sequence<functionCount>());
    const auto row =
        std::ranges::find(signatures, name == "clNotInTheTable" ? "clFlush" : name, &Signature::name);
    return row == signatures.end() ? 0 : reinterpret_cast<Word>(stubs[row - signatures.begin()]);
}

// The program's side.

/// One argument, and what a session should show for it.
struct Argument {
    Word word;
    std::string shown;
};

Argument byValue(Word word) {
    return {word, std::to_string(word)};
}

Argument pointingTo(std::string bytes, const std::string& shown) {
    static std::deque<std::string> kept;
    return {reinterpret_cast<Word>(kept.emplace_back(std::move(bytes)).data()), shown};
}

Argument pointingTo(const std::string& bytes) {
    return pointingTo(bytes, hexOf(bytes));
}

Argument number(const Signature& row, std::size_t index) {
    for (const Parameter& other : row.parameters())
        if (other.countName == row.declared[index].name)
            return byValue(other.type == Type::OutData ? sizeof answer : listLength);
    return byValue(10 + index);
}

Argument argumentFor(const Signature& row, std::size_t index) {
    const Parameter& parameter = row.declared[index];
    const Word count = parameter.countName.empty() ? parameter.maxCount : listLength;
    const Word handle = handleOf(parameter.type == Type::SvmPointers ? ObjectKind::Svm : parameter.kind);
    const std::string twoHandles = std::to_string(handle) + ',' + std::to_string(handle);
    const std::string strings = bytesOf({reinterpret_cast<Word>("ab"), reinterpret_cast<Word>("cd")});
    const std::string room(listLength * sizeof(Word), '\0');
    std::vector<Word> sizes(count);
    std::ranges::generate(sizes, [next = 10 * index]() mutable { return ++next; });
    if (isCallback(parameter))
        return byValue(reinterpret_cast<Word>(+[] {}));
    switch (parameter.type) {
    case Type::Number: return number(row, index);
    case Type::Signed: return byValue(static_cast<Word>(-3));
    case Type::Constant: return byValue(0x900 + index);
    case Type::Pointer: return byValue(userData + index);
    case Type::Handle: return byValue(handle);
    case Type::SvmPointer:
    case Type::MixedPointer: return byValue(handleOf(ObjectKind::Svm));
    case Type::Handles:
    case Type::WaitList:
    case Type::SvmPointers: return pointingTo(bytesOf({handle, handle}), twoHandles);
    case Type::Sizes: return pointingTo(bytesOf(sizes));
    case Type::SyncPoints: return pointingTo("12345678");
    case Type::Text: return pointingTo("some text");
    case Type::Sources: return pointingTo(strings, hexOf("abcd"));
    case Type::Names: return pointingTo(strings, hexOf("ab\ncd\n"));
    case Type::Data:
    case Type::KernelArgument:
    case Type::ImageFormat: return pointingTo(std::string("ABCDEFGHIJKLMNOP", count));
    case Type::Properties: return pointingTo(bytesOf({0x2001, 5, 0}));
    case Type::ImageDescription: return pointingTo(bytesOf({CL_MEM_OBJECT_IMAGE2D, 4, 5, 0, 0, 0, 0, 0, 0}));
    case Type::OutEvent: return pointingTo(room, std::to_string(handleOf(ObjectKind::Event)));
    case Type::OutHandles: return pointingTo(room, twoHandles);
    case Type::OutData: return pointingTo(room, hexOf(bytesOf({answer})));
    case Type::OutSizes: return pointingTo(room, hexOf(bytesOf({stored, stored})));
    case Type::OutStatus: return pointingTo(room, "0");
    case Type::OutNumber:
        return pointingTo(room, index > 0 && row.declared[index - 1].type == Type::OutData ? "8" : "5");
    default: return byValue(1);
    }
}

/// The layer changes only these on their way to the driver.
bool mayBeChanged(const Signature& row, std::size_t index) {
    const Parameter& parameter = row.declared[index];
    return isOutput(parameter.type) || isCallback(parameter) || parameter.name == "user_data" ||
           parameter.name == "options" ||
           (parameter.name == "properties" && row.effect.kind == ObjectKind::Queue);
}

Word call(const Signature& row, Word entry, Words words = {}) {
    std::string line(row.name);
    for (std::size_t i = 0; i < row.count; ++i) {
        const Argument argument = words[i] == 0
                                      ? argumentFor(row, i)
                                      : Argument{words[i], hexOf(reinterpret_cast<char*>(words[i]))};
        words[i] = argument.word;
        line += ' ' + std::string(row.declared[i].name) + '=' + argument.shown;
    }
    awaited = &row;
    const Word result = std::apply(reinterpret_cast<Entry>(entry), words);
    for (std::size_t i = 0; i < row.count; ++i)
        if (!mayBeChanged(row, i) && static_cast<cl_uint>(received[i]) != static_cast<cl_uint>(words[i]))
            line += " (the driver got another " + std::string(row.declared[i].name) + ')';
    std::puts(line.c_str());
    return result;
}

/// Where each function is in the loader's dispatch table.
const std::map<std::string_view, std::size_t> positions{
#define CL_CALL(name, ...) {#name, offsetof(cl_icd_dispatch, name) / sizeof(void*)},
#define CL_OTHER(...)
#include "core/api/call_table.inc"
    {"clGetKernelSuggestedLocalWorkSize", 149}};

} // namespace

int main() {
    std::array<Word, 150> driver{};
    for (const auto& [name, position] : positions)
        driver[position] = stubNamed(name);
    const std::string layers = std::getenv("OPENCL_LAYERS");
    void* layer = dlopen(layers.substr(layers.rfind(':') + 1).c_str(), RTLD_NOW);
    cl_uint entries = 0;
    const cl_icd_dispatch* table = nullptr;
    reinterpret_cast<decltype(&clInitLayer)>(dlsym(layer, "clInitLayer"))(
        driver.size(), reinterpret_cast<cl_icd_dispatch*>(driver.data()), &entries, &table);
    const auto entryOf = [&](const Signature& row) {
        return reinterpret_cast<const Word*>(table)[positions.at(row.name)];
    };

    const Signature& lookUp = signature(Function::clGetExtensionFunctionAddressForPlatform);
    for (const Signature& row : signatures) {
        if (positions.contains(row.name))
            call(row, entryOf(row));
        else if (row.name.starts_with("cl"))
            call(row, call(lookUp, entryOf(lookUp), {0, reinterpret_cast<Word>(row.name.data())}));
    }
    const Word unknown = call(lookUp, entryOf(lookUp), {0, reinterpret_cast<Word>("clNotInTheTable")});
    std::printf("untracedExtension name=%s\n", hexOf("clNotInTheTable").c_str());
    return reinterpret_cast<cl_int (*)(Word)>(unknown)(0);
}
