using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>Makes a premium skin's effects: sparks at each attack, a burst at each kill, and its bullet's tracer.</summary>
    internal static class Premium
    {
        // Where the opponent stands, in front of the wearer.
        private const long OpponentX = 1500;

        public static IEnumerable<IEffect> EffectsOf(TimedBehaviour premium, Stage stage)
        {
            if (!premium["sparks"].IsNone)
            {
                yield return Sparks(premium, stage);
            }

            if (!premium["burst"].IsNone)
            {
                yield return Burst(premium, stage);
            }

            if (!premium["ammo"].IsNone && stage.Playback.WeaponShoots && stage.Weapon is Attachment gun)
            {
                yield return new Tracer(premium, gun, stage.Playback.Wearer);
            }
        }

        /// <summary>Returns the emitter at the weapon's tip, or in the hand if there is no weapon.</summary>
        private static Emitter Sparks(TimedBehaviour premium, Stage stage)
        {
            Playback playback = stage.Playback;
            RigJoint hand = playback.Rig.Joints.FirstOrDefault(joint => joint.Grips) ?? playback.Rig.Chest;
            (string, Value) place = stage.Weapon is Attachment weapon ? ("on", Value.Of(weapon.Id)) : ("joint", Value.Of(hand.Name));
            Value anchor = playback.DefaultSlots("anchor", place, ("turns", Value.Of(true)));
            Value slots = ParticleSlots(playback, premium["sparks"], ("life", 20), ("speed", 3500), ("spread", Trig.QuarterTurn));
            return new Emitter(new TimedBehaviour(premium.Block, slots, Window.At(WearerEvent.Attack, playback.Wearer), anchor), stage);
        }

        private static Emitter Burst(TimedBehaviour premium, Stage stage)
        {
            Playback playback = stage.Playback;
            Value anchor = playback.DefaultSlots("anchor", ("offset", Value.Of(new[] { Value.Of(OpponentX), Value.Of(0) })));
            Value slots = ParticleSlots(playback, premium["burst"], ("life", 30), ("speed", 4200), ("gravity", Shares.Whole / 5));
            return new Emitter(new TimedBehaviour(premium.Block, slots, Window.At(WearerEvent.Kill, playback.Wearer), anchor), stage);
        }

        private static Value ParticleSlots(Playback playback, Value written, params (string Slot, long Number)[] fixedSlots)
        {
            IEnumerable<(string, Value)> changes = fixedSlots.Select(slot => (slot.Slot, Value.Of(slot.Number)));
            return playback.DefaultSlots("particles", changes.Concat(written.Names.Select(name => (name, written[name]))).ToArray());
        }

        /// <summary>The streak of a bullet. It is shown far slower than it flies, or no picture would catch it.</summary>
        private sealed class Tracer : IEffect
        {
            private const long Ticks = 8;
            private const long DistanceEachTick = 140;
            private const int Segments = 4;

            private readonly Block _block;
            private readonly Attachment _gun;
            private readonly Window _window;
            private readonly Colour _colour;
            private readonly long _length;
            private readonly long _width;

            public Tracer(TimedBehaviour premium, Attachment gun, Wearer wearer)
            {
                _block = premium.Block;
                _gun = gun;
                _window = Window.At(WearerEvent.Attack, wearer, Ticks);
                _colour = premium["ammo"]["colour"].Colour;
                _length = premium["ammo"]["length"].Fallback;
                _width = premium["ammo"]["width"].Fallback;
            }

            public void AddTo(FigureFrame frame, long tick)
            {
                if (!_window.IsOpen(tick, out long elapsed))
                {
                    return;
                }

                long headDistance = (elapsed + 1) * DistanceEachTick;
                for (int index = 0; _gun.TryPlace(tick - elapsed, index, out Place muzzle); index++)
                {
                    int first = frame.TrailPoints.Count;
                    for (int segment = 0; segment <= Segments; segment++)
                    {
                        long distance = Math.Max(0, headDistance - _length * segment / Segments);
                        frame.TrailPoints.Add(muzzle.OffsetBy(new Point(distance, 0)).Point);
                    }

                    frame.TrailList.Add(new FigureTrail(_block, frame.TrailPoints.From(first))
                    {
                        Width = _width,
                        Opacity = Shares.Whole,
                        Colour = _colour,
                    });
                }
            }
        }
    }
}
