#include "app/gui/dialogs/FunctionFinder.h"

#include "views/explorer/Explorer.h"
#include "views/explorer/FindFunctions.h"
#include "views/models/MatchColumns.h"
#include "views/widgets/Form.h"
#include "views/widgets/TableGrid.h"

#include <QtWidgets>

namespace pgolens {
namespace {

constexpr std::size_t mostResults = 100;

class FunctionFinder : public QDialog {
public:
    FunctionFinder(QWidget* window, Explorer& explorer)
        : QDialog(window, Qt::Popup), explorer_(explorer),
          query_(namedEdit(tr("Find function"), {}, tr("Parts of a name, a symbol or a GUID"))),
          model_(new TableModel(this)), grid_(new TableGrid(model_)) {
        setAttribute(Qt::WA_DeleteOnClose);
        setObjectName("finder");
        grid_->setAccessibleName(tr("Functions found"));
        grid_->setFocusPolicy(Qt::NoFocus);
        grid_->setSortingEnabled(false);
        grid_->setSelectionMode(QAbstractItemView::SingleSelection);
        model_->setFoldsNames(explorer.foldsNames());
        auto* column = new QVBoxLayout(this);
        column->addWidget(query_);
        column->addWidget(grid_);
        resize(std::min(760, window->width()), std::min(420, window->height()));
        move(window->mapToGlobal(QPoint((window->width() - width()) / 2, 70)));
        query_->setFocus();

        connect(query_, &QLineEdit::textChanged, this, &FunctionFinder::search);
        connect(grid_, &QTableView::clicked, this, &FunctionFinder::pick);
        connect(&explorer, &Explorer::changed, this, [this](Changes changes) {
            if (changes & Change::Profile)
                close();
        });
        search();
    }

protected:
    void keyPressEvent(QKeyEvent* event) override {
        if (llvm::is_contained({Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown}, event->key())) {
            // Past `QApplication`, which would hand a key that the grid ignores back to this dialog.
            static_cast<QObject*>(grid_)->event(event);
            event->accept();
        } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
            picksWhenFound_ = true;
            if (!runner_.isRunning())
                pick();
        } else {
            QDialog::keyPressEvent(event);
        }
    }

private:
    void search() {
        picksWhenFound_ = false;
        const std::shared_ptr<const Match> match = explorer_.match();
        runner_.run([match, query = query_->text().trimmed()](
                        Job& job) { return findFunctions(*match, query, mostResults, job); },
                    [this, match](std::vector<FunctionId> found) { list(match, std::move(found)); });
    }

    void list(const std::shared_ptr<const Match>& match, std::vector<FunctionId> found) {
        found_ = std::move(found);
        const auto id = [found = found_](std::size_t row) { return found[row]; };
        const auto at = [match, id](std::size_t row) -> const FunctionMatch& { return (*match)[id(row)]; };
        model_->setRows(found_.size(),
                        {functionColumn(match, id).withState([at](std::size_t row) { return at(row).state; }),
                         positionColumn(tr("Source"), [at](std::size_t row) { return at(row).position; }),
                         weightColumn(tr("Weight"), match->kind,
                                      [at](std::size_t row) { return at(row).weights.total(); })});
        grid_->setPlaceholder(tr("No function has such a name."));
        grid_->setCurrentIndex(model_->index(0, 0));
        if (picksWhenFound_)
            pick();
    }

    void pick() {
        if (!grid_->currentIndex().isValid())
            return;
        explorer_.select({.function = found_[model_->rowAt(grid_->currentIndex().row())]});
        close();
    }

    Explorer& explorer_;
    QLineEdit* query_;
    TableModel* model_;
    TableGrid* grid_;
    std::vector<FunctionId> found_;
    bool picksWhenFound_ = false;
    Runner runner_;
};

} // namespace

void showFunctionFinder(QWidget* window, Explorer& explorer) {
    (new FunctionFinder(window, explorer))->show();
}

} // namespace pgolens
