#pragma once

#include "core/diagnose/LossCauses.h"
#include "views/explorer/Explorer.h"

#include <QWidget>

class QLabel;
class QToolButton;

namespace pgolens {

class ShortLabel;

/// What one function loses, where pgolens would put it, how sure that is, and whether it counts.
class ProposalCard : public QWidget {
public:
    explicit ProposalCard(Explorer& explorer);

    /// One of the current analysis's proposals. `cause` may be null.
    void showProposal(const Proposal& proposal, const LossCause* cause);

private:
    void showCulprit();

    Explorer& explorer_;
    ShortLabel* title_;
    QLabel* state_;
    ShortLabel* loss_;
    ShortLabel* evidence_;
    QLabel* confidence_;
    QLabel* effect_;
    ShortLabel* cause_;
    QToolButton* showCulprit_ = nullptr;
    FunctionId culprit_;
};

} // namespace pgolens
