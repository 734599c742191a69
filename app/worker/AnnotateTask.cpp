#include "app/worker/Task.h"
#include "core/annotate/AnnotateUnit.h"

namespace pgolens {
namespace {

class AnnotateTask : public Task {
    Expected<llvm::json::Object> run(const llvm::json::Object& message) override {
        Expected<UnitRequest> request = requestIn(message);
        if (!request)
            return request.takeError();
        Expected<UnitResult> result = annotateUnit(*request);
        if (!result)
            return result.takeError();
        return toMessage(*result);
    }
};

const Tasks::Add<AnnotateTask> registration("annotate", "Loads profiles into one unit's IR");

} // namespace
} // namespace pgolens
