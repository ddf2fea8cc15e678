// A game's own collision, and the client half of its own module.
#nullable enable
using System;
using static Tidepool.Native;

namespace Tidepool
{
    /// <summary>An upright capsule whose centre goes from From to To. A radius and a height of zero make a ray.</summary>
    public struct Sweep
    {
        public Vec3 From, To;
        public float Radius, Height;
        /// <summary>It leaves at the tick Start and arrives at Tick. They are equal unless it is a body.</summary>
        public double Start, Tick;
    }

    public struct SweepHit
    {
        /// <summary>Of the way from From to To.</summary>
        public float Fraction;
        public Vec3 Point, Normal, Velocity;
        /// <summary>Whose surface it is. None for the level.</summary>
        public ActorId Actor;

        internal static SweepHit? From(in tp_sweep_hit raw) => raw.hit == 0 ? null :
            new SweepHit { Fraction = raw.fraction, Point = raw.point, Normal = raw.normal, Velocity = raw.velocity, Actor = (ActorId)raw.actor };
    }

    public interface ICollision
    {
        /// <summary>The first surface that the capsule touches, as the server's collision finds it.</summary>
        SweepHit? Sweep(in Sweep sweep);
    }

    /// <summary>Where a predicted actor is at the end of one tick of its life.</summary>
    public struct PredictedMotion
    {
        public Vec3 Position, Velocity;
        public long Tick;
        /// <summary>The actor that carries it from now on, such as a lift.</summary>
        public ActorId Base;
        public bool Resting;
    }

    /// <summary>Each member is as in the C++ ClientSystem, Collider and ClientWorld.</summary>
    public abstract unsafe class ClientSystem : ICollision
    {
        /// <summary>What the pawn and its projectiles collide with, besides the level.</summary>
        public virtual SweepHit? Sweep(in Sweep sweep) => null;
        public virtual void BeforeSteps(PawnStep pawn) { }
        public virtual void AfterSteps(PawnStep pawn, Vec3 start) { }
        public virtual void OnPoll(float smoothing) { }
        public virtual void OnDraw(bool inPoll) { }
        public virtual bool TakeLaunch(string pool, Vec3 origin, ref PredictedMotion motion) => false;
        public virtual void MovePrediction(ref PredictedMotion motion) { }

        /// <summary>From OnPoll, when Sweep answers otherwise than before.</summary>
        protected static void Resimulate() => Check(tp_system_resimulate());
        /// <summary>From OnDraw.</summary>
        protected static void DrawAt(ActorId actor, Placement placement) => Check(tp_system_draw_at((ulong)actor, &placement));

        /// <summary>Against the level and all that moves in it.</summary>
        protected static SweepHit? SweepWorld(in Sweep sweep)
        {
            var raw = new tp_sweep { from = sweep.From, to = sweep.To, radius = sweep.Radius, height = sweep.Height, start = sweep.Start, tick = sweep.Tick };
            tp_sweep_hit hit;
            Check(tp_system_sweep(&raw, &hit));
            return SweepHit.From(hit);
        }

        /// <summary>The moment at which the pawn is drawn, between two ticks of PawnStep.Tick.</summary>
        protected static bool TryGetPawnTime(out long from, out long to, out float fraction)
        {
            fixed (long* first = &from, second = &to)
            fixed (float* between = &fraction)
                return CheckUnless(TP_STALE_ID, tp_system_pawn_time(first, second, between));
        }
    }

    internal static unsafe class NativeSystem
    {
        public static readonly IntPtr SweepPointer = PointerTo<tp_sweep_function>(Sweep);

        private static readonly tp_system Functions = new()
        {
            size = (nuint)sizeof(tp_system),
            sweep = SweepPointer,
            before_steps = PointerTo<tp_step_function>(BeforeSteps),
            after_steps = PointerTo<tp_system_after_steps>(AfterSteps),
            on_poll = PointerTo<tp_system_on_poll>(OnPoll),
            on_draw = PointerTo<tp_system_on_draw>(OnDraw),
            take_launch = PointerTo<tp_system_take_launch>(TakeLaunch),
            move_prediction = PointerTo<tp_system_move_prediction>(MovePrediction),
        };

        public static tp_system Table(ClientSystem system, NativeScope kept)
        {
            var table = Functions;
            table.user = kept.Keep(system);
            return table;
        }

        private static PredictedMotion Read(tp_motion* raw) =>
            new() { Position = raw->position, Velocity = raw->velocity, Tick = raw->tick, Base = (ActorId)raw->@base, Resting = raw->resting != 0 };

        private static tp_motion Write(in PredictedMotion motion) =>
            new() { position = motion.Position, velocity = motion.Velocity, tick = motion.Tick, @base = (ulong)motion.Base, resting = motion.Resting ? 1 : 0 };

        [MonoPInvokeCallback(typeof(tp_sweep_function))]
        private static void Sweep(void* user, tp_sweep* sweep, tp_sweep_hit* hit) =>
            Guard(user, (*sweep, (IntPtr)hit), (ICollision collision, (tp_sweep raw, IntPtr hit) a) =>
            {
                var asked = new Sweep { From = a.raw.from, To = a.raw.to, Radius = a.raw.radius, Height = a.raw.height, Start = a.raw.start, Tick = a.raw.tick };
                if (collision.Sweep(asked) is not { } met) return;
                *(tp_sweep_hit*)a.hit = new() { hit = 1, fraction = met.Fraction, point = met.Point, normal = met.Normal, velocity = met.Velocity, actor = (ulong)met.Actor };
            });

        [MonoPInvokeCallback(typeof(tp_step_function))]
        private static void BeforeSteps(void* user, tp_step* step) =>
            Guard(user, (IntPtr)step, (ClientSystem system, IntPtr raw) => system.BeforeSteps(new PawnStep((tp_step*)raw)));

        [MonoPInvokeCallback(typeof(tp_system_after_steps))]
        private static void AfterSteps(void* user, tp_step* step, Vec3* start) =>
            Guard(user, ((IntPtr)step, *start), (ClientSystem system, (IntPtr step, Vec3 start) a) => system.AfterSteps(new PawnStep((tp_step*)a.step), a.start));

        [MonoPInvokeCallback(typeof(tp_system_on_poll))]
        private static void OnPoll(void* user, float smoothing) => Guard(user, smoothing, (ClientSystem system, float left) => system.OnPoll(left));

        [MonoPInvokeCallback(typeof(tp_system_on_draw))]
        private static void OnDraw(void* user, int inPoll) => Guard(user, inPoll != 0, (ClientSystem system, bool polls) => system.OnDraw(polls));

        [MonoPInvokeCallback(typeof(tp_system_take_launch))]
        private static int TakeLaunch(void* user, byte* pool, Vec3* origin, tp_motion* motion)
        {
            var taken = 0;
            Guard(user, (Text(pool), *origin, (IntPtr)motion, (IntPtr)(&taken)), (ClientSystem system, (string pool, Vec3 origin, IntPtr motion, IntPtr taken) a) =>
            {
                var start = Read((tp_motion*)a.motion);
                *(int*)a.taken = system.TakeLaunch(a.pool, a.origin, ref start) ? 1 : 0;
                *(tp_motion*)a.motion = Write(start);
            });
            return taken;
        }

        [MonoPInvokeCallback(typeof(tp_system_move_prediction))]
        private static void MovePrediction(void* user, tp_motion* motion) =>
            Guard(user, (IntPtr)motion, (ClientSystem system, IntPtr raw) =>
            {
                var moved = Read((tp_motion*)raw);
                system.MovePrediction(ref moved);
                *(tp_motion*)raw = Write(moved);
            });
    }
}
