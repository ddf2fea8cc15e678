class_name TidepoolLevel
extends Node3D
## Shows the present level of a [TidepoolClient].

## The level's own scene, or else a [MeshInstance3D] of what the server collides with. Null if there is neither.
var scene: Node3D

var _handle: int


## Builds a mesh with flat faces from the SDK's triangles. Null if there are none.
static func make_mesh(raw: Dictionary, colour: Color) -> ArrayMesh:
	var vertex_bytes: PackedByteArray = raw.vertices
	var corner_bytes: PackedByteArray = raw.corners
	if corner_bytes.is_empty():
		return null
	var vertices := Transform3D(TidepoolAxes.TO_GODOT, Vector3.ZERO) * vertex_bytes.to_vector3_array()
	var corners := corner_bytes.to_int32_array()
	# Godot's front faces are clockwise.
	corners.reverse()
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	tool.set_smooth_group(-1)
	for corner in corners:
		tool.add_vertex(vertices[corner])
	tool.generate_normals()
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	# Squares of two metres show that a pawn moves.
	var squares := Image.create_from_data(2, 2, false, Image.FORMAT_L8, [255, 225, 225, 255])
	material.albedo_texture = ImageTexture.create_from_image(squares)
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	material.uv1_triplanar = true
	material.uv1_scale = Vector3.ONE / 4
	tool.set_material(material)
	return tool.commit()


func _init() -> void:
	name = "Level"


## For a level whose server does not send its mesh: sets what prediction collides with, after each new level. The
## triangles are as [method Mesh.get_faces] gives them, and must be the server's.
func set_collision_faces(faces: PackedVector3Array) -> void:
	var vertices := Transform3D(TidepoolAxes.TO_GODOT.transposed(), Vector3.ZERO) * faces
	var corners := PackedInt32Array()
	for first in range(0, faces.size() - 2, 3):
		corners.append_array([first, first + 2, first + 1])
	var mesh := {vertices = vertices.to_byte_array(), corners = corners.to_byte_array()}
	TidepoolClient._checked(TidepoolSdk.client_set_mesh(_handle, mesh))


func _load(client_handle: int, scenes: TidepoolScenes, level: String, asset: String) -> void:
	_unload()
	_handle = client_handle
	scene = TidepoolScenes.instantiate(scenes.levels, level, asset)
	if not scene and not scenes.levels.has(level):
		if scenes.levels:
			push_warning('Tidepool: no scene is listed for the level "%s", so its collision mesh is drawn' % level)
		var raw: Dictionary = TidepoolSdk.client_get_mesh(client_handle)
		var drawn := MeshInstance3D.new()
		drawn.mesh = make_mesh(raw, Color(0.42, 0.46, 0.5))
		scene = drawn
	if scene:
		add_child(scene)


func _unload() -> void:
	if is_instance_valid(scene):
		remove_child(scene)
		scene.queue_free()
	scene = null
