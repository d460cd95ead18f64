using System;
using System.Linq;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>This game's own rules, on top of a match: two fighters punch each other, and each has three lives.</summary>
    /// <remarks>It follows from the controls alone, and uses whole numbers. So both copies of the game work out the same duel.</remarks>
    internal sealed class Duel
    {
        public const int Lives = 3;
        public const int PunchTicks = 20;

        private const int LengthTicks = 180 * Units.TicksPerSecond;
        private const int PunchDamage = 25;

        // In millimetres, and millimetres a second.
        private const int PunchReach = 1100;
        private const int KnockBackHeight = 500;
        private const int KnockBackSpeed = 4000;

        private readonly long[] _punchedAt = { -PunchTicks, -PunchTicks };
        private readonly Controls[] _controls = new Controls[2];

        public Duel(Content map, PlayOptions options)
        {
            Match = new Match(map, options);
            if (Match.Spawns.Count < 2)
            {
                // The gate refuses such a map, but on the internal channel the gate is only advice.
                throw new GameException("That map has no room for two fighters.");
            }

            Match.AddFighter(0);
            Match.AddFighter(1);
        }

        public Match Match { get; }

        public long SecondsLeft => (LengthTicks - Match.Tick + Units.TicksPerSecond - 1) / Units.TicksPerSecond;

        public bool IsOver => Match.Tick >= LengthTicks || Match.Fighters.Any(fighter => fighter.Deaths >= Lives);

        /// <summary>Returns a number that is positive if a player leads, negative if it trails, and 0 for a draw.</summary>
        public int LeadOf(int player) => Match.Fighters[1 - player].Deaths - Match.Fighters[player].Deaths;

        public long TicksSincePunch(int player) => Match.Tick - _punchedAt[player];

        public Controls ControlsOf(int player) => _controls[player];

        /// <summary>Runs one tick, unless a player is watching a film. Returns whether it did.</summary>
        public bool Step(Controls[] controls)
        {
            if (controls.Any(each => each.HasFlag(Controls.Watching)))
            {
                return false;
            }

            // Both punches are aimed before either lands, so neither player comes first.
            bool[] hits = { Punch(0, controls[0]), Punch(1, controls[1]) };
            for (int player = 0; player < controls.Length; player++)
            {
                Fighter fighter = Match.Fighters[player];
                if (hits[1 - player])
                {
                    fighter.Push(Match.Fighters[1 - player].Facing * KnockBackSpeed, KnockBackHeight);
                    fighter.Hurt(PunchDamage);
                }

                fighter.Steer((Buttons)(controls[player] & Controls.FighterButtons));
                _controls[player] = controls[player];
            }

            Match.Step();
            return true;
        }

        /// <summary>Throws a punch if the player asks for one and is ready. Returns whether it hits.</summary>
        private bool Punch(int player, Controls controls)
        {
            Fighter fighter = Match.Fighters[player];
            if (!controls.HasFlag(Controls.Use) || TicksSincePunch(player) < PunchTicks || fighter.Mode == FighterMode.Dead)
            {
                return false;
            }

            _punchedAt[player] = Match.Tick;
            long fist = fighter.Position.X + fighter.Facing * PunchReach;
            var swing = new Box(Math.Min(fighter.Position.X, fist), fighter.Bounds.Middle.Y, Math.Max(fighter.Position.X, fist), fighter.Bounds.Y1);
            Fighter rival = Match.Fighters[1 - player];
            return rival.Mode != FighterMode.Dead && rival.Bounds.Overlaps(swing);
        }
    }
}
