#include "core/report/Figures.h"
#include "core/report/Writers.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

namespace pgolens {

void writeCsv(llvm::ArrayRef<Report> reports, const ReportOptions& options, llvm::raw_ostream& out) {
    const auto field = [](llvm::StringRef text) { return csvField(printable(text)); };
    out << "name,guid,unit,state,total";
    for (const State state : weightedStates)
        out << ',' << stateName(state);
    out << ",cause,demangled,file,line,kind,profile\n";
    for (const Report& report : reports) {
        const Match& match = report.match();
        for (const FunctionId id : worstFunctions(match, options.top)) {
            const FunctionMatch& function = match[id];
            out << field(symbolOf(function.name)) << ',' << function.guid << ','
                << field(function.code ? function.code.unit->name.text() : "") << ','
                << stateName(function.state) << ',' << function.weights.total();
            for (const State state : weightedStates)
                out << ',' << function.weights[state];
            out << ',' << field(function.cause.text()) << ',' << field(demangle(function.name.text())) << ','
                << field(function.position.file.text()) << ',' << function.position.line << ','
                << kindName(match.kind) << ',' << field(match.profile->path) << '\n';
        }
    }
}

} // namespace pgolens
