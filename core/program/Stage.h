#pragma once

#include <array>
#include <cstdint>

namespace pgolens {

/// The points of the compiler's pipeline at which profiles are loaded. Facts about code hold for one of them.
/// Snapshots store these numbers, so new stages go at the end.
enum class Stage : std::uint8_t {
    /// IR-level instrumentation and MemProf.
    Instr,
    Lines,
    Probes,
    /// Front-end instrumentation, before any pass.
    FrontEnd,
    /// The CS layer, after inlining. The code there depends on the profile's first layer.
    CsInstr,
};
/// The stages that any IR can be brought to, without a profile.
constexpr std::array<Stage, 3> usualStages = {Stage::Instr, Stage::Lines, Stage::Probes};
constexpr std::array<Stage, 5> allStages = {Stage::Instr, Stage::Lines, Stage::Probes, Stage::FrontEnd,
                                            Stage::CsInstr};

} // namespace pgolens
