#pragma once

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace pgolens {

/// Saves the facts of the module that the builder's pipeline is about to run on. It adds no pass.
void watch(llvm::PassBuilder& builder);

} // namespace pgolens
