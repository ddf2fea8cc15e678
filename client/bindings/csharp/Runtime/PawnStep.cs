// What a predicted step works on, in Tidepool's axes. Each member is as in the C++ PawnStep.
#nullable enable
using static Tidepool.Native;

namespace Tidepool
{
    public struct WalkSettings
    {
        public float Speed, Gravity, JumpHeight, StepHeight, MaxSlope;

        /// <summary>Those of the stock rule.</summary>
        public static unsafe WalkSettings Default
        {
            get
            {
                var raw = new tp_walk { size = (nuint)sizeof(tp_walk) };
                Check(tp_walk_defaults(&raw));
                return new() { Speed = raw.speed, Gravity = raw.gravity, JumpHeight = raw.jump_height, StepHeight = raw.step_height, MaxSlope = raw.max_slope };
            }
        }
    }

    public struct RayHit
    {
        /// <summary>None for the level.</summary>
        public ActorId Actor;
        public float Distance;
        public Vec3 Point, Normal;
    }

    /// <summary>One tick of the player's own pawn.</summary>
    public readonly unsafe ref struct PawnStep
    {
        private readonly tp_step* raw;

        internal PawnStep(tp_step* step) => raw = step;

        public ref Vec3 Position => ref raw->position;
        public ref Quat Rotation => ref raw->rotation;
        public ref Vec3 Velocity => ref raw->velocity;
        public bool Grounded { get => raw->grounded != 0; set => raw->grounded = value ? 1 : 0; }
        public float Dt => raw->dt;
        public float SpeedFactor => raw->speed_factor;
        public bool Alive => raw->alive != 0;
        /// <summary>No input has come from the player.</summary>
        public bool Idle => raw->idle != 0;
        public bool Pushed => raw->pushed != 0;
        public Record Input => new(Record.Source.Step, (ulong)raw, 0);

        public ActorId Id
        {
            get
            {
                ulong value;
                Check(tp_step_pawn(raw, &value));
                return (ActorId)value;
            }
        }

        public bool Teleported
        {
            get
            {
                int value;
                Check(tp_step_teleported(raw, &value));
                return value != 0;
            }
        }

        public ref Vec3 Momentum
        {
            get
            {
                Vec3* value;
                Check(tp_step_momentum(raw, &value));
                return ref *value;
            }
        }

        public long Tick
        {
            get
            {
                long tick;
                Check(tp_step_tick(raw, &tick));
                return tick;
            }
        }

        public long ElapsedTicks
        {
            get
            {
                long ticks;
                Check(tp_step_elapsed_ticks(raw, &ticks));
                return ticks;
            }
        }

        public ref Vec3 Remainder
        {
            get
            {
                Vec3* remainder;
                Check(tp_step_remainder(raw, &remainder));
                return ref *remainder;
            }
        }

        public Value this[string field]
        {
            get
            {
                tp_value value;
                Check(tp_step_get(raw, field, &value));
                return new Value(value);
            }
        }

        public T Get<T>(ActorField<T> field) => field.Read(this[field.Name]);
        public T Get<T>(WorldField<T> field) => field.Read(World(field.Name));

        public Value World(string field)
        {
            tp_value value;
            Check(tp_step_world_get(raw, field, &value));
            return new Value(value);
        }

        /// <summary>Each returns false if the step does not list the field, or the value is out of its range.</summary>
        public bool Set(string field, long value) => Set(field, new tp_value { holds = TP_INTEGER, integer = value });
        public bool Set(string field, int value) => Set(field, (long)value);
        public bool Set(string field, bool value) => Set(field, value ? 1 : 0);
        public bool Set(string field, float value) => Set(field, new tp_value { holds = TP_REAL, real = value });
        public bool Set(string field, Vec3 value) => Set(field, new tp_value { holds = TP_VECTOR, vector = value });
        public bool Set(string field, ulong id) => Set(field, new tp_value { holds = TP_ID, id = id });

        /// <summary>One of this step's two numbers, such as the ticks left of a cooldown.</summary>
        public ref uint Counter(int index)
        {
            if ((uint)index > 1) throw new System.ArgumentOutOfRangeException(nameof(index));
            uint* counters;
            Check(tp_step_counters(raw, &counters));
            return ref counters[index];
        }

        public bool SpendPush()
        {
            int spent;
            Check(tp_step_spend_push(raw, &spent));
            return spent != 0;
        }

        public float Random(float low, float high)
        {
            float value;
            Check(tp_step_random(raw, low, high, &value));
            return value;
        }

        public Placement Socket(string name)
        {
            Placement socket;
            Check(tp_step_socket(raw, name, &socket));
            return socket;
        }

        public RayHit? Ray(Vec3 from, Vec3 to)
        {
            var hit = new tp_ray_hit { size = (nuint)sizeof(tp_ray_hit) };
            Check(tp_step_ray(raw, &from, &to, &hit));
            return hit.hit != 0 ? new RayHit { Actor = (ActorId)hit.actor, Distance = hit.distance, Point = hit.point, Normal = hit.normal } : null;
        }

        public SweepHit? Sweep(Vec3 from, Vec3 to, float radius, float height)
        {
            var sweep = new tp_sweep { from = from, to = to, radius = radius, height = height };
            tp_sweep_hit hit;
            Check(tp_step_sweep(raw, &sweep, &hit));
            return SweepHit.From(hit);
        }

        public void Walk(float x, float y, bool jump, in WalkSettings settings)
        {
            var walk = new tp_walk
            {
                size = (nuint)sizeof(tp_walk),
                x = x,
                y = y,
                jump = jump ? 1 : 0,
                speed = settings.Speed,
                gravity = settings.Gravity,
                jump_height = settings.JumpHeight,
                step_height = settings.StepHeight,
                max_slope = settings.MaxSlope,
            };
            Check(tp_step_walk(raw, &walk));
        }

        public void MoveBy(Vec3 way) => Check(tp_step_move_by(raw, &way));
        public bool Teleport(Vec3 to) => CheckUnless(TP_INVALID_ARGUMENT, tp_step_teleport(raw, &to));

        public bool Activate(string pool, Placement placement, Vec3 velocity = default) =>
            CheckUnless(TP_INVALID_ARGUMENT, tp_step_activate(raw, pool, &placement, &velocity));

        public bool Raise<T>(T message) where T : struct, IServerEvent => Raise(message.Name, Members.Of(message));

        public bool Raise(string name, Members members) => CheckUnless(TP_INVALID_ARGUMENT,
            members.Send((nuint)raw, name, (step, kind, values, count) => tp_step_raise((tp_step*)step, kind, values, count)));

        private bool Set(string field, tp_value value) => CheckUnless(TP_INVALID_ARGUMENT, tp_step_set(raw, field, &value));
    }
}
