#pragma once

#include "views/explorer/Explorer.h"

#include <QWidget>

class QLabel;

namespace pgolens {

class ShortLabel;

/// What one function loses, where pgolens would put it, how sure that is, and whether it counts.
class ProposalCard : public QWidget {
public:
    explicit ProposalCard(Explorer& explorer);

    /// One of the current analysis's proposals.
    void showProposal(const Proposal& proposal);

private:
    Explorer& explorer_;
    ShortLabel* title_;
    QLabel* state_;
    ShortLabel* loss_;
    ShortLabel* evidence_;
    QLabel* confidence_;
    QLabel* effect_;
};

} // namespace pgolens
