// A client's copy of the part of the world that it may see. It knows nothing of connections.
#pragma once

#include "client/mirror/ack_tracker.hpp"
#include "client/mirror/array_set.hpp"
#include "client/mirror/event_emitter.hpp"
#include "client/mirror/inbox.hpp"
#include "client/mirror/render_clock.hpp"

namespace tidepool::detail {

/// Takes state packets and events, and gives lifecycle events and views. Each poll calls `begin_poll`, `receive` for
/// each packet, `advance` and `present`.
class Mirror {
 public:
  Mirror(std::unique_ptr<Catalog> catalog, const MirrorLimits& limits, Sequence first)
      : catalog_(std::move(catalog)),
        entities_(*catalog_, limits),
        arrays_(*catalog_, entities_),
        acks_(first),
        clock_(catalog_->manifest().tick_rate, limits.least_delay, limits.most_delay) {}

  /// Safe on any bytes. False if they are malformed, and then it must be given no more.
  [[nodiscard]] bool receive(ByteView packet);
  /// The last packet's tick and its records that are about no array, which last as long as its bytes. None for a packet
  /// that had come before.
  [[nodiscard]] Tick packet_tick() const { return packet_tick_; }
  [[nodiscard]] std::span<const Record> loose_records() const { return loose_; }

  /// Whether the last packet had come before.
  [[nodiscard]] bool was_repeat() const { return was_repeat_; }

  /// It stops early once the inbox is overfull.
  [[nodiscard]] bool receive_events(Tick tick, ByteView records);

  /// Ends all that began by that tick, but for the world, the players and their lists.
  void begin_match(Tick after);
  [[nodiscard]] bool match_untold() const { return match_untold_; }

  /// Lets go of what the last poll reported. Call it before anything new is received.
  void begin_poll();
  /// Moves the render clock, once all of a poll's packets are received. With `last`, nothing is held back for it.
  void advance(Time now, bool last);
  /// Appends this poll's events.
  void present(std::vector<Event>& events);
  /// When the session has ended: the reliable events that were waiting for an actor which will never come.
  void present_last_events(std::vector<Event>& events) { inbox_.deliver_rest(events); }

  /// Nothing unless it is complete through its newest tick, with nothing held back.
  [[nodiscard]] std::optional<KeyframeWriter> keyframe() const;
  /// After `begin_poll`: forgets all but the manifest, and tells nobody. `first` is the sequence of the next packet.
  void restart(Sequence first);
  /// After `restart`. False if the keyframe is malformed.
  [[nodiscard]] bool restore(ByteView keyframe);

  [[nodiscard]] const Inbox& inbox() const { return inbox_; }
  [[nodiscard]] Catalog& catalog() { return *catalog_; }
  [[nodiscard]] const EntityTable& entities() const { return entities_; }
  [[nodiscard]] EntityTable& entities() { return entities_; }
  [[nodiscard]] const RenderClock& clock() const { return clock_; }
  [[nodiscard]] const ArraySet& arrays() const { return arrays_; }
  [[nodiscard]] DesyncTracker& desyncs() { return arrays_.desyncs(); }
  [[nodiscard]] AckTracker& acks() { return acks_; }
  [[nodiscard]] const AckTracker& acks() const { return acks_; }
  [[nodiscard]] EventEmitter& event_emitter() { return event_emitter_; }

 private:
  std::unique_ptr<Catalog> catalog_;
  EntityTable entities_;
  ArraySet arrays_;
  AckTracker acks_;
  EventEmitter event_emitter_{entities_};
  Inbox inbox_{entities_};
  RenderClock clock_;
  std::vector<Record> loose_;
  Tick packet_tick_ = 0;
  bool was_repeat_ = false;
  bool match_untold_ = false;
};

}  // namespace tidepool::detail
