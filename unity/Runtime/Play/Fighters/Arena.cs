using System;
using System.Collections.Generic;

namespace Packhouse.Play
{
    /// <summary>The fighters of a match. It steps them, and keeps the world's count of the living and its score.</summary>
    internal sealed class Arena
    {
        /// <summary>The most fighters in a match, which bounds the size of a snapshot.</summary>
        public const int MaxFighters = 64;

        private readonly Controller _controller;
        private readonly MapBlock?[] _blockByIndex;

        // Every fighter that the match has had. A snapshot from before one joined takes it out, and a later one brings it back.
        private readonly List<Fighter> _everyFighter = new();

        public Arena(World world, Surroundings surroundings, MatchEvents events)
        {
            World = world;
            Spec = new FighterSpec(world.Played.Content.Profile.Fighter);
            _controller = new Controller(Spec, world, surroundings, events);
            _blockByIndex = Array.ConvertAll(world.Played.AllBlocks, block => world.Find(block.Id));
        }

        public World World { get; }

        public FighterSpec Spec { get; }

        public List<Fighter> Fighters { get; } = new();

        /// <summary>Returns the block that has a place among the document's blocks, or null if none that affects play has.</summary>
        public MapBlock? BlockAt(long index) => index >= 0 && index < _blockByIndex.Length ? _blockByIndex[index] : null;

        /// <summary>Adds a fighter, who waits at a spawn, facing the middle of the map, until it is first steered.</summary>
        public Fighter AddFighter(int spawn)
        {
            Point point = World.Spawns[spawn];
            int facing = point.X >= World.Frame.Middle.X ? -1 : 1;
            var fighter = new Fighter(this, new FighterState { Spawn = spawn, X = point.X, Y = point.Y, Facing = facing, Health = Spec.FullHealth });
            _everyFighter.RemoveRange(Fighters.Count, _everyFighter.Count - Fighters.Count);
            _everyFighter.Add(fighter);
            Fighters.Add(fighter);
            return fighter;
        }

        public void Steer(Fighter fighter, Buttons buttons)
        {
            fighter.State.Buttons = buttons;
            if (fighter.Mode != FighterMode.Waiting)
            {
                return;
            }

            _controller.Enter(fighter);
            if (!fighter.State.IsAlive)
            {
                CountTheLiving(-1);
            }
        }

        /// <summary>Takes sixtieths of a point of health from a living fighter.</summary>
        public void Hurt(Fighter fighter, long damage)
        {
            fighter.State.Health -= damage;
            if (fighter.State.Health <= 0)
            {
                _controller.Kill(fighter, FighterState.KilledByTheGame);
                RecordDeath();
            }
        }

        public void Step()
        {
            for (int index = 0; index < Fighters.Count; index++)
            {
                Fighter fighter = Fighters[index];
                bool wasAlive = fighter.State.IsAlive;
                _controller.Step(fighter);
                if (wasAlive && !fighter.State.IsAlive)
                {
                    RecordDeath();
                }
                else if (!wasAlive && fighter.State.IsAlive)
                {
                    CountTheLiving(1);
                }
            }
        }

        public void Sync(StateCodec codec)
        {
            int count = (int)codec.Synced(Fighters.Count, 0, MaxFighters);
            while (Fighters.Count < count)
            {
                if (_everyFighter.Count == Fighters.Count)
                {
                    _everyFighter.Add(new Fighter(this, new FighterState()));
                }

                Fighters.Add(_everyFighter[Fighters.Count]);
            }

            Fighters.RemoveRange(count, Fighters.Count - count);
            for (int index = 0; index < count; index++)
            {
                Fighters[index].State.Sync(codec, this);
            }
        }

        /// <summary>Counts a death. With no combat, a fighter scores when another dies, and the match's score is the leader's.</summary>
        private void RecordDeath()
        {
            CountTheLiving(-1);
            long total = 0;
            long fewest = int.MaxValue;
            for (int index = 0; index < Fighters.Count; index++)
            {
                total += Fighters[index].State.Deaths;
                fewest = Math.Min(fewest, Fighters[index].State.Deaths);
            }

            World.Score = total - fewest;
        }

        private void CountTheLiving(int change) => World.Alive = Math.Max(World.Alive + change, 0);
    }
}
