#include "core/match/instr/RecordMatcher.h"

#include "core/match/CodeFacts.h"
#include "core/match/instr/FlowCounts.h"
#include "core/support/Format.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

constexpr std::array valueKinds = {ValueKind::IndirectCall, ValueKind::MemOpSize, ValueKind::VTable};

SiteKind siteKindOf(ValueKind kind) {
    constexpr std::array kinds = {SiteKind::IndirectCall, SiteKind::MemOp, SiteKind::VTable};
    return kinds[static_cast<std::size_t>(kind)];
}

const std::vector<ValueSite>& recordedSites(const InstrRecord& record, ValueKind kind) {
    return record.valueSites[static_cast<std::size_t>(kind)];
}

bool isMark(const InstrRecord& record) {
    return !record.counters.empty() && isHotnessMark(record.counters.front());
}

/// Why the loader skips the value sites of one kind; empty if it takes them.
Name whySkipped(const InstrRecord& record, const FunctionSummary& function, const InstrProfile& profile,
                ValueKind kind) {
    const std::size_t recorded = recordedSites(record, kind).size();
    const std::size_t present = function.shape.sitesOf(siteKindOf(kind));
    // Vtables are profiled only on request, and the loader looks for them only if they were.
    if (recorded == present ||
        (recorded == 0 && (kind == ValueKind::VTable || !hasValueSites(function, profile, kind))))
        return {};
    constexpr std::array nouns = {"indirect call", "sized memory operation", "vtable load"};
    return Name(llvm::formatv("the record has {0} and the code has {1}, so their values are dropped",
                              formatAmount(recorded, nouns[static_cast<std::size_t>(kind)]), present)
                    .str());
}

Name whyStale(const InstrRecord& record, const FunctionSummary& function, const InstrProfile& profile,
              Mismatch mismatch) {
    const std::size_t counters = counterCount(function, profile);
    if (mismatch == Mismatch::CounterCount)
        return Name(llvm::formatv("the hash fits, but the record has {0} and the code has {1}",
                                  formatAmount(record.counters.size(), "counter"), counters)
                        .str());
    if (profile.isCoverage && function.coverageHash == 0)
        return Name(
            "the profile is of block coverage, whose hash is known only with --mllvm -pgo-block-coverage");
    std::string cause = "its control flow changed: the hash differs";
    if (!profile.isCoverage && counters != record.counters.size())
        cause +=
            llvm::formatv(" ({0} then, {1} now)", formatAmount(record.counters.size(), "counter"), counters);
    if (!profile.isFrontEnd &&
        (function.linkage == Linkage::Shared || function.linkage == Linkage::AvailableExternally))
        cause += "; clang gives no warning for an inline function";
    return Name(cause);
}

} // namespace

RecordMatcher::RecordMatcher(const InstrProfile& profile, const Program* program, bool isBrief)
    : profile_(profile), program_(program), isBrief_(isBrief) {
    if (!program || isBrief)
        return;
    for (const std::shared_ptr<const Unit>& unit : program->units())
        for (const FunctionHead& function : unit->functions.summaries())
            if (function.key != function.name)
                localKeys_.try_emplace({unit.get(), function.name}, function.key);
}

Mismatch RecordMatcher::compare(const InstrRecord& record, const FunctionSummary& function) const {
    if (!hashFits(record.hash, function, profile_))
        return Mismatch::Hash;
    if (profile_.isCoverage || isMark(record))
        return Mismatch::None;
    if (record.counters.size() != counterCount(function, profile_))
        return Mismatch::CounterCount;
    const auto isSkipped = [&](ValueKind kind) {
        return !whySkipped(record, function, profile_, kind).empty();
    };
    return llvm::any_of(valueKinds, isSkipped) ? Mismatch::ValueSiteCount : Mismatch::None;
}

FunctionMatch RecordMatcher::judge(const InstrRecord& record, FunctionRef code) const {
    static const Name fits("its hash and its counters fit");
    FunctionMatch function = {.name = record.key, .guid = record.key.guid(), .code = code};
    function.position = startOf(code);
    function.mismatch = compare(record, code.summary());
    function.state = State::Matched;
    if (function.mismatch == Mismatch::Hash || function.mismatch == Mismatch::CounterCount) {
        function.state = State::Stale;
        function.cause = whyStale(record, code.summary(), profile_, function.mismatch);
    } else if (function.mismatch == Mismatch::ValueSiteCount) {
        for (const ValueKind kind : valueKinds)
            if (const Name cause = whySkipped(record, code.summary(), profile_, kind); !cause.empty())
                function.cause = Name("its counters fit, but " + cause.str());
    } else if (profile_.isCoverage) {
        function.cause = Name("its hash fits; the counters say only which blocks ran");
    } else if (isMark(record)) {
        const bool isHot = record.counters.front() == std::numeric_limits<std::uint64_t>::max();
        function.cause = Name(isHot ? "its hash fits; the record marks it as hot, and has no counts"
                                    : "its hash fits; the record marks it as warm, and has no counts");
    } else {
        function.cause = fits;
    }
    function.weights.add(function.state, weightOfCounters(record.counters));
    return function;
}

bool givesCounts(const InstrRecord& record, const FunctionMatch& function, const InstrProfile& profile) {
    return function.code && function.state == State::Matched && !profile.isCoverage && !isMark(record);
}

FunctionMatch RecordMatcher::match(const InstrRecord& record, FunctionRef code) const {
    FunctionMatch function = judge(record, code);
    if (givesCounts(record, function, profile_)) {
        FlowCounts counts = spreadCounters(*code, profile_, record.counters);
        function.entryCount = counts.entry;
        function.blockCounts = std::move(counts.blocks);
        function.edgeCounts = std::move(counts.edges);
        function.selectCounts = std::move(counts.selects);
    }
    if (isBrief_)
        return function;
    addCodeSites(function, record);
    for (const ValueKind kind : valueKinds) {
        const Name cause = function.state == State::Stale ? function.cause
                           : function.mismatch == Mismatch::ValueSiteCount
                               ? whySkipped(record, code.summary(), profile_, kind)
                               : Name();
        if (!cause.empty())
            addRecordedSites(function, record, kind, State::Stale, cause);
    }
    return function;
}

FunctionMatch RecordMatcher::alone(const InstrRecord& record, State state, Name cause) const {
    FunctionMatch function = {.name = record.key, .guid = record.key.guid(), .state = state, .cause = cause};
    const std::uint64_t weight = weightOfCounters(record.counters);
    function.weights.add(state, weight);
    if ((profile_.entryFirst || profile_.isFrontEnd) && weight > 0)
        function.entryCount = record.counters.front();
    if (!isBrief_)
        for (const ValueKind kind : valueKinds)
            addRecordedSites(function, record, kind, state, cause);
    return function;
}

void RecordMatcher::addCodeSites(FunctionMatch& function, const InstrRecord& record) const {
    static const Name counted("its function's record fits");
    const Function& code = *function.code;
    const bool hasCounts = !function.blockCounts.empty();
    std::array<Name, valueKindCount> skipped;
    if (function.mismatch == Mismatch::ValueSiteCount)
        for (const ValueKind kind : valueKinds)
            skipped[static_cast<std::size_t>(kind)] =
                whySkipped(record, function.code.summary(), profile_, kind);

    std::array<std::size_t, valueKindCount> next = {};
    function.sites.reserve(code.sites.size());
    for (const auto [index, site] : llvm::enumerate(code.sites)) {
        if (site.kind == SiteKind::VTable && recordedSites(record, ValueKind::VTable).empty())
            continue;
        SiteMatch& match = function.sites.emplace_back();
        match.role = roleOf(site.kind);
        match.state = function.state;
        match.site = SiteId(index);
        match.position = positionOf(code, site.location);
        match.cause = hasCounts ? counted : function.cause;
        match.count = match.weight = hasCounts ? function.blockCounts[site.block.index()] : 0;
        if (site.kind == SiteKind::Call) {
            const Name callee = localKeys_.lookup_or({function.code.unit, site.callee}, site.callee);
            if (!callee.empty())
                match.targets = {{callee, callee.guid(), match.count}};
        } else if (hasCounts) {
            const auto kind = static_cast<std::size_t>(*std::ranges::find(valueKinds, site.kind, siteKindOf));
            if (!skipped[kind].empty()) {
                match.state = State::Stale;
                match.cause = skipped[kind];
                match.weight = 0;
            } else if (!record.valueSites[kind].empty()) {
                setTargets(match, record.valueSites[kind][next[kind]++]);
            }
        }
    }
}

void RecordMatcher::addRecordedSites(FunctionMatch& function, const InstrRecord& record, ValueKind kind,
                                     State state, Name cause) const {
    for (const ValueSite& values : recordedSites(record, kind)) {
        SiteMatch site = {.role = roleOf(siteKindOf(kind)), .state = state, .cause = cause};
        setTargets(site, values);
        site.count = site.weight;
        function.sites.push_back(std::move(site));
    }
}

void RecordMatcher::setTargets(SiteMatch& site, const ValueSite& values) const {
    site.weight = 0;
    site.targets.reserve(values.size());
    for (const auto [value, count] : values) {
        site.targets.push_back({site.role == SiteRole::MemOp ? Name() : nameOf(value), value, count});
        site.weight = llvm::SaturatingAdd(site.weight, count);
    }
}

Name RecordMatcher::nameOf(Guid guid) const {
    // The runtime stores 0 for an address that is no instrumented function.
    if (guid == 0)
        return {};
    if (const Name name = program_ ? program_->nameOf(guid) : Name(); !name.empty())
        return name;
    std::call_once(keysHashed_, [this] {
        for (const InstrRecords* records : {profile_.records.get(), profile_.csRecords.get()})
            for (std::size_t index = 0; index < records->size(); ++index) {
                const llvm::StringRef key = records->headline(index).key;
                keys_.emplace_back(guidOf(key), key);
            }
        for (const Name name : llvm::concat<const Name>(profile_.vtableNames, profile_.knownNames))
            keys_.emplace_back(name.guid(), name.text());
        llvm::sort(keys_, llvm::less_first());
    });
    const auto found = llvm::partition_point(keys_, [guid](const auto& key) { return key.first < guid; });
    return found != keys_.end() && found->first == guid ? Name(found->second) : Name();
}

} // namespace pgolens
