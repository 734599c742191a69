#include "views/drawing/DifferenceSwitch.h"

#include "core/callgraph/FilteredProfile.h"
#include "views/text/Text.h"

namespace pgolens {

DifferenceSwitch::DifferenceSwitch(Explorer& explorer) : QCheckBox(tr("Difference")), explorer_(explorer) {
    setObjectName("difference");
    setToolTip(pgolens::toolTip(
        {}, {tr("Colour by how each share changes in the second profile of the Compare view"),
             tr("It has no effect under a filter or another metric.")}));
    setChecked(true);
    hide();
    connect(&explorer, &Explorer::changed, this, [this] {
        setVisible(explorer_.comparison() != nullptr);
        setEnabled(explorer_.filtered() && explorer_.filtered()->isPlain());
    });
}

std::shared_ptr<const Match> DifferenceSwitch::second() const {
    return isChecked() && isEnabled() ? explorer_.comparison() : nullptr;
}

std::function<std::vector<Difference>()> DifferenceSwitch::differences() const {
    return [analysis = explorer_.analysis(), other = second()] {
        if (!other)
            return std::vector<Difference>();
        std::unordered_map<Guid, Guid> newNames;
        for (const Proposal& proposal : analysis->recovery->proposals)
            if (proposal.applied && !proposal.newName.empty())
                newNames.emplace(analysis->match()[proposal.function].guid, proposal.newName.guid());
        return differencesOf(analysis->match(), *other, newNames);
    };
}

} // namespace pgolens
