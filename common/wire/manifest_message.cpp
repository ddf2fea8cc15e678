#include "common/wire/manifest_message.hpp"

#include <kj/debug.h>

namespace tidepool::detail {
namespace {

unsigned count(const auto& items) { return static_cast<unsigned>(items.size()); }
std::uint8_t code(auto enumerator) { return static_cast<std::uint8_t>(enumerator); }

void write(proto::Vec3::Builder out, Vec3 v) {
  out.setX(v.x);
  out.setY(v.y);
  out.setZ(v.z);
}

void write(capnp::List<capnp::Text>::Builder out, const std::vector<std::string>& names) {
  for (unsigned i = 0; i < out.size(); ++i) out.set(i, to_capnp(names[i]));
}

/// References and tag sets have no initial value but the empty one.
void write(proto::Field::Initial::Builder out, const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) out.setBoolean(*flag);
  if (const auto* whole = std::get_if<std::int64_t>(&value)) out.setInteger(*whole);
  if (const auto* id = std::get_if<std::uint64_t>(&value)) out.setId(*id);
  if (const auto* real = std::get_if<float>(&value)) out.setReal(*real);
  if (const auto* vector = std::get_if<Vec3>(&value)) write(out.initVector(), *vector);
  if (const auto* text = std::get_if<std::string>(&value)) out.setBytes(to_capnp(*text).asBytes());
}

void write(capnp::List<proto::Field>::Builder list, const std::vector<FieldDesc>& fields) {
  for (unsigned i = 0; i < list.size(); ++i) {
    const FieldDesc& field = fields[i];
    auto out = list[i];
    out.setName(to_capnp(field.name));
    out.setType(code(field.type));
    out.setMin(field.min);
    out.setMax(field.max);
    out.setPrecision(field.precision);
    out.setMaxLength(field.max_length);
    write(out.initNames(count(field.names)), field.names);
    out.setOwnerOnly(field.owner_only);
    write(out.initInitial(), field.initial);
  }
}

void write(proto::Socket::Builder out, const SocketDesc& socket) {
  const Quat rotation = socket.offset.rotation;
  out.setName(to_capnp(socket.name));
  write(out.initPosition(), socket.offset.position);
  write(out.initRotationAxis(), {rotation.x, rotation.y, rotation.z});
  out.setRotationW(rotation.w);
  write(out.initScale(), socket.offset.scale);
}

void write(capnp::List<proto::Socket>::Builder out, const std::vector<SocketDesc>& sockets) {
  for (unsigned i = 0; i < out.size(); ++i) write(out[i], sockets[i]);
}

void write(capnp::List<proto::ItemList>::Builder out, const std::vector<ListDesc>& lists) {
  for (unsigned i = 0; i < out.size(); ++i) {
    const ListDesc& list = lists[i];
    out[i].setName(to_capnp(list.name));
    write(out[i].initMembers(count(list.members)), list.members);
    out[i].setMax(list.max);
    out[i].setOwnerOnly(list.owner_only);
  }
}

void write(proto::Event::Builder out, const EventDesc& event) {
  out.setName(to_capnp(event.name));
  write(out.initMembers(count(event.members)), event.members);
  out.setSender(code(event.sender));
  out.setReliable(event.reliable);
  out.setRate(event.rate);
}

void write(proto::PartClass::Builder out, const PartClass& part) {
  out.setName(to_capnp(part.name));
  out.setAsset(to_capnp(part.asset));
  out.setSize(part.size);
  write(out.initTags(count(part.tags)), part.tags);
  write(out.initSockets(count(part.sockets)), part.sockets);
}

void write(proto::Manifest::Builder out, const BodyRules& body) {
  out.setBodyPrefix(to_capnp(body.prefix));
  out.setDefaultBodyStyle(to_capnp(body.default_style));
  auto rules = out.initBodyRules(count(body.rules));
  for (unsigned i = 0; i < rules.size(); ++i) {
    const auto& [tags, style] = body.rules[i];
    write(rules[i].initTags(count(tags)), tags);
    rules[i].setStyle(to_capnp(style));
  }
}

void write(proto::Pool::Builder out, const PoolDesc& pool) {
  out.setName(to_capnp(pool.name));
  out.setKind(code(pool.kind));
  out.setEffectSystem(code(pool.effect_system));
  out.setAsset(to_capnp(pool.asset));
  out.setSize(pool.size);
  out.setMax(pool.max_slots());
  out.setLifespan(pool.lifespan);
  out.setOverflowLinger(pool.overflow_linger);
  out.setWhenFull(code(pool.when_full));
  out.setVisibility(code(pool.visibility));
  out.setPriority(code(pool.priority));
  write(out.initSockets(count(pool.sockets)), pool.sockets);
  out.setShapeRadius(pool.shape.radius);
  out.setShapeHeight(pool.shape.height);
  out.setLayer(to_capnp(pool.layer));
  out.setParts(pool.parts);
  write(out.initLists(count(pool.lists)), pool.lists);
  write(out.initFields(count(pool.fields)), pool.fields);
}

/// A list of empty structs claims any length in no bytes, so its length is checked before anything is allocated.
template <class List, class Read>
auto read_list(List list, std::size_t limit, Read read) {
  KJ_REQUIRE(list.size() <= limit, "a list in the manifest is too long", list.size(), limit);
  std::vector<decltype(read(list[0]))> items;
  items.reserve(list.size());
  for (const auto item : list) items.push_back(read(item));
  return items;
}

Vec3 read_vector(proto::Vec3::Reader in) { return {in.getX(), in.getY(), in.getZ()}; }

Value read_initial(proto::Field::Initial::Reader in) {
  if (in.isBoolean()) return in.getBoolean();
  if (in.isInteger()) return in.getInteger();
  if (in.isId()) return in.getId();
  if (in.isReal()) return in.getReal();
  if (in.isVector()) return read_vector(in.getVector());
  if (!in.isBytes()) return {};
  const auto bytes = in.getBytes();
  return std::string(bytes.begin(), bytes.end());
}

std::vector<FieldDesc> read_field_list(capnp::List<proto::Field>::Reader list) {
  return read_list(list, limits::kMaxFields, [](proto::Field::Reader in) {
    return FieldDesc{.name = to_std(in.getName()),
                     .type = static_cast<FieldType>(in.getType()),
                     .min = in.getMin(),
                     .max = in.getMax(),
                     .precision = in.getPrecision(),
                     .max_length = in.getMaxLength(),
                     .names = read_list(in.getNames(), limits::kMaxEnumValues, to_std),
                     .initial = read_initial(in.getInitial()),
                     .owner_only = in.getOwnerOnly()};
  });
}

SocketDesc read_socket(proto::Socket::Reader in) {
  const Vec3 axis = read_vector(in.getRotationAxis());
  return {to_std(in.getName()),
          {read_vector(in.getPosition()), {axis.x, axis.y, axis.z, in.getRotationW()}, read_vector(in.getScale())}};
}

std::vector<ListDesc> read_item_lists(capnp::List<proto::ItemList>::Reader lists) {
  return read_list(lists, limits::kMaxLists, [](proto::ItemList::Reader in) {
    return ListDesc{{in.getMax(), in.getOwnerOnly()}, to_std(in.getName()), read_field_list(in.getMembers())};
  });
}

EventDesc read_event_desc(proto::Event::Reader in) {
  return {{in.getReliable(), in.getRate()},
          to_std(in.getName()),
          static_cast<Sender>(in.getSender()),
          read_field_list(in.getMembers())};
}

PartClass read_part_class(proto::PartClass::Reader in) {
  return {to_std(in.getName()), to_std(in.getAsset()), in.getSize(), read_list(in.getTags(), TagSet::kCapacity, to_std),
          read_list(in.getSockets(), limits::kMaxSockets, read_socket)};
}

BodyRules::Rule read_body_rule(proto::BodyRule::Reader in) {
  return {read_list(in.getTags(), TagSet::kCapacity, to_std), to_std(in.getStyle())};
}

PoolDesc read_pool(proto::Pool::Reader in) {
  return {PoolOptions{.kind = static_cast<PoolKind>(in.getKind()),
                      .effect_system = static_cast<EffectSystem>(in.getEffectSystem()),
                      .asset = to_std(in.getAsset()),
                      .size = in.getSize(),
                      .max = in.getMax(),
                      .lifespan = in.getLifespan(),
                      .overflow_linger = in.getOverflowLinger(),
                      .when_full = static_cast<WhenFull>(in.getWhenFull()),
                      .visibility = static_cast<Visibility>(in.getVisibility()),
                      .priority = static_cast<Priority>(in.getPriority()),
                      .sockets = read_list(in.getSockets(), limits::kMaxSockets, read_socket),
                      .shape = {in.getShapeRadius(), in.getShapeHeight()},
                      .layer = to_std(in.getLayer()),
                      .parts = in.getParts()},
          to_std(in.getName()),
          read_field_list(in.getFields()),
          {},
          read_item_lists(in.getLists())};
}

InputDesc read_input(proto::Input::Reader in) { return {to_std(in.getName()), read_field_list(in.getMembers())}; }

}  // namespace

void write_manifest(proto::Manifest::Builder out, const Manifest& manifest) {
  out.setNumber(manifest.number);
  out.setGame(to_capnp(manifest.game));
  out.setBuild(to_capnp(manifest.build));
  out.setTickRate(static_cast<std::uint16_t>(manifest.tick_rate));
  write(out.initBoundsMin(), manifest.bounds.min);
  write(out.initBoundsMax(), manifest.bounds.max);
  out.setPositionPrecision(manifest.position_precision);
  out.setRotationPrecision(manifest.rotation_precision);
  out.setViewRadius(manifest.view_radius);
  auto pools = out.initPools(count(manifest.pools));
  for (unsigned i = 0; i < pools.size(); ++i) write(pools[i], manifest.pools[i]);
  write(out.initWorldFields(count(manifest.world_fields)), manifest.world_fields);
  write(out.initPlayerFields(count(manifest.player_fields)), manifest.player_fields);
  auto inputs = out.initInputs(count(manifest.inputs));
  for (unsigned i = 0; i < inputs.size(); ++i) {
    const auto& [name, members] = manifest.inputs[i];
    inputs[i].setName(to_capnp(name));
    write(inputs[i].initMembers(count(members)), members);
  }
  write(out.initTags(count(manifest.tags)), manifest.tags);
  write(out.initWorldLists(count(manifest.world_lists)), manifest.world_lists);
  write(out.initPlayerLists(count(manifest.player_lists)), manifest.player_lists);
  auto events = out.initEvents(count(manifest.events));
  for (unsigned i = 0; i < events.size(); ++i) write(events[i], manifest.events[i]);
  auto parts = out.initPartClasses(count(manifest.part_classes));
  for (unsigned i = 0; i < parts.size(); ++i) write(parts[i], manifest.part_classes[i]);
  write(out, manifest.body);
}

Manifest read_manifest(proto::Manifest::Reader in) {
  return {.number = in.getNumber(),
          .game = to_std(in.getGame()),
          .build = to_std(in.getBuild()),
          .tick_rate = in.getTickRate(),
          .bounds = {read_vector(in.getBoundsMin()), read_vector(in.getBoundsMax())},
          .position_precision = in.getPositionPrecision(),
          .rotation_precision = in.getRotationPrecision(),
          .view_radius = in.getViewRadius(),
          .pools = read_list(in.getPools(), limits::kMaxPools, read_pool),
          .world_fields = read_field_list(in.getWorldFields()),
          .player_fields = read_field_list(in.getPlayerFields()),
          .inputs = read_list(in.getInputs(), limits::kMaxInputs, read_input),
          .tags = read_list(in.getTags(), TagSet::kCapacity, to_std),
          .world_lists = read_item_lists(in.getWorldLists()),
          .player_lists = read_item_lists(in.getPlayerLists()),
          .events = read_list(in.getEvents(), limits::kMaxEvents, read_event_desc),
          .part_classes = read_list(in.getPartClasses(), limits::kMaxPartClasses, read_part_class),
          .body = {to_std(in.getBodyPrefix()), read_list(in.getBodyRules(), limits::kMaxBodyRules, read_body_rule),
                   to_std(in.getDefaultBodyStyle())}};
}

}  // namespace tidepool::detail
