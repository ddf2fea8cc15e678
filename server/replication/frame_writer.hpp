// Packs one tick's records for one client into datagrams.
#pragma once

#include "common/snapshot/keyed_array.hpp"
#include "server/replication/sent_packet_window.hpp"

namespace tidepool::detail {

/// Where a client's state packets and events go.
class PacketSink {
 public:
  virtual ~PacketSink() = default;
  virtual void send_state(ByteView packet) = 0;
  /// Reliably. Each record follows its length.
  virtual void send_events(Tick tick, ByteView records) = 0;
};

class FrameWriter {
 public:
  /// `header` gives the tick, `settled` and `full_tick`.
  FrameWriter(SentPacketWindow& flight, PacketSink& sink, std::size_t max_bytes, const PacketHeader& header);
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;

  /// Returns the sequence of the packet that holds the record, or its last fragment.
  Sequence add(const Record& record, const SentRecord& cargo) {
    if (room() < record.bytes.size() + kMaxRecordOverhead) [[unlikely]] {
      return add_across(record, cargo);
    }
    write_record(out_, record);
    flight_.load(cargo);
    return flight_.next_sequence();
  }
  /// The same for a step of this tick, and faster. False, with nothing done, unless it fits this packet.
  bool add_step(std::uint32_t handle, const KeyedArray::Step& step) {
    if (room() < step.bytes.size() + kMaxRecordOverhead) return false;
    out_.varint(std::uint64_t{handle} << 2 | record_tag::kFreshStep);
    out_.varint(step.bytes.size());
    out_.raw_with_slack(step.bytes);
    flight_.load(SentRecord::of(handle, SentRecord::Kind::block, step.base));
    return true;
  }
  /// Nobody asks whether it arrived. It is never cut in pieces, so it must fit the largest packet.
  void add_loose(const Record& record);
  /// Sends the last packet, which may be a header alone.
  void finish(bool behind);

  [[nodiscard]] std::size_t byte_count() const { return sent_bytes_ + out_.size(); }

 private:
  [[nodiscard]] std::size_t room() const { return max_bytes_ - std::min(max_bytes_, out_.size()); }
  Sequence add_across(const Record& record, const SentRecord& cargo);
  void begin_packet();
  void send_packet();

  SentPacketWindow& flight_;
  PacketSink& sink_;
  std::size_t max_bytes_;
  PacketHeader header_;
  std::size_t header_bytes_ = 0;
  std::size_t sent_bytes_ = 0;
  std::array<std::uint8_t, kMaxDatagramBytes + kCopySlack> buffer_;
  ByteWriter out_{buffer_.data()};
};

}  // namespace tidepool::detail
