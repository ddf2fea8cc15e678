// Each of a client's callbacks, as a listener to its one queue of events.
#include "client/session/client_session.hpp"

namespace tidepool {

Subscription Client::on_list(ListId list, ListCallbacks callbacks) {
  return on_event([list, calls = std::move(callbacks)](const Event& event) {
    if (event.list != list) return;
    if (event.kind == EventKind::items_removed && calls.removed) calls.removed(event);
    if (event.kind == EventKind::items_added && calls.added) calls.added(event);
    if (event.kind == EventKind::items_changed && calls.changed) calls.changed(event);
    if (event.kind == EventKind::list_received && calls.received) calls.received(event);
  });
}

Subscription Client::listen(EventKind kind, std::uint64_t subject, std::function<void(const Event&)> callback) {
  return connection_->dispatcher().listen(kind, subject, std::move(callback));
}

Subscription Client::on_event(std::function<void(const Event&)> callback) {
  return connection_->dispatcher().listen_to_all(std::move(callback));
}

Subscription Client::on_joined(std::function<void()> callback) {
  return listen(EventKind::joined, 0, [call = std::move(callback)](const Event& /*event*/) { call(); });
}

Subscription Client::on_match(std::function<void(const Match&)> callback) {
  return listen(EventKind::match, 0, [call = std::move(callback), session = connection_.get()](const Event& /*event*/) {
    call(session->match());
  });
}

Subscription Client::on_disconnect(std::function<void(const Disconnect&)> callback) {
  return listen(
      EventKind::disconnected, 0,
      [call = std::move(callback), session = connection_.get()](const Event& /*event*/) { call(*session->reason()); });
}

Subscription Client::on_activate(PoolId pool, std::function<void(ActorView)> callback) {
  return listen(EventKind::activate, pool.key(),
                [call = std::move(callback)](const Event& event) { call(event.actor); });
}

Subscription Client::on_remove(PoolId pool, std::function<void(ActorView, Cause)> callback) {
  return listen(EventKind::remove, pool.key(),
                [call = std::move(callback)](const Event& event) { call(event.actor, event.cause); });
}

Subscription Client::on_predict(PoolId pool, std::function<void(const Prediction&)> callback) {
  return listen(EventKind::predicted, pool.key(),
                [call = std::move(callback)](const Event& event) { call(event.prediction); });
}

Subscription Client::on_prediction_end(PoolId pool, std::function<void(const Prediction&, Cause)> callback) {
  return listen(EventKind::prediction_ended, pool.key(),
                [call = std::move(callback)](const Event& event) { call(event.prediction, event.cause); });
}

Subscription Client::on_player_join(std::function<void(PlayerView)> callback) {
  return listen(EventKind::player_join, 0, [call = std::move(callback)](const Event& event) { call(event.player); });
}

Subscription Client::on_player_leave(std::function<void(PlayerView)> callback) {
  return listen(EventKind::player_leave, 0, [call = std::move(callback)](const Event& event) { call(event.player); });
}

}  // namespace tidepool
