#include "views/text/Glossary.h"

#include "views/text/Text.h"

namespace pgolens {
namespace {

constexpr GlossaryEntry entries[] = {
    {"weight", "What the profile measured: the sum of counters, samples, or allocated bytes."},
    {"lost", "Weight that the compiler drops or misplaces without repair: all that is not matched."},
    {"matched", "The compiler uses it."},
    {"recovered", "The compiler would lose it, and pgolens knows where it belongs. Repair wins it back."},
    {"suspect", "The compiler uses it, but the baseline shows that it lands on different code."},
    {"stale", "Its function exists, but the record no longer fits the code."},
    {"orphan", "No function of that name is in the given code."},
    {"unprofiled", "Code without a record. It has no weight."},
    {"unknown", "There is no code to hold the record against."},
    {"salvaged", "It has moved, and the compiler's own stale-profile matching finds it."},
    {"estimated",
     "Counts that repair works out for new or edited code, which no run has counted. They are marked ≈."},
    {"baseline", "The code that was trained: the old revision's IR or compile database, or a snapshot."},
    {"snapshot", "A .pgosnap file with the facts of the code. Kept beside a profile, it is its baseline."},
    {"confidence", "How sure pgolens is that old and new code belong together, from 0 to 100%."},
    {"hot threshold",
     "The least count that LLVM takes for hot: counts from here up make 99% of the profile."},
    {"entry count", "How often the function was entered."},
    {"site", "A call, an allocation or another instruction of which the profile records something."},
    {"value site", "An instruction whose values were recorded: an indirect call's targets, a memory "
                   "operation's sizes, or the vtables that a virtual call loads."},
    {"promoted", "The compiler tests for the target and takes a direct path, provided that the types agree."},
    {"after repair",
     "The compiler loses the site's record, and promotes the target with the repaired profile."},
    {"undecided", "Whether the target is promoted is up to the link, or to the sample loader's inlining."},
    {"cut off", "The target is beyond the number that LLVM annotates on a site, so no pass sees it."},
    {"unresolved", "The profile has a value that names no function or vtable that is known."},
    {"synthetic", "The count was not measured. MemProf only lists a site's callees, and each counts 1."},
    {"context", "A call stack that leads to an allocation or a function."},
    {"lifetime", "The mean time from an allocation to its release."},
    {"access density", "Accesses for each byte and each second of lifetime, as a mean over allocations."},
    {"cold", "A context that lives at least as long as the lifetime threshold, and is used less densely "
             "than the density threshold."},
    {"hint", "What the compiler tells the allocator about a site. It is ambiguous where the site's contexts "
             "differ, so that the compiler must clone callers to tell them apart."},
};

} // namespace

llvm::ArrayRef<GlossaryEntry> glossary() {
    return entries;
}

QString explain(llvm::StringRef term) {
    const auto* entry = std::ranges::find(entries, term, &GlossaryEntry::term);
    return entry == std::end(entries) ? QString() : toQt(entry->meaning);
}

} // namespace pgolens
