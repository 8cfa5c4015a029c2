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
    bool has(Key key) const { return indexOf(key) != api::Signature::absent; }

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

    /// The events of its wait list, if it has one.
    std::vector<ObjectId> waitList() const { return objects(m_signature->find(api::Type::WaitList)); }

    /// For words that are not in a model yet.
    Arguments(const api::Signature& signature, std::vector<std::uint64_t> words);

private:
    std::size_t indexOf(Key key) const;
    std::uint64_t word(std::size_t position) const {
        return position < m_words.size() ? m_words[position] : 0;
    }
    void locate();

    const api::Signature* m_signature;
    std::vector<std::uint64_t> m_words;
    /// Where each parameter's words begin; the last entry is for the result.
    std::array<std::uint32_t, api::Signature::maxParameters + 1> m_starts{};
};

} // namespace clscope::model
