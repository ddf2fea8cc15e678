extends Node3D
## A player's pawn or an enemy, with its name and health over its head.

var _actor: TidepoolActor

@onready var label: Label3D = $Label


func _tidepool_bind(actor: TidepoolActor) -> void:
	_actor = actor
	actor.field_changed.connect(_refresh.unbind(3))
	actor.parts_changed.connect(_refresh)
	_refresh()


func _refresh() -> void:
	var player := _actor.owner
	label.text = "%s %d" % [player.name if player else _actor.pool, _actor.get_field("health")]
	var body: Node3D = $Body
	var width := 1.25 if _actor.body_style.contains("Heavy") else 1.0
	body.scale = Vector3(width, 1, width)
