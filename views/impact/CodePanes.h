#pragma once

#include "core/impact/Assembly.h"
#include "core/impact/Impact.h"
#include "views/explorer/Explorer.h"

#include <QWidget>

class QLabel;

namespace pgolens {

class CodeView;
struct HeatedSource;

/// One function's assembly from both builds, side by side, below the source. A line that is chosen in one of
/// the three is marked in the others.
class CodePanes : public QWidget {
    Q_OBJECT
public:
    explicit CodePanes(Explorer& explorer);

    /// `function` is one of those of `impact`; null for none.
    void setFunction(const Impact* impact, std::shared_ptr<const FunctionImpact> function);
    /// Brings this source line and its instructions into view, without a signal.
    void setPosition(const Position& position);

Q_SIGNALS:
    void positionChosen(const pgolens::Position& position);

private:
    struct Side {
        QString title;
        QLabel* heading = nullptr;
        CodeView* view = nullptr;
        std::shared_ptr<const std::vector<AssemblyLine>> lines;
        Runner loader;
    };

    QWidget* makeSide(Side& side, const QString& title, const QString& name);
    void loadAssembly(Side& side, const FunctionCode& code, const std::string& object);
    void markAssembly(Side& side);
    void showSource();

    Explorer& explorer_;
    QLabel* sourceHeading_;
    CodeView* sourceView_;
    BeforeAndAfter<Side> sides_;
    std::shared_ptr<const FunctionImpact> function_;
    Position position_;
    std::shared_ptr<const HeatedSource> source_;
    Runner sourceLoader_;
};

} // namespace pgolens
