#include "app/gui/session/mailbox.hpp"

namespace wgx {

Mailbox::Mailbox() {
    connect(this, &Mailbox::posted, this, &Mailbox::runNext, Qt::QueuedConnection);
}

void Mailbox::post(std::function<void()> action) {
    const std::scoped_lock lock(mutex_);
    actions_.push_back(std::move(action));
    emit posted();
}

void Mailbox::runNext() {
    std::unique_lock lock(mutex_);
    const std::function<void()> action = std::move(actions_.front());
    actions_.pop_front();
    lock.unlock();
    action();
}

}  // namespace wgx
