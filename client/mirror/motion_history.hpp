// The recent motion segments of one actor, from which its transform at any recent tick is interpolated.
#pragma once

#include "common/base/ring.hpp"
#include "common/schema/catalog.hpp"

namespace tidepool::detail {

/// What an actor's segments are relative to, and its scale there.
struct Frame {
  ActorId parent{};
  Word socket = 0;
  Vec3 scale{};

  /// From the shared part of an actor's row.
  static Frame of(const Word* row) {
    return {ActorId(row[kParentWord]), row[kSocketWord], load_vector(row + kScaleWord)};
  }
  [[nodiscard]] bool same_socket(const Frame& other) const {
    return parent == other.parent && SocketPath::of(socket).word() == SocketPath::of(other.socket).word();
  }
};

class MotionHistory {
 public:
  void clear() { spans_.clear(); }
  [[nodiscard]] bool empty() const { return spans_.empty(); }
  /// Metres a tick, along the newest segment.
  [[nodiscard]] Vec3 rate(const Space& space) const;

  /// `motion` holds at `tick`; the one before it is known to have held through `confirmed`.
  /// What was over before `oldest` is dropped. With `teleported`, it was nowhere between the two.
  void record(const Motion& motion, const Frame& frame, Tick confirmed, Tick tick, Tick oldest,
              bool teleported = false);

  [[nodiscard]] const Frame& frame_at(double tick) const { return spans_[index_at(tick)].frame; }
  /// In the frame of that tick. Across ticks of which nothing is known, it blends from one side to the other.
  [[nodiscard]] Transform at(const Space& space, double tick) const;

 private:
  struct Span {
    Tick first = 0;
    Tick last = 0;  ///< Not used for the newest, which is open.
    Motion motion{};
    Frame frame{};
    bool teleported = false;

    [[nodiscard]] Transform sample(const Space& space, Tick tick) const;
  };

  [[nodiscard]] std::size_t index_at(double tick) const;

  Ring<Span> spans_;
};

}  // namespace tidepool::detail
