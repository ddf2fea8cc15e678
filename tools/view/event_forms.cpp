#include "tools/view/event_forms.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "tools/view/bindings.hpp"
#include "tools/view/widgets.hpp"

namespace tidepool::view {
namespace {

/// Shows a selectable row. The text is not passed as Dear ImGui's label, in which `##` has a meaning.
bool offer(int number, std::string_view text, bool chosen) {
  ImGui::PushID(number);
  const bool picked = ImGui::Selectable("", chosen);
  ImGui::SameLine(0, 0);
  put(text);
  ImGui::PopID();
  return picked;
}

std::vector<Value> choices_of(const Client& client, const FieldDesc& member) {
  std::vector<Value> choices;
  if (member.type == FieldType::player) {
    choices.emplace_back(PlayerId());
    for (const PlayerView& player : client.players()) choices.emplace_back(player.id());
  } else {
    for (std::int64_t i = 0; i < std::ssize(member.values); ++i) choices.emplace_back(i);
  }
  return choices;
}

void edit_choice(const Client& client, const FieldDesc& member, Value& value) {
  if (!ImGui::BeginCombo("", value_text(client, member, value).c_str())) return;
  int number = 0;
  for (const Value& choice : choices_of(client, member)) {
    if (offer(number++, value_text(client, member, choice), choice == value)) value = choice;
  }
  ImGui::EndCombo();
}

void edit_tags(const Client& client, const FieldDesc& member, TagSet& tags) {
  if (!ImGui::BeginCombo("", value_text(client, member, tags).c_str())) return;
  int number = 0;
  for (const std::string& name : client.manifest()->tags) {
    const auto tag = static_cast<std::uint8_t>(number++);
    if (offer(tag, name, tags.contains(tag))) tags.contains(tag) ? tags.erase(tag) : tags.insert(tag);
  }
  ImGui::EndCombo();
}

/// Ranges are left to `Client::send`, whose refusal says what is wrong.
void edit_member(const Client& client, const FieldDesc& member, Value& value) {
  if (member.type == FieldType::enumeration || member.type == FieldType::player) {
    edit_choice(client, member, value);
  } else if (auto* flag = std::get_if<bool>(&value)) {
    ImGui::Checkbox("", flag);
  } else if (auto* whole = std::get_if<std::int64_t>(&value)) {
    ImGui::InputScalar("", ImGuiDataType_S64, whole);
  } else if (auto* id = std::get_if<std::uint64_t>(&value)) {
    ImGui::InputScalar("", ImGuiDataType_U64, id);
  } else if (auto* real = std::get_if<float>(&value)) {
    member.type == FieldType::angle ? ImGui::SliderAngle("", real, -180, 180) : ImGui::InputFloat("", real);
  } else if (auto* way = std::get_if<Vec3>(&value)) {
    std::array axes{way->x, way->y, way->z};
    if (ImGui::InputFloat3("", axes.data(), "%.2f")) *way = {axes[0], axes[1], axes[2]};
  } else if (auto* text = std::get_if<std::string>(&value)) {
    ImGui::InputText("", text);
  } else if (auto* tags = std::get_if<TagSet>(&value)) {
    edit_tags(client, member, *tags);
  } else {
    const std::string actor = value_text(client, member, value);
    put(actor.empty() ? "right-click an actor" : actor, kDimInk);
  }
}

}  // namespace

void EventForms::show(Client& client, ActorId inspected) {
  for (const EventDesc& kind : client.manifest()->events) {
    if (kind.sender != Sender::client) continue;
    Form& form = forms_[kind.name];
    if (form.kind != kind) {
      form = {.kind = kind};
      for (const FieldDesc& member : kind.members) form.values.push_back(resting_value(member));
    }
    ImGui::PushID(kind.name.c_str());
    for (std::size_t i = 0; i < kind.members.size(); ++i) {
      const FieldDesc& member = kind.members[i];
      if (member.type == FieldType::actor) form.values[i] = inspected;
      ImGui::PushID(member.name.c_str());
      ImGui::AlignTextToFramePadding();
      put(member.name, kDimInk);
      ImGui::SameLine();
      ImGui::SetNextItemWidth(-1);
      edit_member(client, member, form.values[i]);
      ImGui::PopID();
    }
    if (ImGui::Button(("Send " + kind.name).c_str())) {
      const Result<void> sent = client.send(kind, form.values);
      form.send_error = sent ? "" : sent.error().message;
    }
    if (!form.send_error.empty()) put_wrapped(form.send_error, kBad);
    ImGui::PopID();
  }
}

}  // namespace tidepool::view
