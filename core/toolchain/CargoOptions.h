#pragma once

#include <string>
#include <utility>
#include <vector>

namespace pgolens {

/// How a Cargo project is built. Each stands for cargo's option of that name.
struct CargoOptions {
    std::string profile = "release";
    std::string target;
    std::vector<std::string> features;
    bool allFeatures = false;
    bool noDefaultFeatures = false;
    std::vector<std::string> binaries;
    std::vector<std::string> packages;
    bool wholeWorkspace = false;

    /// The options of those that are true or false, which cargo and pgolens spell alike.
    std::vector<std::string> switches() const {
        std::vector<std::string> words;
        for (const auto& [option, isSet] : {std::pair("--all-features", allFeatures),
                                            {"--no-default-features", noDefaultFeatures},
                                            {"--workspace", wholeWorkspace}})
            if (isSet)
                words.emplace_back(option);
        return words;
    }

    bool operator==(const CargoOptions&) const = default;
};

} // namespace pgolens
