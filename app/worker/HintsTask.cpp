#include "app/worker/Task.h"
#include "core/annotate/HintCheck.h"

namespace pgolens {
namespace {

class HintsTask : public Task {
    Expected<llvm::json::Object> run(const llvm::json::Object& message) override {
        Expected<UnitRequest> request = requestIn(message);
        if (!request)
            return request.takeError();
        return checkHints(*request);
    }
};

const Tasks::Add<HintsTask> registration("hints", "Holds one unit's branch hints against a sample profile");

} // namespace
} // namespace pgolens
