class_name TidepoolReply
extends RefCounted
## How a request ended.

signal _ended

## [constant TidepoolSdk.OK], or such as [constant TidepoolSdk.REFUSED] or [constant TidepoolSdk.TIMED_OUT].
var result: int
## Empty if the server answered. After a refusal it is the rules' reason.
var error: String
var members: Dictionary
