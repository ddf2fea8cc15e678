extends CanvasLayer
## The pawn's health and weapon, the scoreboard, and what has just happened.

const AMMUNITION: Dictionary[String, String] = {"blaster": "ammo", "scatter": "shells", "grenade": "grenades"}

@export var client: TidepoolClient

@onready var status: Label = $Status
@onready var scores: Label = $Scores
@onready var news: Label = $News


func _ready() -> void:
	client.match_started.connect(func(level: String) -> void: news.text = "Welcome to " + level)
	client.link_lost.connect(func() -> void: news.text = "The link is lost. Trying again...")
	client.resumed.connect(func() -> void: news.text = "The link is back")
	client.disconnected.connect(func(_reason: String, message: String) -> void: news.text = "Disconnected: " + message)
	client.event_received.connect(_show_event)
	client.list_changed.connect(_show_list)


func _process(_delta: float) -> void:
	var pawn := client.pawn
	if not pawn:
		status.text = ""
		return
	var weapon: String = pawn.get_predicted_field("weapon")
	status.text = "Health %d    %s %d    %d s left\nWASD walks, Space jumps, the mouse shoots, Q swaps weapons, E changes outfit" % [
		pawn.get_field("health"), weapon.capitalize(), pawn.get_predicted_field(AMMUNITION[weapon]), client.world.get_field("time_left"),
	]


func _show_event(event: String, members: Dictionary, _actor: TidepoolActor) -> void:
	if event == "kill":
		news.text = "%s killed %s" % [_name_of(members.killer), _name_of(members.victim)]


func _show_list(entity: TidepoolEntity, list: String) -> void:
	if list != "scoreboard":
		return
	var rows := entity.get_items(list).values()
	rows.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.score > b.score)
	scores.text = "\n".join(rows.slice(0, 8).map(func(row: Dictionary) -> String: return "%s  %d" % [_name_of(row.player), row.score]))


func _name_of(id: int) -> String:
	var player := client.find_player(id)
	return player.name if player else "an enemy"
