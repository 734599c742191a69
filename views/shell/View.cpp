#include "views/shell/View.h"

#include "views/widgets/Widgets.h"

#include <QStackedLayout>

namespace pgolens {
namespace {

std::vector<RegisteredView>& registry() {
    static std::vector<RegisteredView> views;
    return views;
}

} // namespace

View::View(Explorer& explorer)
    : explorer_(explorer), pages_(new QStackedLayout(this)), body_(new QWidget),
      notice_(paragraph({}, TextStyle::Muted)) {
    notice_->setAlignment(Qt::AlignCenter);
    notice_->setContentsMargins(64, 16, 64, 16);
    pages_->addWidget(body_);
    pages_->addWidget(notice_);
    connect(&explorer, &Explorer::changed, this, [this](Changes changes) {
        pending_ |= changes;
        scheduleCatchUp();
    });
}

QString View::notice() const {
    return notice_->text();
}

void View::showPane(const QString& /*name*/) {}

QString View::whyUnavailable(const Analysis& /*analysis*/) const {
    return {};
}

void View::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    scheduleCatchUp();
}

void View::scheduleCatchUp() {
    if (scheduled_ || !isVisible())
        return;
    scheduled_.emplace();
    QMetaObject::invokeMethod(this, &View::catchUp, Qt::QueuedConnection);
}

void View::catchUp() {
    scheduled_.reset();
    if (!pending_ || !isVisible())
        return;
    const std::shared_ptr<const Analysis> analysis = explorer_.analysis();
    const QString reason = analysis ? whyUnavailable(*analysis) : tr("No profile is open.");
    if (reason != notice()) {
        notice_->setText(reason);
        pages_->setCurrentWidget(reason.isEmpty() ? body_ : notice_);
        Q_EMIT noticeChanged();
    }
    if (reason.isEmpty())
        refresh(std::exchange(pending_, {}));
}

void registerView(const RegisteredView& view) {
    const auto place = [](const RegisteredView& entry) { return entry.info.place; };
    registry().insert(std::ranges::upper_bound(registry(), view.info.place, {}, place), view);
}

const std::vector<RegisteredView>& registeredViews() {
    return registry();
}

} // namespace pgolens
