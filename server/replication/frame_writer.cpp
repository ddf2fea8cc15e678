#include "server/replication/frame_writer.hpp"

namespace tidepool::detail {

FrameWriter::FrameWriter(SentPacketWindow& window, PacketSink& sink, std::size_t max_bytes, const PacketHeader& header)
    : window_(window), sink_(sink), max_bytes_(max_bytes), header_(header) {
  begin_packet();
}

void FrameWriter::send_parity(ParityWriter& parity, std::size_t group, std::size_t expected_bytes) {
  parity_ = &parity;
  group_ = group;
  max_bytes_ -= kParityHeaderBytes;
  const std::size_t packets = expected_bytes / max_bytes_ + 1;
  full_at_ = packets > 1 ? std::min(expected_bytes / packets + header_bytes_, max_bytes_) : max_bytes_;
}

void FrameWriter::finish_group() {
  const ByteView packet = parity_->finish();
  sink_.send_state(packet);
  sent_bytes_ += packet.size();
}

void FrameWriter::begin_packet() {
  header_.sequence = window_.next_sequence();
  header_.first = sent_bytes_ == 0;
  out_ = ByteWriter(buffer_.data());
  write_header(out_, header_);
  header_bytes_ = out_.size();
}

void FrameWriter::send_packet() {
  sink_.send_state(out_.written());
  window_.on_sent(header_.tick, header_.settled, out_.size());
  sent_bytes_ += out_.size();
  if (parity_ == nullptr) return;
  parity_->add(header_.sequence, header_.tick, out_.written());
  if (parity_->count() >= group_) finish_group();
}

Sequence FrameWriter::add_in_new_packet(const Record& record, const SentRecord& sent) {
  if (out_.size() > header_bytes_) {
    send_packet();
    begin_packet();
    return add(record, sent);
  }
  std::array<std::uint8_t, kMaxBlockBytes + kMaxRecordOverhead> storage;
  ByteWriter whole(storage.data());
  write_record(whole, record);
  const std::size_t piece = room() - kMaxRecordOverhead;
  const auto count = static_cast<std::uint32_t>((whole.size() + piece - 1) / piece);
  for (std::uint32_t index = 0; index < count; ++index) {
    if (index > 0) {
      send_packet();
      begin_packet();
    }
    const ByteView rest = whole.written().subspan(index * piece);
    write_record(out_, {.kind = RecordKind::fragment,
                        .index = index,
                        .count = count,
                        .bytes = rest.first(std::min(piece, rest.size()))});
    window_.add_record(SentRecord::of(sent.handle, SentRecord::Kind::fragment));
  }
  window_.add_record(sent);
  return window_.next_sequence();
}

void FrameWriter::add_untracked(const Record& record) {
  if (room() < record.bytes.size() + kMaxRecordOverhead && out_.size() > header_bytes_) {
    send_packet();
    begin_packet();
  }
  write_record(out_, record);
}

std::size_t FrameWriter::finish(bool behind) {
  mark_last(buffer_.data(), behind);
  send_packet();
  if (parity_ != nullptr && parity_->count() > 0 && parity_->began() < header_.tick) finish_group();
  return sent_bytes_;
}

}  // namespace tidepool::detail
