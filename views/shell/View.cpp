#include "views/shell/View.h"

#include "views/shell/ViewGroups.h"
#include "views/text/Text.h"
#include "views/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QShowEvent>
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
      notice_(paragraph({}, TextStyle::Muted)), switchButton_(new QPushButton) {
    notice_->setAlignment(Qt::AlignCenter);
    switchButton_->setObjectName("Switch profile");
    auto* noticePage = new QWidget;
    auto* column = new QVBoxLayout(noticePage);
    column->setContentsMargins(16, 16, 16, 16);
    column->setSpacing(14);
    column->addStretch();
    column->addWidget(notice_);
    column->addWidget(switchButton_, 0, Qt::AlignHCenter);
    column->addStretch();
    pages_->addWidget(body_);
    pages_->addWidget(noticePage);
    connect(switchButton_, &QPushButton::clicked, this,
            [this] { explorer_.setCurrentIndex(firstAvailable().value_or(explorer_.currentIndex())); });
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
        pages_->setCurrentIndex(reason.isEmpty() ? 0 : 1);
        Q_EMIT noticeChanged();
    }
    if (reason.isEmpty())
        return refresh(std::exchange(pending_, {}));
    const std::optional<std::size_t> other = firstAvailable();
    switchButton_->setVisible(other.has_value());
    if (other)
        switchButton_->setText(
            tr("Show the %1").arg(toQt(describeKind(explorer_.analyses()[*other]->match().kind))));
}

std::optional<std::size_t> View::firstAvailable() const {
    for (const auto& [index, analysis] : llvm::enumerate(explorer_.analyses()))
        if (whyUnavailable(*analysis).isEmpty())
            return index;
    return std::nullopt;
}

void registerView(const RegisteredView& view) {
    const auto place = [](const RegisteredView& entry) {
        return std::pair(groupOfView(entry.info.name).place, entry.info.place);
    };
    registry().insert(std::ranges::upper_bound(registry(), place(view), {}, place), view);
}

const std::vector<RegisteredView>& registeredViews() {
    return registry();
}

} // namespace pgolens
