#include "core/extract/LocationTable.h"

#include "core/program/Limits.h"
#include "core/support/Files.h"

#include <llvm/IR/PseudoProbe.h>
#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

Name pathOf(const llvm::DIFile* file, Name directory) {
    if (!file)
        return {};
    if (file->getDirectory() == directory.text() || llvm::sys::path::is_absolute(file->getFilename()))
        return Name(file->getFilename());
    return Name(joinPath(file->getDirectory(), file->getFilename()));
}

} // namespace

LocationTable::LocationTable(Function& facts, const llvm::DISubprogram* own, Name directory,
                             bool hasCallProbes, SourceFiles* sources)
    : facts_(facts), directory_(directory), hasCallProbes_(hasCallProbes), sources_(sources) {
    if (own)
        idOf(*own);
}

ScopeId LocationTable::idOf(const llvm::DILocalScope& scope) {
    const llvm::DISubprogram* subprogram = scope.getSubprogram();
    const auto [entry, isNew] = scopes_.try_emplace({subprogram, scope.getFile()}, facts_.scopes.size());
    if (isNew) {
        const llvm::StringRef linkageName = subprogram->getLinkageName();
        facts_.scopes.push_back({Name(linkageName.empty() ? subprogram->getName() : linkageName),
                                 pathOf(scope.getFile(), directory_), subprogram->getLine()});
        facts_.scopes.back().textHash = sources_ ? sources_->textHashOf(*subprogram) : 0;
    }
    return entry->second;
}

LocationId LocationTable::idOf(const llvm::DILocation* location) {
    llvm::SmallVector<const llvm::DILocation*, 8> newFrames;
    LocationId known;
    for (; location && !isTooDeep_; location = location->getInlinedAt()) {
        known = byNode_.lookup(location);
        if (known)
            break;
        newFrames.push_back(location);
        isTooDeep_ = newFrames.size() > limits::inlineDepth;
    }
    isTooDeep_ = isTooDeep_ || (known && depths_[known.index()] + newFrames.size() > limits::inlineDepth);
    if (isTooDeep_)
        return {};
    for (const llvm::DILocation* frame : llvm::reverse(newFrames))
        known = byNode_[frame] = add(*frame, known);
    return known;
}

LocationId LocationTable::add(const llvm::DILocation& frame, LocationId caller) {
    const ScopeId scope = idOf(*frame.getScope());
    const unsigned discriminator = frame.getDiscriminator();
    const auto [entry, isNew] =
        byContent_.try_emplace({llvm::Make_64(scope.index(), caller.index()),
                                llvm::Make_64(frame.getLine(), frame.getColumn()), discriminator},
                               facts_.locations.size());
    if (isNew) {
        const bool isProbe = hasCallProbes_ && llvm::DILocation::isPseudoProbeDiscriminator(discriminator);
        facts_.locations.push_back(
            {scope, caller, frame.getLine(), frame.getColumn(), discriminator, frame.getBaseDiscriminator(),
             isProbe ? llvm::PseudoProbeDwarfDiscriminator::extractProbeIndex(discriminator) : 0});
        if (const SourceTokens* text = sources_ ? sources_->textOf(frame.getFile()) : nullptr) {
            facts_.locations.back().statementHash = text->statementAt(frame.getLine(), frame.getColumn());
            facts_.locations.back().phraseHash = text->phraseAt(frame.getLine(), frame.getColumn());
        }
        depths_.push_back(caller ? depths_[caller.index()] + 1 : 1);
    }
    return entry->second;
}

} // namespace pgolens
