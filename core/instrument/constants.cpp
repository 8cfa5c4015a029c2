#include "core/instrument/constants.h"

#include "core/twin/launch.h"

namespace clscope::instrument {

Code defineBits(const std::vector<std::pair<const char*, twin::Bits>>& fields) {
    Code code;
    for (const auto& [name, bits] : fields)
        code += fmt::format("#define _CS_TO_{0}(value) ((ulong)(value) << {1})\n"
                            "#define _CS_{0}_IN(word) ((word) >> {1} & {2}UL)\n",
                            name, bits.first, bits.largest());
    return code;
}

Code define(const std::vector<std::pair<std::string, std::uint64_t>>& constants) {
    Code code;
    for (const auto& [name, value] : constants)
        code += fmt::format("#define _CS_{} {}\n", name, value);
    return code;
}

Code constantsFor(const Draft& draft) {
    using twin::Event, twin::Extent, twin::FaultKind, twin::Purpose, twin::Report, twin::Setup;
    const twin::TwinRequest& request = draft.request;
    const auto kind = [](FaultKind fault) { return Event::kind.holding(static_cast<std::uint64_t>(fault)); };
    Code code;
    for (std::size_t i = 0; i < Setup::names.size(); ++i)
        code += fmt::format("#define _CS_{}(it) ((it)->setup.s{})\n", Setup::names[i], i);
    code += defineBits({{"OBJECT", Event::object},
                        {"OFFSET", Event::offset},
                        {"IS_FAULT", Event::isFault},
                        {"IS_UNWRITTEN", Event::isUnwritten},
                        {"STEPS", Event::steps},
                        {"IN_GROUP", Event::inGroup},
                        {"GROUP_ITEMS", Event::groupItems},
                        {"BYTES", Extent::bytes},
                        {"IS_LOGGED", Extent::isLogged},
                        {"IS_MAPPED", Extent::isMapped},
                        {"IS_INTERIOR", Extent::isInterior},
                        {"ORIGIN", Extent::origin},
                        {"PIXEL_X", twin::pixelBits[0]},
                        {"PIXEL_Y", twin::pixelBits[1]},
                        {"PIXEL_Z", twin::pixelBits[2]}});
    const bool judgesFaults = request.purpose == Purpose::Inspect || request.purpose == Purpose::Summarize;
    return code + define({
                      {"CPU", request.target == twin::Target::Cpu},
                      {"NVIDIA", request.target == twin::Target::Nvidia},
                      {"UNEVEN_GROUPS", request.units.front().standard >= "CL2"},
                      {"HAS_BARRIERS", std::ranges::any_of(draft.survey.nodes, isMeeting)},
                      {"LOGS_FAULTS", judgesFaults},
                      {"MAP_BYTES", request.purpose == Purpose::Summarize ? 4 : 1},
                      {"FIRST_PARAMETER", twin::firstParameterObject},
                      {"NULL_OBJECT", twin::nullObject},
                      {"ROWS_BESIDE_STEPS", Event::rowsBesideSteps},
                      {"LOCAL_FENCE", twin::LocalFence},
                      {"GLOBAL_FENCE", twin::GlobalFence},
                      {"BESIDE", Setup::Beside},
                      {"LISTS_GROUPS", Setup::ListsGroups},
                      {"READS_OWNERS", Setup::ReadsOwners},
                      {"UNKNOWN_BYTES", Extent::bytes.largest()},
                      {"ORIGIN_UNIT", Extent::originUnit},
                      {"SPARE_BYTES", twin::spareBytes},
                      {"PIXEL_RANGE", twin::pixelBits[0].largest() + 1},
                      {"READ_WORD", offsetof(Report, read) / 4},
                      {"WRITTEN_WORD", offsetof(Report, written) / 4},
                      {"FIRST_FAULT", offsetof(Report, faults) / 8},
                      {"FAULTS", Report().faults.size()},
                      {"FULL", Report::Full},
                      {"STRAY_POINTER", Report::StrayPointer},
                      {"STRAY_WRITE", Report::StrayWrite},
                      {"OUT_OF_BOUNDS", kind(FaultKind::OutOfBounds)},
                      {"MISALIGNED", kind(FaultKind::Misaligned)},
                      {"UNWRITTEN", kind(FaultKind::Unwritten)},
                      {"UNDEFINED", kind(FaultKind::Undefined)},
                      {"OUTSIDE_IMAGE", kind(FaultKind::OutsideImage)},
                      {"OVERFLOW", kind(FaultKind::Overflow)},
                      {"UNDERALIGNED", kind(FaultKind::Underaligned)},
                      {"LEFT", twin::leftOperand},
                      {"RIGHT", twin::rightOperand},
                      {"MADE_NAN", kind(FaultKind::MadeNan)},
                      {"MADE_INF", kind(FaultKind::MadeInf)},
                  });
}

} // namespace clscope::instrument
