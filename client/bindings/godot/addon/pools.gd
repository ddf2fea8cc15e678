class_name TidepoolPools
extends Node3D
## The pooled nodes of a [TidepoolClient]. The SDK decides when each is created, shown and hidden, and calls this.
##
## The root of a pooled scene may have any of these methods:
## [codeblock]
## func _tidepool_bind(actor: TidepoolActor) -> void  # It now stands for this actor. For a part, that is its pawn.
## func _tidepool_play(age: float) -> void            # An effect starts, so many seconds in.
## func _tidepool_release() -> void                   # It is back in its pool.
## [/codeblock]

var _client: TidepoolClient
var _handle: int
var _scene: int
var _sceneless: Dictionary[String, bool] = {}
var _placeholders: Dictionary[String, Mesh] = {}


func _init(client: TidepoolClient) -> void:
	name = "Pools"
	_client = client
	_handle = TidepoolSdk.pools_create(get_instance_id())


## Of an actor, a part or a local effect. Null unless it is shown.
func node_of(id: int) -> Node3D:
	var node: Variant = TidepoolSdk.scene_object_of(_scene, id)
	return instance_from_id(node) if node else null


## Creates every warm node now, as behind a loading screen. Otherwise each frame creates a few.
func warm() -> void:
	TidepoolSdk.pools_warm(_handle, 1 << 30)


## Counts such as [code]active[/code], [code]sleeping[/code], [code]cold[/code] and [code]created[/code].
func get_stats() -> Dictionary:
	return TidepoolSdk.pools_get_stats(_handle, null)


func _follow(client_handle: int) -> void:
	_scene = TidepoolSdk.scene_create_with(client_handle, _handle, {by_name = true, max_warm = _client.scenes.max_warm})


## Destroys every node, so that each is made again from the client's new scenes.
func _restart(client_handle: int) -> void:
	TidepoolSdk.scene_destroy(_scene)
	TidepoolSdk.pools_clear(_handle)
	_sceneless.clear()
	if client_handle:
		_follow(client_handle)


func _update() -> void:
	if TidepoolSdk.scene_update(_scene, TidepoolSdk.now()) == null:
		TidepoolSdk.pools_update(_handle, TidepoolSdk.now())


func _create(pool: String, kind: int) -> int:
	var is_part := kind == TidepoolSdk.KIND_PART
	var declared := _client._find_pool(TidepoolSdk.DECLARES_PART_CLASS if is_part else TidepoolSdk.DECLARES_POOL, pool)
	if not declared or _sceneless.has(pool):
		return 0
	var scenes := _client.scenes
	var asset: String = declared.details.asset
	var node := TidepoolScenes.instantiate(scenes.pools, pool, asset)
	if not node and not scenes.pools.has(pool):
		if pool == TidepoolMover.POOL:
			node = TidepoolMover.new(_client.level)
		elif scenes.placeholders:
			node = _placeholder(declared, kind)
	if not node:
		_sceneless[pool] = true
		return 0
	node.name = "%s%d" % [pool.validate_node_name(), node.get_instance_id() & 0xffffff]
	node.set_meta(&"tidepool_effect", kind == TidepoolSdk.KIND_EFFECT)
	node.visible = false
	node.process_mode = PROCESS_MODE_DISABLED
	add_child(node)
	return node.get_instance_id()


func _placeholder(declared: TidepoolDeclaration, kind: int) -> Node3D:
	if not _placeholders.has(declared.name):
		var capsule := CapsuleMesh.new()
		var radius: float = declared.details.radius
		var height: float = declared.details.height
		capsule.radius = radius if radius > 0 else 0.2
		capsule.height = maxf(height, 2 * capsule.radius)
		capsule.radial_segments = 12
		capsule.rings = 4
		var material := StandardMaterial3D.new()
		material.albedo_color = Color.from_hsv(declared.name.hash() % 360 / 360.0, 0.6, 0.9)
		if kind == TidepoolSdk.KIND_EFFECT:
			material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		capsule.material = material
		_placeholders[declared.name] = capsule
	var node := MeshInstance3D.new()
	node.mesh = _placeholders[declared.name]
	return node


func _show(id: int) -> void:
	var node := instance_from_id(id) as Node3D
	if node:
		node.visible = true
		node.reset_physics_interpolation()
		# An effect stands still until it is played.
		if not node.get_meta(&"tidepool_effect"):
			node.process_mode = PROCESS_MODE_INHERIT


func _hide(id: int) -> void:
	var node := instance_from_id(id) as Node3D
	if not node:
		return
	node.visible = false
	# This also takes its bodies and areas out of the physics.
	node.process_mode = PROCESS_MODE_DISABLED
	_attach(id, 0, "")
	if node.get_meta(&"tidepool_effect"):
		for sound: AudioStreamPlayer3D in _find_all(node, "AudioStreamPlayer3D"):
			sound.stop()
	if node.has_method(&"_tidepool_release"):
		node.call(&"_tidepool_release")


func _destroy(id: int) -> void:
	var node := instance_from_id(id) as Node
	if node:
		node.queue_free()


## Returns whether the parent has a node of the socket's name, such as a [BoneAttachment3D], for it to follow.
## Otherwise the SDK places it where the game file has the socket.
func _attach(id: int, parent_id: int, socket: String) -> bool:
	var node := instance_from_id(id) as Node3D
	var parent := instance_from_id(parent_id) as Node3D
	var anchor := parent.find_child(socket) as Node3D if parent and socket else null
	var wanted: Node3D = anchor if anchor else self
	if node and node.get_parent() != wanted:
		node.reparent(wanted, node.is_inside_tree())
	return anchor != null


func _set_collision(id: int, collides: bool) -> void:
	for shape: CollisionShape3D in _find_all(instance_from_id(id) as Node, "CollisionShape3D"):
		shape.disabled = not collides


func _play(id: int, age: float) -> void:
	var node := instance_from_id(id) as Node3D
	if not node:
		return
	node.process_mode = PROCESS_MODE_INHERIT
	if node.has_method(&"_tidepool_play"):
		node.call(&"_tidepool_play", age)
		return
	for particles in _find_all(node, "GPUParticles3D") + _find_all(node, "CPUParticles3D"):
		particles.call(&"restart")
		particles.call(&"request_particles_process", age)
	for sound: AudioStreamPlayer3D in _find_all(node, "AudioStreamPlayer3D"):
		sound.play(age)
	for animator: AnimationPlayer in _find_all(node, "AnimationPlayer"):
		if animator.autoplay:
			animator.play(animator.autoplay)
			animator.seek(age, true)


func _bind(id: int, actor_id: int) -> void:
	var node := instance_from_id(id)
	if node and actor_id and node.has_method(&"_tidepool_bind"):
		node.call(&"_tidepool_bind", _client._actor(actor_id))


func _change_parts(pawn_id: int) -> void:
	_client._actor(pawn_id).parts_changed.emit()


## The node itself, if it is of that class, and those of its own scene that are.
static func _find_all(node: Node, type: String) -> Array[Node]:
	var found: Array[Node] = []
	if node:
		found.assign(node.find_children("*", type).filter(func(child: Node) -> bool: return child.owner == node))
		if node.is_class(type):
			found.append(node)
	return found
