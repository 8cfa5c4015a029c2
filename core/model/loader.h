#pragma once

#include "core/model/model.h"

#include <filesystem>
#include <memory>

namespace clscope::model {

/// Builds a model from a session file, a chunk at a time. The file may still be growing: that is all there is
/// to a live view.
class Loader {
public:
    /// Throws Error when the file is not a session that this version can read.
    /// `clscope record` puts its file in place with the header already in it.
    explicit Loader(const std::filesystem::path& file);
    Loader(const Loader&) = delete;
    Loader& operator=(const Loader&) = delete;
    ~Loader();

    /// Adds the next chunk, which takes a few milliseconds. False when there is no whole chunk to read for
    /// now.
    bool step();
    /// Call once step() is false and nothing writes the file any more. Marks a session with no end as
    /// truncated.
    void finish();

    double progress() const; ///< The share of the file that has been read.
    const Model& model() const { return m_model; }
    Model take() && { return std::move(m_model); }

private:
    struct Parts;
    Model m_model;
    std::unique_ptr<Parts> m_parts;
};

/// The whole of a finished session. Throws Error.
Model load(const std::filesystem::path& file);

} // namespace clscope::model
