#pragma once

#include "core/data/struct_type.h"
#include "core/twin/facts.h"

#include <array>
#include <tuple>
#include <vector>

/// What a build reveals. `fields()` lists what travels from the worker.
namespace clscope::lab {

struct Parameter {
    enum class Kind : std::uint8_t { Value, Global, Constant, Local, Image2D, Image3D, Sampler, Unsupported };

    std::string name;
    std::string typeName; ///< As the source spells it, without a pointer's star.
    Kind kind = Kind::Value;
    bool writable = false;
    /// Of the value, or of what is pointed to, with typedefs seen through. Nothing for a struct or an image.
    std::optional<data::ElementType> type;
    std::uint64_t bytes = 0; ///< The size of that; zero when it is not known.
    data::StructType layout; ///< Of a struct, if the lab could learn it. The worker does not know it.

    bool isImage() const { return kind == Kind::Image2D || kind == Kind::Image3D; }
    bool takesBuffer() const { return kind == Kind::Global || kind == Kind::Constant || isImage(); }
    std::string declaredType() const; ///< "global const float*"
    bool operator==(const Parameter&) const = default;
    auto fields() { return std::tie(name, typeName, kind, writable, type, bytes); }
};

struct KernelSignature {
    std::string name;
    std::vector<Parameter> parameters;
    std::uint64_t maxGroupSize = 0;
    std::uint64_t localBytes = 0; ///< Declared in its body.
    std::array<std::uint64_t, 3> requiredGroupSize{};

    bool operator==(const KernelSignature&) const = default;
    auto fields() { return std::tie(name, parameters, maxGroupSize, localBytes, requiredGroupSize); }
};

struct Program {
    bool built = false;
    std::string log;
    std::vector<KernelSignature> kernels;
    // What clscope-compiler reads in the source, with the device's macros. Empty unless it built.
    twin::Expanded source;
    twin::Facts facts;

    /// An empty name stands for the only kernel. Null when there is none such.
    const KernelSignature* find(std::string_view name) const;
    auto fields() { return std::tie(built, log, kernels, source, facts); }
};

} // namespace clscope::lab
