#pragma once

#include "core/model/model.h"

namespace clscope::model {

/// The arguments of one call, decoded on demand (about 100 ns).
///
/// A parameter is given by its meaning or its index. One that the call does not have reads as zero, none or
/// empty, and so do the outputs of a call that failed or has not returned.
class Arguments {
public:
    using Key = api::ParameterKey;

    Arguments(const Model& model, CallId call);
    /// Those that say what a command does, which for one in a command buffer are not its enqueue call's.
    Arguments(const Model& model, CommandId command);

    const api::Signature& signature() const { return *m_signature; }
    bool has(Key key) const { return indexOf(key) < m_signature->count; }

    /// Whether a handle, pointer, array or output parameter was null.
    bool isNull(Key key) const;
    /// A value, flag set or pointer, or what the driver stored in an OutNumber. Signed values are
    /// sign-extended.
    std::uint64_t number(Key key) const;
    /// The object of a handle, an address, a kernel argument, an image description or an OutEvent.
    ObjectId object(Key key) const;
    /// The objects of Handles, WaitList, SvmPointers or OutHandles; a null handle is none.
    std::vector<ObjectId> objects(Key key) const;
    /// Sizes, Properties (with the closing zero) or an ImageDescription as its nine words.
    std::span<const std::uint64_t> numbers(Key key) const;
    /// Text, Names, Data, a kernel argument's value, an ImageFormat, or the start of a query's answer.
    /// Sources are kept in ProgramDetails instead.
    std::string_view bytes(Key key) const;
    /// The address that a map, an allocation or clGetExtensionFunctionAddress returned.
    std::uint64_t result() const;

    /// The objects of all its parameters, outputs too.
    std::vector<ObjectId> namedObjects() const;
    /// The events of its wait list, if it has one.
    std::vector<ObjectId> waitList() const { return objects(Meaning::WaitList); }
    /// The earlier commands of its command buffer that a recorded one waits for.
    std::vector<std::uint32_t> syncPoints() const;

private:
    // Each parameter has its words in turn, then come the result and the outputs. An object is its id plus
    // one.
    //   a value or a handle             one word
    //   an address in a memory object   the address, then its object
    //   contents                        a blob as in session::WordReader, of objects for a list of handles
    //   a kernel argument, an image's description    a blob, then its object
    //   an output                       whether it was given; its value, a word or a blob, follows the result
    friend class ArgumentResolver;
    friend struct OpenCall;
    Arguments() = default;

    std::size_t indexOf(Key key) const { return key.in(*m_signature); }
    std::uint64_t word(std::size_t position) const {
        return position < m_words.size() ? m_words[position] : 0;
    }
    std::size_t afterBlob(std::size_t position) const;

    const api::Signature* m_signature = nullptr;
    std::vector<std::uint64_t> m_words;
    std::array<std::uint32_t, api::Signature::maxParameters> m_starts{};
    std::array<std::uint32_t, api::Signature::maxParameters>
        m_values{}; ///< Differs from m_starts for outputs.
    std::uint32_t m_result = 0;
};

} // namespace clscope::model
