#pragma once

/// How far each kind of evidence for a pair is trusted. `RandomEditsTest` holds them to the truth: of the
/// pairs from `confidentPair` up, 98% must be right.
namespace pgolens::confidence {

/// Untouched statements, or the only block with these instructions in these columns.
inline constexpr float sameSource = 0.99F;
/// The only block with these instructions.
inline constexpr float sameContent = 0.97F;
/// The only branch on this condition.
inline constexpr float sameCondition = 0.9F;
/// The only call of its callee in both versions. An indirect call has no callee to vouch for it.
inline constexpr float onlyCall = 0.92F;
inline constexpr float onlyIndirectCall = 0.8F;
/// The only block with these callees, or one of several calls of a callee, in order.
inline constexpr float sameCallees = 0.88F;
/// Two entry blocks run equally often, whatever they hold.
inline constexpr float entryBlocks = 0.85F;
/// Nothing but the order speaks for it.
inline constexpr float orderAlone = 0.6F;
/// What a pair keeps if no edge links it to another pair: equal code may be another copy.
inline constexpr float isolated = 0.85F;

/// A confidence that grows with the likeness of two blocks, from 0 to 1, between these bounds.
struct Range {
    float least = 0;
    float most = 0;
    constexpr float at(double likeness) const {
        return least + (most - least) * static_cast<float>(likeness < 1 ? likeness : 1);
    }
};
inline constexpr Range neighbour = {0.25F, 0.92F};
inline constexpr Range inOrder = {0.1F, 0.85F};
/// In a function whose graph is as it was.
inline constexpr Range sameNumber = {0.6F, 0.95F};
/// Of samples that are shifted without the trained code, by the share of their locations that find code.
inline constexpr Range withoutCode = {0.3F, 0.8F};
/// Of a whole function, by the share of its counts that pair. Even with none, its entry count is right.
inline constexpr Range function = {0.4F, 1};

} // namespace pgolens::confidence
