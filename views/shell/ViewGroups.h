#pragma once

#include <QString>

#include <cstddef>
#include <string_view>

namespace pgolens {

/// Views that answer one question, and whose tabs stand together.
struct ViewGroup {
    /// Groups are in rising order of this.
    std::size_t place = 0;
    const char* title = "";
};

/// By the view's name. One that belongs to no group is in the last.
ViewGroup groupOfView(std::string_view name);

/// What menus call one of `ViewInfo::panes`.
QString paneTitle(std::string_view name);

} // namespace pgolens
