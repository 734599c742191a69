#pragma once

#include "core/jobs/Annotation.h"

#include <QString>

class QWidget;

namespace pgolens {

struct AnnotateRequest {
    AnnotateOptions options;
    QString output;
};

/// Asks where annotated IR goes, with which options, and whether it may replace what is there. None if the
/// user cancels. `profiles` are those that will be loaded.
std::optional<AnnotateRequest> askHowToAnnotate(QWidget* parent, const Match& match,
                                                llvm::ArrayRef<std::string> profiles);

} // namespace pgolens
