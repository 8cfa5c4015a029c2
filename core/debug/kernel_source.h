#pragma once

#include "core/twin/source.h"

#include <cstdint>
#include <string>
#include <vector>

namespace clscope::debug {

/// A text that the user knows: a file that is part of the program's source, a header, or that source itself.
struct Document {
    std::string name; ///< As twin::Line::file has it. Empty for the program's source.
    std::string path; ///< Of a file that holds this very text, if there is one.
    std::string text;
    std::size_t unit = 0;
    bool isHeader = false;
    std::uint32_t linesBefore = 0;        ///< In its unit.
    std::vector<std::uint32_t> deadLines; ///< Its lines that the preprocessor skips. None once it is edited.

    /// "draw.cl", or "the program's source"
    std::string title() const;
};

/// All that a kernel is built from.
struct KernelSource {
    std::vector<twin::Source> units;
    std::vector<Document> documents;

    /// Finds the documents, from the units as they were expanded with their `searchFolders`.
    void findDocuments(const std::vector<twin::Expanded>& expanded);
    /// Gives each line of an expanded unit the name of its document, and its number there.
    void label(std::size_t unit, twin::Expanded& expanded) const;
    /// Throws Error if there is none of that name.
    const Document& document(const std::string& name) const;
    /// The same by the end of its path, as a user gives it.
    const Document& documentOfFile(const std::string& file) const;
    KernelSource withEdit(const std::string& name, const std::string& text) const;
};

/// Replaces the file of a document with an edit of it. Throws Error if it has none, or if the file has
/// changed.
void writeBack(const Document& original, const std::string& text);

} // namespace clscope::debug
