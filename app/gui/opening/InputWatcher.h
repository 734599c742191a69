#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace pgolens {

class Explorer;

/// Loads the inputs again once their files have changed, and have then been quiet for a moment.
class InputWatcher : public QObject {
public:
    explicit InputWatcher(Explorer& explorer);

    void setEnabled(bool enabled);

private:
    void watch();
    void reload();

    Explorer& explorer_;
    QFileSystemWatcher watcher_;
    QTimer quiet_;
    bool isEnabled_ = true;
};

} // namespace pgolens
