// The controls of a client that plays a recording.
#nullable enable
using static Tidepool.Native;

namespace Tidepool
{
    /// <summary>Times are in seconds. Each control takes effect in the next poll.</summary>
    public sealed unsafe class Replay
    {
        private readonly ulong client;

        internal Replay(ulong client) => this.client = client;

        public double Position => Status.position;
        public double Length => Status.length;
        public bool Seeking => Status.seeking != 0;
        public bool AtEnd => Status.at_end != 0;
        public bool Paused { get => Status.paused != 0; set => Check(tp_replay_set_paused(client, value ? 1 : 0)); }
        public double Speed { get => Status.speed; set => Check(tp_replay_set_speed(client, value)); }

        private tp_replay_status Status
        {
            get
            {
                var raw = new tp_replay_status { size = (nuint)sizeof(tp_replay_status) };
                Check(tp_replay_get_status(client, &raw));
                return raw;
            }
        }

        /// <summary>It takes two polls: the first removes everything, and the second has all that is there.</summary>
        public void Seek(double position) => Check(tp_replay_seek(client, position));
        /// <summary>Pauses, and has the next poll play one recorded poll.</summary>
        public void Step() => Check(tp_replay_step(client));
        /// <summary>At the end it then pauses, instead of disconnecting.</summary>
        public void HoldAtEnd(bool holds = true) => Check(tp_replay_set_holds_at_end(client, holds ? 1 : 0));
    }
}
