class_name TidepoolScenes
extends Resource
## Says which scene shows each of the server's pools, character parts and levels.
##
## What is not listed is loaded from its [code]asset[/code] in the game file, if that is the path of a scene. The root
## of each scene is a [Node3D].

## By the name of a pool or a part class. An empty entry shows nothing.
@export var pools: Dictionary[String, PackedScene] = {}
## By the name of a level. Without a scene, the server's collision mesh is drawn.
@export var levels: Dictionary[String, PackedScene] = {}
## Whether a pool that has no scene is shown as a plain shape.
@export var placeholders := true
## A pool is filled in advance to the size that the server gives it, but to no more than this.
@export_range(1, 10000, 1, "or_greater") var max_warm := 1024


func _warn_of_unknown_names(game: TidepoolDeclaration) -> void:
	var known := game.children(TidepoolSdk.DECLARES_POOL).keys() + game.children(TidepoolSdk.DECLARES_PART_CLASS).keys()
	for name in pools:
		if name not in known:
			push_warning('Tidepool: the game has no pool or part class "%s". It has: %s' % [name, ", ".join(known.slice(2))])


## Null if there is no scene for it, or its root is not a [Node3D].
static func instantiate(listed: Dictionary[String, PackedScene], name: String, asset: String) -> Node3D:
	var scene: PackedScene = listed.get(name)
	# The server names the asset, so only what is in the project is loaded.
	var in_project := asset.begins_with("res://") and not asset.contains("..")
	if not listed.has(name) and in_project and ResourceLoader.exists(asset, "PackedScene"):
		scene = load(asset) as PackedScene
	var root := scene.instantiate() if scene else null
	if root and root is not Node3D:
		push_error('Tidepool: the scene for "%s" has a %s as its root, expected a Node3D' % [name, root.get_class()])
		root.free()
		return null
	return root
