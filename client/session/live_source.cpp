#include "client/session/live_source.hpp"

#include "common/base/ticks.hpp"

namespace tidepool::detail {

LiveSource::LiveSource(ClientSession& session, std::unique_ptr<Transport> transport)
    : session_(session), link_(std::move(transport), session.options(), *this) {
  if (RecordingSink sink = std::exchange(session.options().record, nullptr))
    recorder_ = std::make_unique<RecordingWriter>(std::move(sink), false, wall_now());
}

LiveSource::~LiveSource() {
  if (recorder_) recorder_->stop(*session_.ended());
}

double LiveSource::seconds() const { return to_seconds(now_ - *first_poll_); }

void LiveSource::fill(ClientStats& stats) const {
  stats.bytes_received = link_.bytes_received();
  stats.bytes_sent = link_.bytes_sent();
  stats.silence = link_.silence();
}

void LiveSource::on_control(Control& message) {
  if (const auto* state = std::get_if<ReliableState>(&message)) return apply_state(state->packet);
  if (recorder_) recorder_->add_control(message);
  if (session_.mirror() == nullptr && std::holds_alternative<Welcome>(message)) round_trip_.guess(now_ - said_hello_);
  session_.on_control(message);
}

void LiveSource::on_state(ByteView packet) {
  if (session_.mirror() == nullptr) return;
  if (!ParityReader::is_parity(packet)) apply_state(packet);
  if (const ByteView rebuilt = parity_.take(packet); !rebuilt.empty() && !session_.ended()) apply_state(rebuilt);
  session_.mirror()->acks().count_rebuilt(parity_.rebuilt());
}

void LiveSource::apply_state(ByteView packet) {
  Mirror* mirror = session_.mirror();
  if (mirror == nullptr) return;
  ack_due_ = true;
  const Sequence newest = mirror->acks().newest();
  session_.on_state(packet);
  if (!session_.ended() && !take_loose_records())
    session_.end({DisconnectReason::bad_message, "a state packet is malformed"}, true);
  if (mirror->acks().newest() != newest) newest_arrived_ = now_ - link_.state_age();
  if (recorder_ && !mirror->was_repeat()) recorder_->add_state(packet);
}

void LiveSource::send_input(const InputRecord& input) {
  send_packet(input);
  sent_input_ |= input.kind != kEventKind;
}

void LiveSource::on_open() {
  said_hello_ = now_;
  link_.send(Hello{.build = session_.options().build,
                   .name = session_.options().name,
                   .payload = session_.options().payload,
                   .resumable = link_.can_redial(),
                   .private_token = link_.take_private_token(),
                   .rejoin_key = session_.options().rejoin_key,
                   .match = session_.options().match});
}

bool LiveSource::take_loose_records() {
  return std::ranges::all_of(session_.mirror()->loose_records(), [this](const Record& record) {
    if (record.kind == RecordKind::pong && !record.bytes.empty()) round_trip_.pong(record.bytes[0], now_);
    return record.kind != RecordKind::report ||
           session_.prediction_driver()->take_report(record.bytes, session_.mirror()->packet_tick());
  });
}

void LiveSource::send_packet(const std::optional<InputRecord>& input) {
  std::array<std::uint8_t, kMaxDatagramBytes> buffer;
  Ack ack = session_.mirror()->acks().ack();
  // The oldest ack ranges are left out, so that the largest input fits the smallest datagram.
  if (input) ack.count = std::min<std::size_t>(ack.count, Ack::kMaxRanges / 4);
  ack.delay = now_ - newest_arrived_;
  ack.ping = round_trip_.ping(now_, session_.prediction_driver()->playing());
  ByteWriter out(buffer.data());
  write_client_packet(out, ack, input);
  link_.send_state(out.written());
  ack_due_ = false;
}

void LiveSource::report_mismatches() {
  while (const std::optional<Mismatch> report = session_.mirror()->desyncs().next_report(seconds())) {
    std::array<std::uint8_t, Mismatch::kMaxBytes> buffer{};
    ByteWriter out(buffer.data());
    write_mismatch(out, *report);
    send_packet(InputRecord{.kind = kMismatchKind, .bits = out.written()});
  }
}

void LiveSource::record_poll() {
  recorder_->end_poll(!session_.events().empty());
  if (session_.state() == ConnectionState::disconnected) {
    recorder_->stop(*session_.ended());
  } else if (session_.mirror() != nullptr && recorder_->keyframe_due()) {
    if (const auto keyframe = session_.mirror()->keyframe()) recorder_->add_keyframe(*keyframe);
  }
}

void LiveSource::poll(Time now) {
  if (!first_poll_) first_poll_ = now;
  now_ = now;
  if (recorder_) recorder_->begin_poll(now - *first_poll_);

  const bool ack_was_due = ack_due_;
  link_.poll(now);
  if (session_.state() == ConnectionState::connecting && now - *first_poll_ > session_.options().timeout) {
    session_.end({DisconnectReason::timed_out,
                  "no answer to the hello arrived in time: the server is stuck, or the path "
                  "loses even datagrams of 576 bytes"},
                 true);
  }
  session_.set_link_lost(link_.lost());
  if (session_.state() != ConnectionState::disconnected) session_.present(now);
  if (session_.mirror() != nullptr && !session_.ended()) report_mismatches();
  // A client that sends inputs will soon send another, and the ack can go with it. It waits one poll at most.
  if (ack_due_ && !session_.ended() && (ack_was_due || !sent_input_)) send_packet({});
  sent_input_ = false;
  link_.flush();
  if (recorder_) record_poll();
}

}  // namespace tidepool::detail
