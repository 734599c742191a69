#pragma once

#include "core/repair/BasicRecoverer.h"

#include <memory>

namespace pgolens {

std::shared_ptr<const Recoverer> makeInstrRecoverer(RepairSubject subject, const Job& job);

} // namespace pgolens
