#include "views/explorer/Exploration.h"

#include "views/text/Text.h"

namespace pgolens {

FrameFilter Exploration::filter() const {
    const auto patternOf = [](const QString& text) {
        return NamePattern{text.toStdString(), [expression = filterExpression(text)](llvm::StringRef name) {
                               return toQt(name).contains(expression);
                           }};
    };
    return {patternOf(focus), patternOf(hide), patternOf(prune), hidesSystemCode};
}

QRegularExpression filterExpression(const QString& pattern) {
    const QRegularExpression expression(pattern, QRegularExpression::CaseInsensitiveOption);
    return expression.isValid()
               ? expression
               : QRegularExpression(QRegularExpression::escape(pattern), expression.patternOptions());
}

} // namespace pgolens
