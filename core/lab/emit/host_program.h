#pragma once

#include "core/data/generators.h"
#include "core/lab/experiment/experiment.h"
#include "core/lab/worker/protocol.h"

/// An experiment with everything worked out, as the writers of host programs need it.
namespace clscope::lab {

struct HostData {
    enum class Kind : std::uint8_t { None, Zeros, Formula, Bytes, File };

    Kind kind = Kind::None;
    data::ElementType type;
    std::uint64_t size = 0; ///< In bytes.
    data::Formula formula;
    std::string bytes; ///< They repeat until the size is reached.
    std::string file;  ///< Beside the program, with the bytes.
};

/// One field of a buffer's structs, which is compared by itself.
struct HostField {
    data::StructType::Field field;
    data::Tolerance tolerance;
};

struct HostBuffer {
    std::string name;
    std::string variable;
    data::ElementType type;
    data::Shape shape;
    protocol::Create creation; ///< Its parent counts from 1 in the program's buffers.
    bool madeByStep = false;
    bool output = false;
    HostData fill;
    HostData expected; ///< Without the padding of vectors of three.
    data::Tolerance tolerance;
    std::uint64_t structBytes = 0;
    std::vector<HostField> fields; ///< Empty unless it expects structs.
    std::string savedFile;
    std::string savedHeader; ///< What goes in front of its values there.
};

struct HostArgument {
    std::string name;
    protocol::Argument value; ///< Its buffer counts from 1 in the program's buffers.
    std::optional<data::ElementType> type;
};

struct HostStep {
    Action action = Action::Launch;
    std::string kernel;
    protocol::WorkSize size;
    std::vector<HostArgument> arguments;
    std::size_t buffer = 0;
    HostData written;
    bool lastRelease = false; ///< The buffer is checked first.
};

struct HostProgram {
    std::string fileName;
    std::string source; ///< With its includes.
    std::string options;
    std::string deviceName;
    std::vector<HostBuffer> buffers;
    std::vector<HostStep> steps;
    std::vector<int> finalReferences; ///< Of each buffer.
    std::vector<std::pair<std::string, std::string>> dataFiles;
    data::Notes notes; ///< What was assumed about the experiment's data.
};

/// Leaves out a step that expects a finding, since that is a mistake made on purpose. Throws Error.
HostProgram describeHostProgram(Experiment experiment, const Program& program, const std::string& deviceName,
                                const std::filesystem::path& file);

/// How the programs begin, by which they are told from the user's own files.
inline constexpr std::string_view cOpening = "/* An OpenCL host program, written by clscope.";
inline constexpr std::string_view pythonOpening =
    "#!/usr/bin/env python3\n\"\"\"An OpenCL host program, written by clscope.";

std::string writeC(const HostProgram& program);
std::string writePython(const HostProgram& program);

/// A string literal that C and Python read alike, as bytes; one for each line of the text, or each 76
/// letters.
std::vector<std::string> quotedPieces(std::string_view bytes, bool byLine);
std::string literalOf(std::string_view text);
/// With nothing that could end a comment.
std::string commentText(std::string_view text);

} // namespace clscope::lab
