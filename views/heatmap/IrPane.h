#pragma once

#include "core/heat/IrListing.h"
#include "views/shell/View.h"

class QCheckBox;

namespace pgolens {

class CodeView;
struct CodeRow;

/// The selected function's IR with its block counts and profile metadata, linked line by line to the source.
/// The metadata is that of the given profile, or of the repaired one.
class IrPane : public View {
    Q_OBJECT
public:
    explicit IrPane(Explorer& explorer);

protected:
    void refresh(Changes changes) override;

private:
    struct Shown {
        std::shared_ptr<const Match> match;
        FunctionId function;
        IrListing listing;
        std::uint64_t highest = 0;

        CodeRow rowAt(int index) const;
    };

    bool showsRepair() const;
    void forgetUnits();
    void loadUnit(const Unit* unit);
    void loadFunction();
    void showMessage(const QString& message);
    void followSelection();

    CodeView* code_;
    QCheckBox* repaired_;

    /// Made with the first unit that needs it.
    std::shared_ptr<const Match> repair_;
    /// The units that were listed last, newest first.
    std::vector<std::pair<const Unit*, std::shared_ptr<const UnitListing>>> units_;
    const Unit* loading_ = nullptr;
    std::shared_ptr<const Shown> shown_;

    Runner unitLoader_;
    Runner functionLoader_;
};

} // namespace pgolens
