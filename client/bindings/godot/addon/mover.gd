class_name TidepoolMover
extends MeshInstance3D
## A door, a lift or a platform. It moves the level's node of the mover's name, or else draws the server's shape.

const POOL := "Mover"

var _level: TidepoolLevel
var _remote := RemoteTransform3D.new()
var _actor: TidepoolActor


func _init(level: TidepoolLevel) -> void:
	_level = level
	add_child(_remote)


func _tidepool_bind(actor: TidepoolActor) -> void:
	_actor = actor
	# The level is loaded after the poll that brings it, and a replay's may have the movers too.
	_take_shape.call_deferred()


func _tidepool_release() -> void:
	_actor = null
	_remote.remote_path = NodePath()


func _take_shape() -> void:
	if not _actor:
		return
	var mover_name: String = _actor.get_field("name")
	var own := _level.scene.find_child(mover_name) as Node3D if _level.scene else null
	mesh = null
	if not own:
		var raw: Dictionary = TidepoolSdk.client_get_shape(_level._handle, _actor.get_field("shape"))
		mesh = TidepoolLevel.make_mesh(raw, Color(0.85, 0.6, 0.25))
		return
	# The server took the node's place and yaw, so what is left of its transform is its scale and tilt.
	var as_built := _level.global_basis.inverse() * own.global_basis
	_remote.basis = Basis(Vector3.UP, -TidepoolAxes.yaw_of(-as_built.z)) * as_built
	_remote.remote_path = _remote.get_path_to(own)
	_remote.force_update_cache()
