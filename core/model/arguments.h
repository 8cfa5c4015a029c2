#pragma once

#include "core/model/model.h"

namespace clscope::model {

/// The arguments of one call, decoded on demand (about 100 ns).
///
/// A parameter is given by its index or by its name in api/call_table.inc. One that the call does not have
/// reads as zero, none or empty, and so do the outputs of a call that failed or has not returned.
class Arguments {
public:
    /// A parameter's index or name.
    struct Key {
        Key(std::size_t position) : index(position) {}
        Key(int position) : index(static_cast<std::size_t>(position)) {}
        Key(const char* parameter) : name(parameter) {}
        Key(std::string_view parameter) : name(parameter) {}

        std::size_t index = api::Signature::absent;
        std::string_view name;
    };

    Arguments(const Model& model, CallId call);

    const api::Signature& signature() const { return *m_signature; }
    bool has(Key key) const { return indexOf(key) < m_signature->count; }

    /// Whether a handle, pointer, array or output parameter was null.
    bool isNull(Key key) const;
    /// A value, flag set or pointer, or what the driver stored in an OutNumber. Signed values are
    /// sign-extended.
    std::uint64_t number(Key key) const;
    /// The object of a handle, an SVM pointer, a kernel argument, an image description or an OutEvent.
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
    std::vector<ObjectId> waitList() const { return objects(m_signature->find(api::Type::WaitList)); }

private:
    // Each parameter has its words in turn, then come the result and the outputs. An object is its id plus
    // one.
    //   a value or a handle             one word
    //   an SVM pointer                  the address, then its object
    //   contents                        a blob as in session::WordReader, of objects for a list of handles
    //   a kernel argument, an image's description    a blob, then its object
    //   an output                       whether it was given; its value, a word or a blob, follows the result
    friend class ArgumentResolver;
    friend struct OpenCall;
    Arguments() = default;

    std::size_t indexOf(Key key) const { return key.name.empty() ? key.index : m_signature->find(key.name); }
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
