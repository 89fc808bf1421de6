#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include <QObject>

namespace wgx {

/// Runs actions from any thread on its own, in order. A queued call would do the same, but behind a lock inside Qt that
/// ThreadSanitizer cannot see.
class Mailbox : public QObject {
    Q_OBJECT

public:
    Mailbox();

    void post(std::function<void()> action);

signals:
    void posted();

private:
    void runNext();

    std::mutex mutex_;
    std::deque<std::function<void()>> actions_;
};

}  // namespace wgx
