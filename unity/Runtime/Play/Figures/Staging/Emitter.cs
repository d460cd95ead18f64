using System;

namespace Packhouse.Play.Figures
{
    /// <summary>Throws <c>count</c> particles over its window, and <c>rate</c> of them a second while that is open.</summary>
    internal sealed class Emitter : IEffect
    {
        // The least share of the emitter's speed, size and life that a particle gets.
        private const long MinSpeedShare = 2500;
        private const long MinSizeShare = 4500;
        private const long MinLifeShare = 6500;

        private readonly Block _block;
        private readonly Window _window;
        private readonly IAnchor _anchor;
        private readonly StreamName _stream;
        private readonly long _count;
        private readonly long _life;
        private readonly long _spread;
        private readonly long _gravity;
        private readonly bool _stopsOnGround;
        private readonly string _shape;
        private readonly Colour _colour;
        private readonly Colour _endColour;

        // These may be formulas. A particle has the values of the tick of its birth.
        private readonly Value _rate;
        private readonly Value _speed;
        private readonly Value _direction;
        private readonly Value _size;

        public Emitter(TimedBehaviour emitter, Stage stage)
        {
            _block = emitter.Block;
            _window = emitter.Window;
            _stream = StreamName.Of(stage.Playback.Seed).Then(emitter.Id);
            _count = emitter["count"].Fallback;
            _life = emitter["life"].Fallback;
            _spread = emitter["spread"].Fallback;
            _gravity = Shares.ScaleBy(Ballistics.Gravity, emitter["gravity"].Fallback);
            _stopsOnGround = emitter["settles"].Flag && emitter["gravity"].Fallback > 0;
            _shape = emitter["shape"].Text;
            _colour = emitter["colour"].Colour;
            _endColour = emitter["endColour"].ColourOrNull() ?? _colour;
            _rate = emitter["rate"];
            _speed = emitter["speed"];
            _direction = emitter["direction"];
            _size = emitter["size"];
            _anchor = stage.Remembered(emitter.Anchor, HasRate ? _life : Math.Min(_life, _window.Duration ?? 0));
        }

        private bool HasRate => _rate.HasFormula || _rate.Fallback != 0;

        public void AddTo(FigureFrame frame, long tick)
        {
            if (_window.Openings is Occurrences openings)
            {
                for (int index = 0; index < openings.Count; index++)
                {
                    AddByCount(frame, tick - openings.Since(index, tick), tick);
                }
            }
            else
            {
                AddByCount(frame, _window.Start, tick);
            }

            if (HasRate)
            {
                AddByRate(frame, tick);
            }
        }

        /// <summary>Adds those of the counted particles that may be alive. Their births are spread evenly over the window.</summary>
        private void AddByCount(FigureFrame frame, long start, long tick)
        {
            long duration = _window.Duration ?? 0;
            if (tick < start || tick - start >= duration + _life)
            {
                return;
            }

            for (long number = 0; number < _count; number++)
            {
                long birth = start + number * duration / _count;
                if (birth <= tick && tick - birth < _life)
                {
                    AddAtEachPlace(frame, number, birth, tick);
                }
            }
        }

        private void AddByRate(FigureFrame frame, long tick)
        {
            long loop = _window.Loop;
            for (long birth = tick - _life + 1; birth <= tick; birth++)
            {
                long rate = _rate.At(birth);
                bool isDue = Fixed.FloorDiv(birth * rate, Units.TicksPerSecond) > Fixed.FloorDiv((birth - 1) * rate, Units.TicksPerSecond);
                if (isDue && _window.IsOpen(birth))
                {
                    // It is numbered within the wearer's loop, so that a looping picture does not jump.
                    AddAtEachPlace(frame, loop == 0 ? birth : Fixed.FloorMod(birth, loop), birth, tick);
                }
            }
        }

        private void AddAtEachPlace(FigureFrame frame, long number, long birth, long tick)
        {
            for (int index = 0; _anchor.TryPlace(birth, index, out Place origin); index++)
            {
                AddIfAlive(frame, _stream.Then(number).Then(index).Open(), origin, birth, tick - birth);
            }
        }

        private void AddIfAlive(FigureFrame frame, RandomStream random, in Place origin, long birth, long age)
        {
            long spreadShare = random.Between(0, Shares.Whole);
            long speedShare = random.Between(MinSpeedShare, Shares.Whole);
            long sizeShare = random.Between(MinSizeShare, Shares.Whole);
            long life = Math.Max(1, Shares.ScaleBy(_life, random.Between(MinLifeShare, Shares.Whole)));
            if (age >= life)
            {
                return;
            }

            long direction = origin.Angle + _direction.At(birth) + Shares.ScaleBy(_spread, spreadShare - Shares.Whole / 2);
            Point speed = Trig.Rotate(Shares.ScaleBy(_speed.At(birth), speedShare), 0, direction);
            long speedX = speed.X * origin.Facing;
            long ticksFlown = _stopsOnGround ? Math.Min(age, Ballistics.TicksToFall(origin.Point.Y, speed.Y, _gravity)) : age;
            Point flown = Ballistics.Offset(speedX, speed.Y, _gravity, ticksFlown);
            Point point = origin.Point + flown;
            frame.ParticleList.Add(new FigureParticle
            {
                Block = _block,
                Point = _stopsOnGround ? new Point(point.X, Math.Max(0, point.Y)) : point,
                Velocity = Ballistics.Offset(speedX, speed.Y, _gravity, ticksFlown + 1) - flown,
                Size = Shares.ScaleBy(_size.At(birth), sizeShare),
                Shape = _shape,
                Colour = Colour.Blend(_colour, _endColour, age * Fixed.One / life),
                Age = age * Shares.Whole / life,
                HasLanded = ticksFlown < age,
            });
        }
    }
}
