#include "common/protocol/control.hpp"

#include "common/base/text.hpp"
#include "common/protocol/manifest_message.hpp"
#include "common/protocol/state_packet.hpp"
#include "proto/control.capnp.h"

// After common/codec/capnp.hpp.
#include <capnp/message.h>
#include <capnp/serialize-packed.h>
#include <kj/debug.h>

namespace tidepool {

std::string_view to_string(DisconnectReason reason) {
  return detail::name_of(reason, {"left",           "unreachable",     "timed_out",  "closed",       "version_mismatch",
                                  "build_mismatch", "schema_mismatch", "refused",    "server_full",  "kicked",
                                  "shutdown",       "bad_message",     "overloaded", "not_resumed",  "token_required",
                                  "token_invalid",  "token_expired",   "token_used", "wrong_server", "replaced",
                                  "cut_short",      "bad_recording",   "transferred"});
}

namespace detail {
namespace {

constexpr int kMaxNesting = 16;

void write(proto::Control::Builder out, const Hello& message) {
  auto hello = out.initHello();
  hello.setVersion(message.version);
  hello.setVersionAgain(message.version);
  hello.setBuild(to_capnp(message.build));
  hello.setName(to_capnp(message.name));
  if (!message.payload.empty()) hello.setPayload({message.payload.data(), message.payload.size()});
  hello.setResumable(message.resumable);
  if (!message.private_token.empty()) hello.setPass({message.private_token.data(), message.private_token.size()});
  if (!message.rejoin_key.empty()) hello.setRejoinKey(to_capnp(message.rejoin_key));
  if (!message.match.empty()) hello.setMatch(to_capnp(message.match));
}

void write(proto::Control::Builder out, const Welcome& message) {
  auto welcome = out.initWelcome();
  welcome.setVersion(message.version);
  welcome.setPlayer(message.player.bits());
  welcome.setFirstSequence(message.first_sequence);
  welcome.setMatchFollows(message.match_follows);
  write_manifest(welcome.initManifest(), message.manifest);
  if (!message.secret.empty()) welcome.setSecret({message.secret.data(), message.secret.size()});
}

void write(proto::Control::Builder out, const Resume& message) {
  auto resume = out.initResume();
  resume.setPlayer(message.player.bits());
  resume.setSecret({message.secret.data(), message.secret.size()});
  resume.setAttempt(message.attempt);
  resume.setReceived(message.received);
}

void write(proto::Control::Builder out, const Resumed& message) { out.setResumed(message.received); }
void write(proto::Control::Builder out, const Received& message) { out.setReceived(message.count); }

void write(proto::Control::Builder out, const Disconnect& message) {
  auto goodbye = out.initGoodbye();
  goodbye.setReason(static_cast<std::uint8_t>(message.reason));
  goodbye.setMessage(to_capnp(message.message.substr(0, kMaxGoodbyeBytes)));
  if (!message.address.empty()) goodbye.setAddress(to_capnp(message.address));
  if (!message.token.empty()) goodbye.setToken(to_capnp(message.token));
}

void write(proto::Control::Builder out, const Manifest& message) { write_manifest(out.initManifest(), message); }
void write(proto::Control::Builder out, const Ready& message) { out.setReady(message.manifest_number); }

void write(proto::Control::Builder out, const Events& message) {
  auto events = out.initEvents();
  events.setTick(message.tick);
  events.setRecords({message.records.data(), message.records.size()});
}

void write(proto::Control::Builder out, const ReliableState& message) {
  out.setState({message.packet.data(), message.packet.size()});
}

void write(proto::Control::Builder out, const Loaded& message) { out.setLoaded(message.match_number); }

void write(proto::Control::Builder out, const MatchStart& message) {
  auto match = out.initMatch();
  match.setNumber(message.number);
  match.setAfter(message.after);
}

/// `out` is a `Level` or a `Mesh`.
void write_mesh(auto out, const LevelMesh& mesh) {
  auto vertices = out.initVertices(static_cast<unsigned>(3 * mesh.vertices.size()));
  unsigned next = 0;
  for (const Vec3 vertex : mesh.vertices) {
    for (const float axis : {vertex.x, vertex.y, vertex.z}) vertices.set(next++, axis);
  }
  auto triangles = out.initTriangles(static_cast<unsigned>(3 * mesh.triangles.size()));
  next = 0;
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) triangles.set(next++, corner);
  }
}

void write(proto::Control::Builder out, const LevelMessage& message) {
  auto level = out.initLevel();
  level.setName(to_capnp(message.name));
  level.setAsset(to_capnp(message.asset));
  level.setSolid(message.solid);
  write_mesh(level, message.mesh);
  auto shapes = level.initShapes(static_cast<unsigned>(message.shapes.size()));
  for (unsigned i = 0; i < shapes.size(); ++i) write_mesh(shapes[i], message.shapes[i]);
}

LevelMesh read_mesh(auto in) {
  const auto vertices = in.getVertices();
  const auto triangles = in.getTriangles();
  KJ_REQUIRE(vertices.size() % 3 == 0 && triangles.size() % 3 == 0, "a mesh's numbers do not come in threes");
  LevelMesh mesh;
  for (unsigned i = 0; i < vertices.size(); i += 3) {
    KJ_REQUIRE(is_finite(mesh.vertices.emplace_back(Vec3{vertices[i], vertices[i + 1], vertices[i + 2]})),
               "a vertex is not finite");
  }
  for (unsigned i = 0; i < triangles.size(); i += 3) {
    mesh.triangles.push_back({triangles[i], triangles[i + 1], triangles[i + 2]});
    KJ_REQUIRE(std::ranges::max(mesh.triangles.back()) < mesh.vertices.size(), "a triangle names no vertex");
  }
  return mesh;
}

LevelMessage read_level(proto::Level::Reader in) {
  return {printable(to_std(in.getName())), printable(to_std(in.getAsset())), read_mesh(in), in.getSolid(),
          read_list(in.getShapes(), kMaxShapes, [](auto shape) { return read_mesh(shape); })};
}

kj::ArrayPtr<capnp::word> as_words(std::vector<std::uint64_t>& words) {
  return {reinterpret_cast<capnp::word*>(words.data()), words.size()};
}

Bytes to_bytes(capnp::Data::Reader data) { return {data.begin(), data.end()}; }

Tick read_tick(std::int64_t tick) {
  KJ_REQUIRE(tick >= 0 && tick <= kMaxTick, "a tick is out of range", tick);
  return tick;
}

Control read(proto::Control::Reader in, Bytes& records) {
  if (in.isHello()) {
    const auto hello = in.getHello();
    return Hello{hello.getVersion(),           to_std(hello.getBuild()), to_std(hello.getName()),
                 to_bytes(hello.getPayload()), hello.getResumable(),     to_bytes(hello.getPass()),
                 to_std(hello.getRejoinKey()), to_std(hello.getMatch())};
  }
  if (in.isWelcome()) {
    const auto welcome = in.getWelcome();
    return Welcome{welcome.getVersion(),       PlayerId(welcome.getPlayer()),
                   welcome.getFirstSequence(), read_manifest(welcome.getManifest()),
                   welcome.getMatchFollows(),  to_bytes(welcome.getSecret())};
  }
  if (in.isResume()) {
    const auto resume = in.getResume();
    return Resume{PlayerId(resume.getPlayer()), to_bytes(resume.getSecret()), resume.getAttempt(),
                  resume.getReceived()};
  }
  if (in.isResumed()) return Resumed{in.getResumed()};
  if (in.isReceived()) return Received{in.getReceived()};
  if (in.isGoodbye()) {
    const auto goodbye = in.getGoodbye();
    return Disconnect{static_cast<DisconnectReason>(goodbye.getReason()),
                      printable(to_std(goodbye.getMessage()).substr(0, kMaxGoodbyeBytes)),
                      printable(to_std(goodbye.getAddress()).substr(0, Disconnect::kMaxAddressBytes)),
                      to_std(goodbye.getToken())};
  }
  if (in.isManifest()) return read_manifest(in.getManifest());
  if (in.isReady()) return Ready{in.getReady()};
  if (in.isLevel()) return read_level(in.getLevel());
  if (in.isMatch()) return MatchStart{in.getMatch().getNumber(), read_tick(in.getMatch().getAfter())};
  if (in.isLoaded()) return Loaded{in.getLoaded()};
  if (in.isState()) {
    records.assign(in.getState().begin(), in.getState().end());
    return ReliableState{records};
  }
  KJ_REQUIRE(in.isEvents(), "its kind is unknown");
  const auto given = in.getEvents().getRecords();
  records.assign(given.begin(), given.end());
  return Events{read_tick(in.getEvents().getTick()), records};
}

}  // namespace

ByteView ControlCodec::encode(const Control& message) {
  // The builder leaves its first segment as it found it.
  capnp::MallocMessageBuilder builder(as_words(built_));
  std::visit([&](const auto& held) { write(builder.initRoot<proto::Control>(), held); }, message);
  // Packing adds at most two bytes to a word, and wants room for one more.
  const std::size_t most = (capnp::computeSerializedSizeInWords(builder) + 2) * (sizeof(capnp::word) + 2);
  packed_.resize(std::max({packed_.size(), most, 2 * kBatchBytes}));
  kj::ArrayOutputStream stream({packed_.data(), packed_.size()});
  capnp::writePackedMessage(stream, builder);
  return {packed_.data(), stream.getArray().size()};
}

Bytes encode(const Control& message) {
  ControlCodec codec;
  const ByteView bytes = codec.encode(message);
  return {bytes.begin(), bytes.end()};
}

Result<Control> ControlCodec::decode(ByteView bytes, std::size_t max_bytes) {
  if (bytes.size() > max_bytes) {
    return Error{ErrorCode::bad_message, "a control message has " + std::to_string(bytes.size()) +
                                             " bytes, expected at most " + std::to_string(max_bytes)};
  }
  try {
    kj::ArrayInputStream stream({bytes.data(), bytes.size()});
    capnp::PackedMessageReader reader(stream, {max_bytes / sizeof(capnp::word), kMaxNesting}, as_words(unpacked_));
    return read(reader.getRoot<proto::Control>(), records_);
  } catch (const kj::Exception& error) {
    return Error{ErrorCode::bad_message, "a control message is malformed: " + printable(error.getDescription().cStr())};
  }
}

Result<void> check_sendable(const Manifest& manifest) {
  if (ControlCodec().decode(encode(Welcome{.manifest = manifest}), kMaxServerMessageBytes - 128)) return {};
  return Error{ErrorCode::limit_reached, "the manifest is over " + std::to_string(kMaxServerMessageBytes) +
                                             " bytes: declare fewer pools or fields, or shorter names"};
}

Disconnect disconnect_for(CloseReason reason) {
  switch (reason) {
    case CloseReason::timed_out:
      return {DisconnectReason::timed_out, "the other side fell silent for longer than the timeout"};
    case CloseReason::unreachable:
      return {DisconnectReason::unreachable, "no server answered, or it has no free connection"};
    case CloseReason::overloaded:
      return {DisconnectReason::overloaded,
              "reliable messages piled up past their limit, or one was over the largest size"};
    case CloseReason::tampered:
      return {DisconnectReason::bad_message, "an encrypted message was changed on its way"};
    case CloseReason::wrong_server:
      return {DisconnectReason::wrong_server,
              "the server does not have the key that the token or server_key names, so it was told nothing; "
              "check its --key-file"};
    case CloseReason::incompatible:
      return {DisconnectReason::version_mismatch, "the client and the server have no key exchange in common"};
    default:
      return {DisconnectReason::closed, "the other side closed the connection"};
  }
}

}  // namespace detail
}  // namespace tidepool
