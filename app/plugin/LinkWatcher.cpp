#include "app/plugin/LiveFacts.h"
#include "app/plugin/Watcher.h"
#include "core/program/storage/Pack.h"
#include "core/support/Files.h"
#include "core/support/PluginNames.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>

#include <mutex>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

/// The values of an option in any of its spellings, which are given without dashes. One that ends in "=" may
/// also take the next word.
Words valuesOf(const Words& command, llvm::ArrayRef<llvm::StringRef> spellings) {
    Words values;
    for (const auto [index, whole] : llvm::enumerate(command))
        for (const llvm::StringRef spelling : spellings) {
            llvm::StringRef word = llvm::StringRef(whole).ltrim('-');
            if (!whole.starts_with('-'))
                break;
            if (spelling.ends_with("=") && word == spelling.drop_back() && index + 1 < command.size())
                values.push_back(command[index + 1]);
            else if (word.consume_front(spelling))
                values.push_back(word.str());
        }
    return values;
}

std::string valueOf(const Words& command, llvm::ArrayRef<llvm::StringRef> spellings,
                    const std::string& otherwise = {}) {
    const Words values = valuesOf(command, spellings);
    return values.empty() ? otherwise : values.back();
}

/// Full LTO puts all its code into one module of this name.
bool isOfFullLto(const llvm::Module& module) {
    return module.getModuleIdentifier() == "ld-temp.o";
}

/// What the modules of one link share: its options, and the folder of their snapshots.
class Link {
public:
    explicit Link(const Words& command) {
        const std::string output = valueOf(command, {"o=", "output="}, "a.out");
        folder_ = llvm::sys::Process::GetEnv(pluginFolderVariable).value_or(output + ".link-snapshots");
        optLevel_ = valueOf(command, {"plugin-opt=O", "lto-O"}, "2");
        llvmOptions_ = valuesOf(command, {"mllvm="});
        for (const std::string& option : valuesOf(command, {"plugin-opt=-"}))
            llvmOptions_.push_back('-' + option);
        if (Error error = prepare(command, output))
            fail(std::move(error));
    }

    /// Warns once. No snapshot stays, since those of the other modules would pass for the whole program.
    void fail(Error cause) {
        const std::scoped_lock lock(mutex_);
        if (std::exchange(hasFailed_, true))
            llvm::consumeError(std::move(cause));
        else
            warnOfNoSnapshot(llvm::joinErrors(std::move(cause), clear()));
    }

    bool hasFailed() {
        const std::scoped_lock lock(mutex_);
        return hasFailed_;
    }

    Error save(llvm::Module& module) {
        Expected<Unit> facts = factsOfLiveModule(
            module, {.path = absolutePath(module.getModuleIdentifier())}, Stage::CsInstr,
            {.optLevel = optLevel_, .lto = isOfFullLto(module) ? "full" : "", .llvmOptions = llvmOptions_},
            InlinedFunctions());
        const std::scoped_lock lock(mutex_);
        return facts ? write(*facts) : facts.takeError();
    }

private:
    Error prepare(const Words& command, const std::string& output) const {
        const bool makes =
            !valuesOf(command, {"plugin-opt=cs-profile-generate", "lto-cs-profile-generate"}).empty();
        const std::string profile = valueOf(command, {"plugin-opt=cs-profile-path=", "lto-cs-profile-file="});
        if (!makes && profile.empty())
            return fileProblem(output, "the link neither makes nor loads the CS layer; give it the profile "
                                       "flags and -flto, as for compiling");
        if (!valueOf(command, {"thinlto-cache-dir=", "plugin-opt=cache-dir="}).empty())
            return fileProblem(output, "modules from the ThinLTO cache would be missing; link without it");
        if (Error error = makes ? Error::success() : checkCounterOptions(profile))
            return error;
        return clear();
    }

    Error write(const Unit& facts) const {
        if (hasFailed_)
            return Error::success();
        if (const std::error_code failure = fs::create_directory(folder_))
            return fileProblem(folder_, "cannot make this folder: " + failure.message());
        // Archives may hold several modules of one name.
        const std::string file = llvm::utohexstr(identityOf(facts).first, /*LowerCase=*/true) + ".pgosnap";
        return saveUnit(joinPath(folder_, file), {{Stage::CsInstr, facts}});
    }

    /// Removes the snapshots that are there.
    Error clear() const {
        std::error_code failure;
        if (fs::exists(folder_))
            for (fs::directory_iterator entry(folder_, failure), end; entry != end && !failure;) {
                if (entry->path().ends_with(".pgosnap"))
                    failure = fs::remove(entry->path());
                if (!failure)
                    entry.increment(failure);
            }
        return failure ? fileProblem(folder_, "cannot remove earlier snapshots: " + failure.message())
                       : Error::success();
    }

    std::string folder_;
    std::string optLevel_;
    Words llvmOptions_;
    std::mutex mutex_;
    bool hasFailed_ = false;
};

class LinkWatcher final : public Watcher {
public:
    explicit LinkWatcher(Link& link) : link_(link) {}

    ~LinkWatcher() override {
        if (!awaited_.empty())
            link_.fail(fileProblem(awaited_, "at this optimisation level, the link has no CS stage"));
    }

    Error beforePass(llvm::StringRef pass, llvm::Module& module) override {
        // ThinLTO leaves the module of full LTO without code.
        if (!std::exchange(hasBegun_, true) &&
            !(isOfFullLto(module) && llvm::all_of(module, std::mem_fn(&llvm::Function::isDeclaration))))
            awaited_ = module.getModuleIdentifier();
        // The first layer was applied in the compilation, so any such pass here is the CS layer's.
        if (awaited_.empty() || !countsBlocks(pass) || link_.hasFailed())
            return Error::success();
        awaited_.clear();
        if (Error error = link_.save(module))
            link_.fail(std::move(error));
        return Error::success();
    }

private:
    Link& link_;
    bool hasBegun_ = false;
    /// The module's name, until it has come to the CS stage.
    std::string awaited_;
};

} // namespace

Expected<std::unique_ptr<Watcher>> watchLink(const Words& command) {
    // Never destroyed: a linker that fails exits while its threads still run.
    static Link& link = *new Link(command);
    return std::make_unique<LinkWatcher>(link);
}

} // namespace pgolens
