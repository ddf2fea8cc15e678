// The library's calls to a scene. They are apart from it since a generic class can have no native entry.
#nullable enable
using System;
using static Tidepool.Native;

namespace Tidepool
{
    internal interface ISceneCallbacks
    {
        ulong Create(string name, ObjectKind kind);
        void Show(ulong id);
        void Hide(ulong id);
        void Destroy(ulong id);
        void Place(ulong id, in Placement world, in Placement relative);
        void Attach(ulong id, ulong parent, string socket);
        void SetCollision(ulong id, bool collides);
        void Rewind(ulong id);
        void Play(ulong id, double age);
        void Bind(ulong id, ulong actor, ulong part);
        void ChangeParts(ulong pawn);
    }

    internal static unsafe class NativeEngine
    {
        private static readonly tp_engine Functions = new()
        {
            size = (nuint)sizeof(tp_engine),
            create = PointerTo<tp_engine_create>(Create),
            show = PointerTo<tp_engine_show>(Show),
            hide = PointerTo<tp_engine_hide>(Hide),
            destroy = PointerTo<tp_engine_destroy>(Destroy),
            place = PointerTo<tp_engine_place>(Place),
            attach = PointerTo<tp_engine_attach>(Attach),
            detach = PointerTo<tp_engine_detach>(Detach),
            set_collision = PointerTo<tp_engine_set_collision>(SetCollision),
            rewind = PointerTo<tp_engine_rewind>(Rewind),
            play = PointerTo<tp_engine_play>(Play),
            shown = PointerTo<tp_engine_shown>(Shown),
            parts_changed = PointerTo<tp_engine_parts_changed>(PartsChanged),
            adopted = PointerTo<tp_engine_adopted>(Adopted),
        };

        public static tp_engine Table(ISceneCallbacks scene, NativeScope kept)
        {
            var table = Functions;
            table.user = kept.Keep(scene);
            return table;
        }

        [MonoPInvokeCallback(typeof(tp_engine_create))]
        private static ulong Create(void* user, byte* name, int kind)
        {
            ulong id = 0;
            Guard(user, (Text(name), (ObjectKind)kind, (IntPtr)(&id)), (ISceneCallbacks scene, (string name, ObjectKind kind, IntPtr id) a) =>
                *(ulong*)a.id = scene.Create(a.name, a.kind));
            return id;
        }

        [MonoPInvokeCallback(typeof(tp_engine_show))]
        private static void Show(void* user, ulong id) =>
            Guard(user, id, (ISceneCallbacks scene, ulong item) => scene.Show(item));

        [MonoPInvokeCallback(typeof(tp_engine_hide))]
        private static void Hide(void* user, ulong id) =>
            Guard(user, id, (ISceneCallbacks scene, ulong item) => scene.Hide(item));

        [MonoPInvokeCallback(typeof(tp_engine_destroy))]
        private static void Destroy(void* user, ulong id) =>
            Guard(user, id, (ISceneCallbacks scene, ulong item) => scene.Destroy(item));

        [MonoPInvokeCallback(typeof(tp_engine_rewind))]
        private static void Rewind(void* user, ulong id) =>
            Guard(user, id, (ISceneCallbacks scene, ulong item) => scene.Rewind(item));

        [MonoPInvokeCallback(typeof(tp_engine_place))]
        private static void Place(void* user, ulong id, Placement* world, Placement* relative) =>
            Guard(user, (id, *world, *relative), (ISceneCallbacks scene, (ulong id, Placement world, Placement relative) a) => scene.Place(a.id, a.world, a.relative));

        [MonoPInvokeCallback(typeof(tp_engine_attach))]
        private static void Attach(void* user, ulong id, ulong parent, byte* socket) =>
            Guard(user, (id, parent, Text(socket)), (ISceneCallbacks scene, (ulong id, ulong parent, string socket) a) => scene.Attach(a.id, a.parent, a.socket));

        [MonoPInvokeCallback(typeof(tp_engine_detach))]
        private static void Detach(void* user, ulong id) =>
            Guard(user, id, (ISceneCallbacks scene, ulong item) => scene.Attach(item, 0, ""));

        [MonoPInvokeCallback(typeof(tp_engine_set_collision))]
        private static void SetCollision(void* user, ulong id, int collides) =>
            Guard(user, (id, collides != 0), (ISceneCallbacks scene, (ulong id, bool collides) a) => scene.SetCollision(a.id, a.collides));

        [MonoPInvokeCallback(typeof(tp_engine_play))]
        private static void Play(void* user, ulong id, double age) =>
            Guard(user, (id, age), (ISceneCallbacks scene, (ulong id, double age) a) => scene.Play(a.id, a.age));

        [MonoPInvokeCallback(typeof(tp_engine_shown))]
        private static void Shown(void* user, ulong id, ulong actor, ulong part) =>
            Guard(user, (id, actor, part), (ISceneCallbacks scene, (ulong id, ulong actor, ulong part) a) => scene.Bind(a.id, a.actor, a.part));

        [MonoPInvokeCallback(typeof(tp_engine_adopted))]
        private static void Adopted(void* user, ulong id, ulong actor) =>
            Guard(user, (id, actor), (ISceneCallbacks scene, (ulong id, ulong actor) a) => scene.Bind(a.id, a.actor, 0));

        [MonoPInvokeCallback(typeof(tp_engine_parts_changed))]
        private static void PartsChanged(void* user, ulong pawn) =>
            Guard(user, pawn, (ISceneCallbacks scene, ulong id) => scene.ChangeParts(id));
    }
}
