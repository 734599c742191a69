#pragma once

#include "views/shell/View.h"

class QComboBox;

namespace pgolens {

class CodeView;
class DifferenceSwitch;
class Table;
struct HeatedSource;

/// The selected function's source with its heat, and below it what the profile holds that lands nowhere.
class SourcePane : public View {
    Q_OBJECT
public:
    SourcePane(Explorer& explorer, const DifferenceSwitch* difference);

    /// Where room is short, the records that land nowhere can be left out.
    void setShowsStrays(bool show);

protected:
    void refresh(Changes changes) override;

private:
    void load(Name file);
    void showSource(std::shared_ptr<const HeatedSource> source);
    void showExcerpts();
    void showStrays();
    void followSelection();
    void chooseLine(std::uint32_t line);
    void goToNextHotLine();
    void addSearchRoot();

    const DifferenceSwitch* difference_;
    CodeView* code_;
    QComboBox* excerpts_;
    QWidget* banner_;
    QLabel* bannerText_;
    Table* strays_;
    bool showsStrays_ = true;
    std::shared_ptr<const HeatedSource> source_;
    Runner loader_;
};

} // namespace pgolens
