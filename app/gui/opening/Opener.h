#pragma once

#include "app/gui/opening/Recent.h"
#include "views/background/Runner.h"

#include <QStringList>

namespace pgolens {

class Explorer;
struct Opening;
struct SortedFiles;

/// All the ways in which inputs reach the explorer.
class Opener : public QObject {
public:
    /// Dialogs open over `window`.
    Opener(Explorer& explorer, QWidget* window);

    void askForInputs();
    void askToChangeInputs();
    void askForProject();
    void openExample();
    void openRecent(const RecentEntry& entry);
    /// The `code` of `inputs` may name files of any kind. `decisionsFile` may be empty.
    void openArguments(const Inputs& inputs, const std::string& decisionsFile);
    /// Files of any kind, as when they are dropped. Those of one kind alone join what is open.
    void openFiles(const QStringList& paths);

private:
    void openProject(const std::string& path);
    void start(Expected<Opening> opening);
    void addToOpenInputs(SortedFiles files);

    Explorer& explorer_;
    QWidget* window_;
    Runner reader_;
};

} // namespace pgolens
