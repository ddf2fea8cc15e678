// A client's copy of what it may see: state packets in, events and views out. It knows nothing of connections.
#pragma once

#include "client/mirror/array_set.hpp"
#include "client/mirror/inbox.hpp"
#include "client/mirror/presenter.hpp"
#include "client/mirror/receipts.hpp"

namespace tidepool::detail {

class Mirror {
 public:
  Mirror(std::unique_ptr<Catalog> catalog, const MirrorLimits& limits, Sequence first)
      : catalog_(std::move(catalog)), lives_(*catalog_, limits), arrays_(*catalog_, lives_), receipts_(first) {}

  /// Safe on any bytes. False if they are malformed, and then it must be given no more.
  [[nodiscard]] bool receive(ByteView packet);

  [[nodiscard]] bool receive_events(Tick tick, ByteView records);

  /// Ends all that began by that tick, but for players and their lists.
  void begin_match(Tick after);
  [[nodiscard]] bool match_untold() const { return match_untold_; }

  /// Lets go of what the last poll reported. Call it before anything new is received.
  void begin_poll();
  /// Appends the events for all that has been received since.
  void present(Time now, std::vector<Event>& events);

  [[nodiscard]] const Inbox& inbox() const { return inbox_; }
  [[nodiscard]] Catalog& catalog() { return *catalog_; }
  [[nodiscard]] const LifeTable& lives() const { return lives_; }
  [[nodiscard]] const ArraySet& arrays() const { return arrays_; }
  [[nodiscard]] const Receipts& receipts() const { return receipts_; }
  [[nodiscard]] Presenter& presenter() { return presenter_; }

 private:
  std::unique_ptr<Catalog> catalog_;
  LifeTable lives_;
  ArraySet arrays_;
  Receipts receipts_;
  Presenter presenter_{lives_};
  Inbox inbox_{lives_};
  std::vector<ByteView> events_in_packet_;
  /// The newest tick, and the poll that brought it. No packet comes while the game is still, but one-shots must end.
  Tick clock_tick_ = 0;
  Time clock_time_{};
  bool match_untold_ = false;
};

}  // namespace tidepool::detail
