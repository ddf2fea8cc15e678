// Packs one tick's records for one client into datagrams.
#pragma once

#include "common/protocol/parity.hpp"
#include "common/snapshot/keyed_array.hpp"
#include "server/replication/sent_packet_window.hpp"

namespace tidepool::detail {

/// Where a client's state packets and events go.
class PacketSink {
 public:
  virtual ~PacketSink() = default;
  virtual void send_state(ByteView packet) = 0;
  /// Sends them reliably. Each record follows its length.
  virtual void send_events(Tick tick, ByteView records) = 0;
};

/// Fills packets with records, sends each as it fills, and notes its records in the window. A record that is larger
/// than a packet is cut into fragments.
class FrameWriter {
 public:
  /// `header` gives the tick, `settled` and `full_tick`.
  FrameWriter(SentPacketWindow& window, PacketSink& sink, std::size_t max_bytes, const PacketHeader& header);
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;

  /// Call it before adding anything. It sends parity for each `group` of packets, or at the end of the group's second
  /// tick. Parity is as long as the longest packet, so it spreads the `expected_bytes` evenly over its packets.
  void send_parity(ParityWriter& parity, std::size_t group, std::size_t expected_bytes);

  /// Returns the sequence of the packet that holds the record, or its last fragment.
  Sequence add(const Record& record, const SentRecord& sent) {
    if (room() < record.bytes.size() + kMaxRecordOverhead) [[unlikely]] {
      return add_in_new_packet(record, sent);
    }
    write_record(out_, record);
    window_.add_record(sent);
    return window_.next_sequence();
  }
  /// A faster `add` for a delta of this tick. Unless it fits the current packet, it does nothing and returns false.
  bool add_delta(std::uint32_t handle, const KeyedArray::Delta& delta) {
    if (room() < delta.bytes.size() + kMaxRecordOverhead) return false;
    out_.varint(std::uint64_t{handle} << 2 | record_tag::kFreshDelta);
    out_.varint(delta.bytes.size());
    out_.raw_with_slack(delta.bytes);
    window_.add_record(SentRecord::of(handle, SentRecord::Kind::block, delta.base));
    return true;
  }
  /// Adds a record whose arrival is not tracked. It is never fragmented, so it must fit the largest packet.
  void add_untracked(const Record& record);
  /// Sends the last packet, which may be a header alone. Returns the bytes of the whole frame.
  std::size_t finish(bool behind);

  [[nodiscard]] bool window_has_room() const { return window_.has_room(); }
  [[nodiscard]] std::size_t byte_count() const { return sent_bytes_ + out_.size(); }

 private:
  [[nodiscard]] std::size_t room() const { return out_.size() < full_at_ ? max_bytes_ - out_.size() : 0; }
  Sequence add_in_new_packet(const Record& record, const SentRecord& sent);
  void begin_packet();
  void send_packet();
  void finish_group();

  SentPacketWindow& window_;
  PacketSink& sink_;
  std::size_t max_bytes_;
  std::size_t full_at_ = max_bytes_;  ///< A packet of this size takes no more records.
  ParityWriter* parity_ = nullptr;
  std::size_t group_ = 0;
  PacketHeader header_;
  std::size_t header_bytes_ = 0;
  std::size_t sent_bytes_ = 0;
  std::array<std::uint8_t, kMaxDatagramBytes + kCopySlack> buffer_;
  ByteWriter out_{buffer_.data()};
};

}  // namespace tidepool::detail
