// Reads `[trees.NAME]`. Only the syntax is checked here, since the rules may add leaves of their own.
#include <algorithm>

#include "common/base/text.hpp"
#include "gameplay/formats/sections.hpp"

namespace tidepool::detail {
namespace {

constexpr std::string_view kNodeExamples = R"("chase", { chase = { speed = 4 } } or { sequence = [...] })";

/// The keys whose value is not a table of parameters.
const WordList& branch_keys() {
  static const WordList keys = {"sequence", "selector", "parallel", "inverter", "repeat", "cooldown", "tree"};
  return keys;
}

TreeValue read_tree_value(const Setting& given) {
  if (const auto* flag = std::get_if<bool>(&given.value)) return *flag;
  if (const auto* whole = std::get_if<std::int64_t>(&given.value)) return *whole;
  if (const auto* real = std::get_if<double>(&given.value)) return *real;
  if (const auto* text = std::get_if<std::string>(&given.value)) return *text;
  TreeValue list;
  auto& items = list.held.emplace<TreeValue::List>();
  for (const Setting& item : given.items("a number, true, false, text or a list"))
    items.push_back(read_tree_value(item));
  return list;
}

TreeParameter read_tree_parameter(const Setting& entry) {
  return {entry.key, read_tree_value(entry), entry.key_place.text()};
}

bool is_branch_key(const Setting& entry) { return std::ranges::count(branch_keys(), entry.key) > 0; }

/// Whether it could be a branch's `interrupt`, `until`, `times` or `seconds`, rather than a second node.
bool is_branch_option(const Setting& entry) {
  return !is_branch_key(entry) && entry.key != "wait" && !std::holds_alternative<Setting::Shape>(entry.value);
}

[[noreturn]] void refuse_second_node(const Setting& first, const Setting& second) {
  refuse(second.key_place, printable(second.key) + " is beside " + printable(first.key) +
                               ", expected one node in each { }, with a leaf's parameters in a table of their own");
}

/// For a key whose value no leaf could have: refuses it if it looks like a misspelt branch.
void refuse_near_branch(const Setting& entry) {
  const std::string hint = suggestion(entry.key, branch_keys());
  if (!hint.empty()) refuse(entry.key_place, "unknown node " + quote(entry.key) + hint);
}

TreeNode read_tree_node(const Setting& given);

TreeNode read_branch_node(const Setting& table, const Setting& head) {
  TreeNode node{.name = head.key, .origin = head.key_place.text()};
  for (const Setting& entry : table.entries()) {
    if (&entry == &head) continue;
    if (!is_branch_option(entry)) refuse_second_node(head, entry);
    node.parameters.push_back(read_tree_parameter(entry));
  }
  if (head.key == "tree") {
    node.parameters.push_back({"name", head.text(), head.place.text()});
  } else if (head.key == "inverter" || head.key == "repeat" || head.key == "cooldown") {
    node.children.push_back(read_tree_node(head));
  } else {
    for (const Setting& item : head.items("a list of nodes")) node.children.push_back(read_tree_node(item));
  }
  return node;
}

TreeNode read_leaf_node(const Setting& table) {
  const Setting& head = table.children.front();
  TreeNode node{.name = head.key, .origin = head.key_place.text()};
  if (head.is(Setting::Shape::table) && table.children.size() == 1) {
    for (const Setting& entry : head.entries()) {
      if (entry.is(Setting::Shape::table) || (is_branch_key(entry) && entry.is(Setting::Shape::list)))
        refuse_near_branch(head);
      node.parameters.push_back(read_tree_parameter(entry));
    }
    return node;
  }
  for (const Setting& entry : table.entries()) refuse_near_branch(entry);
  if (table.children.size() > 1) refuse_second_node(head, table.children[1]);
  if (head.key != "wait")
    head.refuse_value("a leaf's parameters, such as { speed = 4 }, or one of " + either(branch_keys()));
  node.parameters.push_back({"seconds", read_tree_value(head), head.place.text()});
  return node;
}

TreeNode read_tree_node(const Setting& given) {
  if (const auto* name = std::get_if<std::string>(&given.value)) return {.name = *name, .origin = given.place.text()};
  if (!given.is(Setting::Shape::table)) given.refuse_value("one node, such as " + std::string(kNodeExamples));
  if (given.children.empty()) {
    refuse(given.key_place, printable(given.key) + " is empty, expected a node, such as " + std::string(kNodeExamples));
  }
  const auto head = std::ranges::find_if(given.children, is_branch_key);
  return head != given.children.end() ? read_branch_node(given, *head) : read_leaf_node(given);
}

}  // namespace

std::vector<TreeDesc> read_tree_section(const Setting& section) {
  std::vector<TreeDesc> trees;
  section.limit(limits::kMaxTrees, "trees");
  for (const Setting& tree : section.entries()) trees.push_back({tree.key, read_tree_node(tree)});
  return trees;
}

}  // namespace tidepool::detail
