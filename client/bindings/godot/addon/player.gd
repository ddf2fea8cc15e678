class_name TidepoolPlayer
extends TidepoolEntity
## One player in the match.

var name: String:
	get: return _detail("name", "")
var team: int:
	get: return _detail("team", 0)
## Null unless it is in the mirror.
var pawn: TidepoolActor:
	get:
		var pawn_id: int = _detail("pawn", 0)
		return _client.find_actor(pawn_id) if pawn_id else null
var is_bot: bool:
	get: return _detail("is_bot", 0) != 0
## Its link has dropped, and it may resume.
var away: bool:
	get: return _detail("away", 0) != 0
## Seconds.
var round_trip: float:
	get: return _detail("round_trip", 0.0)


func _detail(member: String, otherwise: Variant) -> Variant:
	var raw: Variant = TidepoolSdk.player_get(_handle, id)
	return raw[member] if raw != null else otherwise
